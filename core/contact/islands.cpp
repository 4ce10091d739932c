#include "core/contact/islands.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/contact/impacts.hpp"
#include "core/geometry/curve.hpp"
#include "core/motion/flight.hpp"
#include "core/scene/contact_bounds.hpp"

namespace carom {
namespace {

/// A slip counts as none below this share of the speed of a landing.
constexpr double kStoppedShare = 1e-4;

/// Closing a contact that parts slowly may change a velocity by this many landing speeds. If it
/// takes more, as in a shallow V, only the contacts within `kStrictShare` of one are closed.
constexpr double kMostClosing = 4;
constexpr double kStrictShare = 1e-6;

/// A solution that gives series counts as this many, for its room in the trace.
constexpr double kSeriesCost = 4;

int sign_beyond(double value, double margin) {
  return value > margin ? 1 : value < -margin ? -1 : 0;
}

/// Whether two lists of terms differ in trailing zeros at most.
bool same_terms(std::span<const Vec2> a, std::span<const Vec2> b) {
  if (a.size() > b.size()) std::swap(a, b);
  return std::ranges::equal(a, b.first(a.size())) &&
         std::ranges::all_of(b.subspan(a.size()), [](Vec2 term) { return term == Vec2{}; });
}

Change arc_along(const Member& member, const Series<Vec2>& path, const Series<double>& angle,
                 std::size_t degree, ArcKind kind) {
  Terms terms;
  Spins spins{{angle[1]}, member.lever > 0 ? 1U : 0U};
  for (std::uint32_t power = 2; power <= degree; ++power) {
    terms.values[power - 2] = path[power];
    spins.values[power - 1] = angle[power];
    if (path[power] != Vec2{}) terms.count = power - 1;
    if (angle[power] != 0) spins.count = power;
  }
  if (path[1] == Vec2{} && terms.count == 0 && spins.count <= 1) kind = ArcKind::rest;
  return new_arc(member.slot, kind, path[1], terms, spins);
}

}  // namespace

void Islands::find_candidates(const ContactGraph& graph) {
  candidates_.clear();
  for (Touch touch : graph.touches()) {
    const Member& first = graph.members()[touch.first];
    const Member& second = graph.member_or_ground(touch.second);
    Vec2 direction = graph.relative_velocity(touch);
    if (max_norm(direction) <= graph.noise(touch)) direction = first.load.pull - second.load.pull;
    const double gap = touch.contact.separation.gap;
    touch.contact = contact_ahead(*bodies_, touch.contact, direction);
    const Contact& contact = touch.contact;
    if (contact.is_at_corner(2 * contact.slop) ||
        gap > kContactDrift * contact.size + kTouchingSlops * contact.slop)
      continue;
    if (!contact.separation.round) touch.contact.separation.gap = gap;
    const Candidate candidate{touch, graph.joint_of(touch), graph.landing_speed(touch),
                              4 * graph.noise(touch), graph.skimming_speed(touch)};
    if (std::abs(candidate.joint.rate[kNormal]) <= candidate.landing + candidate.noise)
      candidates_.push_back(candidate);
  }
}

const Settlement& Islands::settle(const ContactGraph& graph, bool is_abrupt) {
  is_abrupt_ = is_abrupt;
  settlement_.impacts.clear();
  settlement_.arcs.clear();
  settlement_.piled.clear();
  settlement_.needs_steps = false;
  settlement_.work = 2 * graph.members().size();
  find_candidates(graph);
  components_.reset(graph.members().size());
  for (const Candidate& candidate : candidates_) components_.join(candidate.touch);

  const auto root_of = [this](std::uint32_t place) { return components_.root_of(place); };
  std::vector<std::uint32_t> places(graph.members().size());
  std::iota(places.begin(), places.end(), 0U);
  if (!candidates_.empty()) std::ranges::stable_sort(places, {}, root_of);
  places_in_island_.resize(places.size());
  for (auto from = places.begin(); from != places.end();) {
    const auto to = std::find_if(from, places.end(),
                                 [&](std::uint32_t place) { return root_of(place) != *from; });
    settle_island(graph, {from, to});
    from = to;
  }
  return settlement_;
}

void Islands::settle_island(const ContactGraph& graph, std::span<const std::uint32_t> places) {
  const auto take_members = [&] {
    island_.members.clear();
    island_.problem.bodies.clear();
    for (const std::uint32_t place : places) {
      places_in_island_[place] = static_cast<std::uint32_t>(island_.members.size());
      island_.members.push_back(graph.members()[place]);
      island_.members.back().load.size = graph.load();
      island_.problem.bodies.push_back(island_.members.back().mobility);
    }
  };
  take_members();
  own_.clear();
  for (const Candidate& candidate : candidates_) {
    if (components_.root_of(candidate.touch.first) != places.front()) continue;
    Joint& joint = own_.emplace_back(candidate).joint;
    joint.first = places_in_island_[joint.first];
    if (joint.second != kGround) joint.second = places_in_island_[joint.second];
  }
  // Where the graph was cut short, the bodies at its edge may lean on others.
  const bool is_whole = std::ranges::all_of(island_.members, &Member::is_expanded);
  if (!is_pressed() &&
      (is_whole || std::ranges::all_of(island_.members, [this](const Member& member) {
         return bodies_->support(member.slot).motion == Motion::flying;
       }))) {
    for (const Member& member : island_.members) release(member);
    return;
  }
  const bool affords =
      is_whole && std::ranges::all_of(island_.members, [&](const Member& member) {
        return own_.empty() || strain_->affords(member.slot, member.load.size, places.size());
      });
  if (affords && !graph.is_kicked()) {
    const std::ptrdiff_t earlier = std::ssize(settlement_.impacts);
    for (const double share : {1.0, kStrictShare}) {
      if (solve(graph, share)) {
        hold();
        return;
      }
      settlement_.impacts.erase(settlement_.impacts.begin() + earlier, settlement_.impacts.end());
      take_members();
    }
    for (const Member& member : island_.members)
      strain_->note_failure(member.slot, member.load.size);
  }
  settlement_.needs_steps |= !affords || !graph.is_kicked();
  settlement_.piled.insert(settlement_.piled.end(), places.begin(), places.end());
}

/// Whether any force of a joint can be needed.
bool Islands::is_pressed() const {
  if (bodies_->world().deceleration > 0 || std::ranges::any_of(island_.members, &Member::heading))
    return true;
  if (loads_->kick_speed() > 0) return !own_.empty();
  return std::ranges::any_of(own_, [this](const Candidate& candidate) {
    const Joint& joint = candidate.joint;
    const Vec2 other = joint.second == kGround ? joint.ground_velocity * bodies_->world().drag
                                               : island_.members[joint.second].load.pull;
    return dot(joint.normal, island_.members[joint.first].load.pull - other) < 0;
  });
}

bool Islands::solve(const ContactGraph& graph, double share_of_landing) {
  settlement_.work += 16 + own_.size() * own_.size() * island_.members.size() / 4;
  if (!stop_closing(graph)) return false;
  // Closing a contact can turn a slow body, and with it the force of `deceleration`.
  const int passes = bodies_->world().deceleration > 0 && !own_.empty() ? 2 : 1;
  for (int pass = 0; pass < passes; ++pass) {
    pose_forces(share_of_landing);
    if (forces_.solve(island_.problem) != DirectSolver::Outcome::solved || !close_loaded())
      return false;
  }
  for (std::size_t k = 0; k < island_.problem.joints.size(); ++k) {
    if (forces_.is_jammed(k)) return false;
  }
  if (!series_.expand(island_, forces_, is_abrupt_)) return false;
  settlement_.work += series_.work();
  return true;
}

/// A speed that may be left over where the member's arc was to have stopped a slip.
double Islands::stopped_speed(const Member& member) const {
  const SlotArcs& arcs = bodies_->arcs();
  const double age = bodies_->now() - arcs.line(member.slot).since;
  const std::span<const double> turning = arcs.spins().terms(member.slot);
  const double braking = member.speed_at(
      {acceleration_at(arcs.terms(member.slot), age), turning.empty() ? 0 : 2 * turning[0]});
  const double slop = bodies_->slop(member.slot, member.position);
  const double height = std::max(kLandingHeight * bodies_->contact_size(member.slot), slop);
  return kStoppedShare * std::sqrt(2 * member.load.size * height) +
         8 * braking * bodies_->frame().grid.tick() +
         64 * kEpsilon * member.speed_at(member.velocity);
}

Twist Islands::free_acceleration(std::uint32_t place) const {
  if (place == kGround) return {};
  const Member& member = island_.members[place];
  const World& world = bodies_->world();
  const Vec2 velocity = member.velocity.linear;
  Vec2 acceleration = member.load.pull - velocity * world.drag;
  if (island_.coasts[place]) acceleration -= velocity * (world.deceleration / length(velocity));
  return {acceleration};
}

Axes Islands::velocity_of(const Joint& joint) const {
  return joint.rate_of(island_.members[joint.first].velocity,
                       joint.second == kGround ? Twist{joint.ground_velocity}
                                               : island_.members[joint.second].velocity);
}

void Islands::pose_forces(double share_of_landing) {
  island_.contacts.clear();
  island_.problem.joints.clear();
  island_.details.clear();
  island_.coasts.clear();
  for (Member& member : island_.members) {
    const bool brakes = bodies_->world().deceleration > 0;
    if (brakes && max_norm(member.velocity.linear) <= stopped_speed(member))
      member.velocity.linear = {};
    island_.coasts.push_back(brakes && member.velocity.linear != Vec2{});
  }
  for (const Candidate& candidate : own_) {
    Joint joint = candidate.joint;
    const Axes velocity = velocity_of(joint);
    if (velocity[kNormal] > share_of_landing * candidate.landing + candidate.noise) continue;
    const Member& first = island_.members[joint.first];
    double stopped = stopped_speed(first);
    Vec2 relative = first.velocity.linear - joint.ground_velocity;
    if (joint.second != kGround) {
      stopped += stopped_speed(island_.members[joint.second]);
      relative -= island_.members[joint.second].velocity.linear;
    }
    joint.sense = {
        0, sign_beyond(velocity[kSlip], stopped),
        sign_beyond(velocity[kRoll] * std::max(joint.levers[0], joint.levers[1]), stopped)};
    joint.rate = joint.rate_of(free_acceleration(joint.first), free_acceleration(joint.second));
    const Contact& contact = candidate.touch.contact;
    if (contact.separation.round)
      joint.rate[kNormal] += length_squared(relative) / (contact.radius + contact.separation.gap);
    island_.contacts.push_back(contact);
    island_.problem.joints.push_back(joint);
    island_.details.push_back({velocity, stopped, candidate.skimming});
  }
  for (std::uint32_t member = 0; member < island_.members.size(); ++member) pose_drives(member);
}

/// Adds a member's motor and its brake, if it has them.
void Islands::pose_drives(std::uint32_t place) {
  const Member& member = island_.members[place];
  const auto add = [&](JointKind kind, Vec2 normal, double acceleration, double speed) {
    Joint joint{.kind = kind,
                .first = place,
                .normal = normal,
                .limit = acceleration / member.mobility.linear};
    Island::Detail detail{velocity_of(joint), stopped_speed(member)};
    detail.velocity[kNormal] -= speed;
    joint.sense[kNormal] = sign_beyond(detail.velocity[kNormal], detail.stopped);
    joint.rate = joint.rate_of(free_acceleration(place), {});
    island_.problem.joints.push_back(joint);
    island_.details.push_back(detail);
  };
  if (member.heading != 0) {
    std::vector<Vec2> normals;
    for (const Candidate& candidate : own_) {
      if (candidate.joint.first == place) normals.push_back(candidate.joint.normal);
      if (candidate.joint.second == place) normals.push_back(-candidate.joint.normal);
    }
    const Motor motor = loads_->motors().motor(member.slot, normals);
    add(JointKind::motor, {1, 0}, motor.acceleration, motor.speed);
  }
  if (const double deceleration = bodies_->world().deceleration;
      deceleration > 0 && !island_.coasts[place]) {
    const Vec2 pull = member.load.pull;
    add(JointKind::brake, pull == Vec2{} ? Vec2{1, 0} : pull / length(pull), deceleration, 0);
  }
}

/// Solves `closing_` and adds the result to the velocities. Returns the largest change.
double Islands::change_velocities() {
  closing_.bodies = island_.problem.bodies;
  if (impulses_.solve(closing_) == DirectSolver::Outcome::failed) return kInfinity;
  const std::vector<Twist>& changes = impulses_.solution().changes;
  double largest = 0;
  for (std::size_t k = 0; k < changes.size(); ++k)
    largest = std::max(largest, island_.members[k].speed_at(changes[k]));
  for (std::size_t k = 0; k < changes.size(); ++k) {
    Member& member = island_.members[k];
    member.velocity += changes[k];
    const double rounding = 1e-9 * largest;
    for (const int axis : {0, 1}) {
      if (std::abs(member.velocity.linear[axis]) <= rounding) member.velocity.linear[axis] = 0;
    }
    if (std::abs(member.velocity.angular) * member.lever <= rounding) member.velocity.angular = 0;
  }
  return largest;
}

/// Takes the approaches that are too slow to be impacts out of the velocities. In a narrow wedge
/// that stops a much faster motion, which is an impact after all.
bool Islands::stop_closing(const ContactGraph& graph) {
  closing_.joints.clear();
  bool closes = false;
  double landing = 0;
  for (const Candidate& candidate : own_) {
    const Joint& joint = candidate.joint;
    const double rate = joint.rate[kNormal] + candidate.skimming;
    closing_.joints.push_back(
        {.first = joint.first, .second = joint.second, .normal = joint.normal, .rate = {rate}});
    closes |= rate < -kStrictShare * candidate.landing;
    landing = std::max(landing, candidate.landing);
  }
  const double change = closes ? change_velocities() : 0;
  if (change == kInfinity) return false;
  for (std::size_t k = 0; k < own_.size() && change > landing; ++k) {
    const Axes& impulse = impulses_.solution().forces[k];
    if (impulse[kNormal] > 0)
      settlement_.impacts.push_back(joint_impact(graph, own_[k].touch, impulse));
  }
  return true;
}

/// Takes out of the velocities whatever the forces are to keep at 0. False if that is no small
/// change.
bool Islands::close_loaded() {
  closing_.joints.clear();
  bool moves = false;
  double most = 0;
  for (std::size_t k = 0; k < island_.problem.joints.size(); ++k) {
    Joint joint = island_.problem.joints[k];
    const auto& [velocity, stopped, skimming] = island_.details[k];
    most = std::max(most, stopped);
    if (joint.kind == JointKind::brake) continue;
    joint.rate = velocity;
    if (joint.kind == JointKind::contact && !(forces_.solution().forces[k][kNormal] > 0)) {
      joint.friction = joint.rolling = 0;
      joint.rate[kNormal] = std::max(joint.rate[kNormal] + skimming, 0.0);
    } else {
      joint.kind = JointKind::weld;
      for (const std::size_t axis : {kNormal, kSlip, kRoll}) {
        if (axis != kNormal && joint.coefficient(axis) == 0) joint.sense[axis] = 1;
        moves |= joint.sense[axis] == 0 && velocity[axis] != 0;
      }
    }
    closing_.joints.push_back(joint);
  }
  for (const Candidate& candidate : own_) most = std::max(most, candidate.landing);
  if (moves && !(change_velocities() <= kMostClosing * most)) return false;
  const double rounding = 16 * kEpsilon * bodies_->frame().typical_speed;
  for (std::size_t k = 0; k < island_.members.size(); ++k) {
    Member& member = island_.members[k];
    // Drag lets it go less than a rounding more.
    const double spent = bodies_->world().drag * bodies_->slop(member.slot, {}) / 16;
    if (!island_.coasts[k] && max_norm(member.velocity.linear) < std::min(most, rounding + spent))
      member.velocity.linear = {};
    if (island_.coasts[k] && member.velocity.linear == Vec2{}) return false;
  }
  return true;
}

void Islands::hold() {
  const ContactProblem& problem = island_.problem;
  const std::size_t count = island_.members.size();
  std::vector<bool> is_held(count, bodies_->world().deceleration > 0);
  for (std::size_t k = 0; k < island_.contacts.size(); ++k) {
    if (!(forces_.solution().forces[k][kNormal] > 0)) continue;
    is_held[problem.joints[k].first] = true;
    if (problem.joints[k].second != kGround) is_held[problem.joints[k].second] = true;
  }
  const auto has_arc = [&](std::uint32_t place) {
    return place == kGround || is_held[place] || island_.members[place].heading != 0;
  };
  const bool rests = series_.is_balanced() && !bodies_->has_mutual_gravity();
  Support support{.motion = rests ? Motion::resting : Motion::held,
                  .is_balanced = series_.is_balanced()};
  if (const double now = bodies_->now(); series_.duration() < bodies_->frame().horizon - now) {
    const TimeGrid grid = bodies_->frame().grid;
    support.arc_end = std::max(grid.round(now + series_.duration()), now + grid.tick());
  }
  for (std::uint32_t place = 0; place < count; ++place) {
    const Member& member = island_.members[place];
    strain_->note_solution(member.slot, member.load.size, series_.degree() > 3 ? kSeriesCost : 1);
    if (!has_arc(place)) {
      release(member);
      continue;
    }
    Settlement::Arc& arc = settlement_.arcs.emplace_back(member.slot, support);
    for (std::size_t k = 0; k < island_.contacts.size() && !rests; ++k) {
      const Joint& joint = problem.joints[k];
      if (joint.first == place && has_arc(joint.second))
        arc.support.links.push_back(island_.contacts[k].other);
      if (joint.second == place && has_arc(joint.first))
        arc.support.links.emplace_back(island_.contacts[k].body);
    }
    const bool stays = rests && settlement_.impacts.empty() &&
                       bodies_->support(member.slot).is_still() &&
                       bodies_->line(member.slot).velocity == Vec2{} &&
                       bodies_->spin(member.slot) == member.velocity.angular;
    if (stays) continue;
    arc.change = arc_along(member, series_.path(place), series_.angle(place), series_.degree(),
                           is_held[place] ? ArcKind::slide : ArcKind::fly);
  }
}

/// For a member that no joint acts on.
void Islands::release(const Member& member) {
  const Slot body = member.slot;
  const Vec2 velocity = member.velocity.linear;
  const double drag = bodies_->world().drag;
  const bool flies = bodies_->support(body).motion == Motion::flying;
  const Spins spins{{member.velocity.angular}, member.lever > 0 ? 1U : 0U};
  if (!bodies_->has_mutual_gravity() && member.load.pull == Vec2{} &&
      max_norm(velocity) <
          drag * bodies_->slop(body, {}) / 16) {  // It would go less than a rounding more.
    settlement_.arcs.push_back(
        {body, {.motion = Motion::resting}, new_arc(body, ArcKind::rest, {}, {}, spins)});
    return;
  }
  // A series of mutual gravity is the integrator's to renew.
  const bool by_series = loads_->attraction().form == Attraction::Form::series;
  Terms terms{.count = drag > 0 && !by_series                    ? kDragTerms
                       : member.load.pull != Vec2{} || by_series ? 1
                                                                 : 0};
  fill_flight_terms(terms.view(), velocity, member.load.pull, drag);
  const bool keeps_terms = flies && (bodies_->has_mutual_gravity() ||
                                     same_terms(terms.view(), bodies_->arcs().terms(body)));
  if (keeps_terms && velocity == bodies_->state(body).velocity) return;
  if (keeps_terms) terms = bodies_->arcs().terms_at(body, bodies_->now());
  settlement_.arcs.push_back({body, {}, new_arc(body, ArcKind::fly, velocity, terms, spins)});
}

}  // namespace carom
