#include "core/contact/impacts.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "core/base/errors.hpp"
#include "core/contact/impact_law.hpp"
#include "core/geometry/curve.hpp"
#include "core/history/wording.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

/// The graph is followed this far from a collision at once, and further only as impacts spread.
constexpr std::size_t kMostGathered = 256;

/// More contacts than this are not solved jointly.
constexpr std::size_t kMostJoint = 192;

/// A contact joins once its rebounds of one instant have lost the speed by this power of e.
constexpr double kJoiningLoss = 16;

/// With friction a rebound counts as losing at least this share. A light body could otherwise rub
/// away the energy of a heavy one in as many rebounds as the ratio of their masses.
constexpr double kLossToFriction = 1.0 / 16;

/// A joint impact may leave this share of its speeds in a contact that has joined.
constexpr double kResidueShare = 1e-12;

/// A body in a slot is wedged if it crosses it at more than this share of its speed.
constexpr double kWedgedShare = 1e-6;

bool is_elastic(const Bodies& bodies, const Contact& contact) {
  return contact.material.restitution == 1 && bodies.world().soft_speed == 0;
}

Spins spins_of(std::array<double, 2> changes) {
  if (changes[0] == 0 && changes[1] == 0) return {};
  return {{changes[0], changes[1]}, 2};
}

}  // namespace

Change pair_impact(const Bodies& bodies, const ContactGraph& graph, const Touch& touch,
                   double rebound) {
  const Contact& contact = touch.contact;
  const Member& first = graph.members()[touch.first];
  const Member& second = graph.member_or_ground(touch.second);
  const Joint joint = graph.joint_of(touch);
  if (rebound == -joint.rate[kNormal] && joint.friction == 0 && joint.rolling == 0) {
    // A mirror would move a body that lies deep in the wall, as one of a pile may.
    if (contact.other.is_wall() &&
        contact.separation.gap > -kContactDrift * contact.size - kTouchingSlops * contact.slop) {
      return {contact.body, Reflection{contact.other.wall()}};
    }
    if (touch.second != kGround && bodies.is_solid_disc(first.slot) &&
        bodies.is_solid_disc(second.slot) && !contact.across_seam) {
      const Vec2 relative = first.velocity.linear - second.velocity.linear;
      return {contact.body, SlotBounce{second.slot, -2 * dot(contact.point, relative) /
                                                        length_squared(contact.point)}};
    }
  }
  auto [change, spins] = pair_change(joint, first.mobility, second.mobility,
                                     std::max(0.0, rebound - joint.rate[kNormal]));
  if (touch.second != kGround) {
    const double mass = bodies.arcs().mass(second.slot);
    change = change * (mass / (mass + bodies.arcs().mass(first.slot)));
  } else if (const Vec2 velocity = graph.relative_velocity(touch);
             max_norm(velocity + change) <= speed_noise(max_norm(velocity), 0)) {
    change = -velocity;  // What rounding leaves of it would collide again.
  }
  return {.first = contact.body,
          .contents = SlotImpact{contact.other, ImpactLaw::pair, change},
          .spins = spins_of(spins)};
}

Change joint_impact(const ContactGraph& graph, const Touch& touch, const Axes& impulse) {
  const Joint joint = graph.joint_of(touch);
  const Twist first = graph.members()[touch.first].mobility.under(joint.on_first(impulse));
  const Twist second =
      graph.member_or_ground(touch.second).mobility.under(joint.on_second(impulse));
  return {.first = touch.contact.body,
          .contents = SlotImpact{touch.contact.other, ImpactLaw::joint, first.linear},
          .spins = spins_of({first.angular, second.angular})};
}

void Impacts::begin(bool has_collision) {
  has_collision_ = has_collision;
  is_first_round_ = true;
  is_overwhelmed_ = false;
  residue_ = 0;
  hit_.clear();
  for (std::uint32_t k = 0; k < graph_->members().size() && k < kMostGathered; ++k)
    graph_->expand(k);
  states_.assign(graph_->touches().size(), {});
}

/// How fast a contact closes; 0 if that is too slow to count.
double Impacts::approach(std::uint32_t index) const {
  const Touch& touch = graph_->touches()[index];
  const Member& first = graph_->members()[touch.first];
  const Member& second = graph_->member_or_ground(touch.second);
  const double speed = dot(touch.contact.separation.normal,
                           graph_->second_velocity(touch).linear - first.velocity.linear);
  // Half the predictor's noise, so that whatever it calls approaching does get an impulse. For a
  // line against a wall it has none.
  if (index == 0 && has_collision_ && is_first_round_)
    return speed > (touch.contact.other.is_wall() ? 0 : graph_->noise(touch) / 2) ? speed : 0;
  if (!(speed > 4 * graph_->noise(touch) + (states_[index].has_joined ? residue_ : 0))) return 0;
  if (touch.contact.is_at_corner(4 * touch.contact.slop) || speed < graph_->skimming_speed(touch))
    return 0;
  // What is slower than a landing is left to the forces of an island that is there already.
  const auto is_held = [this](Slot body) {
    return bodies_->support(body).motion != Motion::flying;
  };
  const bool lasts = is_held(first.slot) || (touch.second != kGround && is_held(second.slot));
  return lasts && speed <= graph_->landing_speed(touch) ? 0 : speed;
}

double Impacts::rebound(const Touch& touch, double approach) const {
  const Contact& contact = touch.contact;
  const World& world = bodies_->world();
  const Member& first = graph_->members()[touch.first];
  const Member& second = graph_->member_or_ground(touch.second);
  const double speeds = std::max({bodies_->frame().typical_speed, max_norm(first.velocity.linear),
                                  max_norm(graph_->second_velocity(touch).linear)});
  if (!is_elastic(*bodies_, contact) && approach < kLeastApproach * speeds) return 0;
  const double lawful = rebound_speed(approach, contact.material.restitution, world.soft_speed);
  if (lawful >= 2 * graph_->landing_speed(touch)) return lawful;

  // The arcs tell what presses the two together. Drag slows a pair down, but presses nothing.
  const auto acceleration = [&](Slot body) {
    return acceleration_at(bodies_->arcs().terms(body), bodies_->now() - bodies_->line(body).since);
  };
  const Vec2 relative = graph_->relative_velocity(touch);
  Vec2 pressing = acceleration(first.slot) + relative * world.drag;
  if (touch.second != kGround) pressing -= acceleration(second.slot);
  const Vec2 normal = contact.separation.normal;
  const double slip = cross(normal, relative);
  double load = -dot(pressing, normal);
  if (graph_->is_kicked()) load = graph_->load();
  if (contact.separation.round) load -= slip * slip / contact.radius;
  return load > 0 && lawful < graph_->landing_speed(contact, load) ? 0 : lawful;
}

// Contacts that cannot all open at once, as in an exact fit, would hand a speed back and forth for
// ever. They join from the start, so that the bodies rebound only along the way that is open.
void Impacts::find_jams() {
  std::vector<std::uint32_t> touches;
  std::size_t grounded = 0;
  bool any_elastic = false;
  for (std::uint32_t index = 0; index < states_.size(); ++index) {
    const Touch& touch = graph_->touches()[index];
    if (touch.contact.is_at_corner(4 * touch.contact.slop)) continue;
    touches.push_back(index);
    grounded += touch.second == kGround ? 1 : touch.contact.across_seam ? 2 : 0;
    any_elastic |= is_elastic(*bodies_, touch.contact);
  }
  if (grounded < 2 || !any_elastic || touches.size() > kMostJoint) return;
  pose(touches);
  for (Mobility& body : problem_.bodies) body = {1, 0};
  for (Joint& joint : problem_.joints) {
    joint.friction = joint.rolling = 0;
    joint.rate = {-1, 0, 0};
  }
  for (bool found = true; found && solver_.solve(problem_) != DirectSolver::Outcome::failed;) {
    found = false;
    bool all_elastic = true;
    const Touch* closing = nullptr;
    for (std::size_t k = 0; k < touches.size(); ++k) {
      if (!solver_.is_jammed(k)) continue;
      const Touch& touch = graph_->touches()[touches[k]];
      found |= !std::exchange(states_[touches[k]].has_joined, true);
      problem_.joints[k].rate = {};
      all_elastic &= is_elastic(*bodies_, touch.contact);
      const double least =
          kWedgedShare * graph_->noise(touch) / speed_noise(1, 0) + graph_->landing_speed(touch);
      if (approach(touches[k]) > least) closing = &touch;
    }
    if (!all_elastic || closing == nullptr) continue;
    throw WedgedError(
        "the clock cannot advance past t=" +
        number_text(time_at(bodies_->frame().start, bodies_->now())) + ": " +
        party_text(bodies_->id_of(closing->contact.body)) + " is wedged against " +
        party_text(bodies_->id_of(closing->contact.other)) +
        ", and would rebound without end; leave it some room, or give it a restitution below 1");
  }
}

void Impacts::find_closing() {
  const std::span<const Touch> touches = graph_->touches();
  states_.resize(touches.size());
  for (std::uint32_t index = 0; index < touches.size(); ++index)
    states_[index].is_closing = approach(index) > 0;
  if (!has_collision_ || !is_first_round_ ||
      !touches[0].contact.is_at_corner(4 * touches[0].contact.slop))
    return;
  // A box that lands just where two others join meets the top of one and the corner of the next.
  // The face goes first, which leaves the corner with nothing to stop.
  if (std::ranges::any_of(std::span(states_).subspan(1), &State::is_closing))
    states_[0].is_closing = false;
}

std::span<const Change> Impacts::next_round() {
  for (const std::uint32_t member : hit_) graph_->refresh(member);
  for (const std::uint32_t member : hit_) graph_->expand(member);
  hit_.clear();
  changes_.clear();
  find_closing();
  const std::span<const Touch> touches = graph_->touches();
  work_ = 2 + touches.size() / 4;
  if (std::ranges::none_of(states_, &State::is_closing)) return {};
  if (touches.size() == 1) {
    resolve_alone(0);
  } else {
    if (is_first_round_) find_jams();
    components_.reset(graph_->members().size());
    std::vector<std::uint32_t> taking_part;
    for (std::uint32_t index = 0; index < touches.size(); ++index) {
      if (!states_[index].is_closing && !states_[index].has_joined) continue;
      components_.join(touches[index]);
      taking_part.push_back(index);
    }
    const auto root_of = [&](std::uint32_t index) {
      return components_.root_of(touches[index].first);
    };
    std::ranges::stable_sort(taking_part, {}, root_of);
    for (auto from = taking_part.begin(); from != taking_part.end();) {
      const auto to = std::find_if(from, taking_part.end(), [&](std::uint32_t index) {
        return root_of(index) != root_of(*from);
      });
      const std::span<const std::uint32_t> set(from, to);
      from = to;
      if (std::ranges::none_of(set, [&](std::uint32_t index) { return states_[index].is_closing; }))
        continue;
      if (are_independent(set) || !resolve_jointly(set)) resolve_singly(set);
    }
  }
  is_first_round_ = false;
  return changes_;
}

/// Whether each contact rebounds as it would alone, as in a smooth corner at a right angle. The law
/// of a pair then keeps more digits.
bool Impacts::are_independent(std::span<const std::uint32_t> touches) const {
  if (touches.size() > 2 || states_[touches.front()].has_joined ||
      states_[touches.back()].has_joined)
    return false;
  const Touch& a = graph_->touches()[touches.front()];
  const Touch& b = graph_->touches()[touches.back()];
  const auto is_smooth_ground = [](const Touch& touch) {
    const Material& material = touch.contact.material;
    return touch.second == kGround && material.friction == 0 && material.rolling_resistance == 0;
  };
  return touches.size() == 1 ||
         (is_smooth_ground(a) && is_smooth_ground(b) &&
          dot(a.contact.separation.normal, b.contact.separation.normal) == 0);
}

void Impacts::note_rebound(std::uint32_t index, double approach, double rebound) {
  State& state = states_[index];
  const bool rubs = graph_->touches()[index].contact.material.friction > 0;
  state.loss += std::max(1 - rebound / approach, rubs ? kLossToFriction : 0);
  state.has_joined = rebound == 0 || state.loss > kJoiningLoss;
}

void Impacts::resolve_alone(std::uint32_t index) {
  const Touch& touch = graph_->touches()[index];
  const double speed = approach(index);
  const double parting = rebound(touch, speed);
  note_rebound(index, speed, parting);
  changes_.push_back(pair_impact(*bodies_, *graph_, touch, parting));
  hit_.push_back(touch.first);
  if (touch.second != kGround) hit_.push_back(touch.second);
}

/// Pair by pair, each body once.
void Impacts::resolve_singly(std::span<const std::uint32_t> touches) {
  std::vector<bool> taken(graph_->members().size());
  for (const std::uint32_t index : touches) {
    const Touch& touch = graph_->touches()[index];
    const std::uint32_t other = touch.second == kGround ? touch.first : touch.second;
    is_overwhelmed_ |= touches.size() > 1 && !is_elastic(*bodies_, touch.contact);
    if (!states_[index].is_closing || taken[touch.first] || taken[other]) continue;
    taken[touch.first] = taken[other] = true;
    resolve_alone(index);
  }
}

/// Sets `problem_` to these contacts, and to their bodies alone.
void Impacts::pose(std::span<const std::uint32_t> touches) {
  problem_.bodies.clear();
  problem_.joints.clear();
  std::map<std::uint32_t, std::uint32_t> places{{kGround, kGround}};
  for (const std::uint32_t index : touches) {
    Joint& joint = problem_.joints.emplace_back(graph_->joint_of(graph_->touches()[index]));
    for (std::uint32_t* body : {&joint.first, &joint.second}) {
      const auto [place, is_new] = places.try_emplace(*body, problem_.bodies.size());
      if (is_new) problem_.bodies.push_back(graph_->members()[*body].mobility);
      *body = place->second;
    }
  }
  work_ += 16 + touches.size() * touches.size() * problem_.bodies.size() / 16;
}

/// Solves the joints of `problem_` for the rates that `total_` leaves, and adds that to it.
bool Impacts::add_stage() {
  for (std::size_t k = 0; k < contacts_.size(); ++k) {
    problem_.joints[k].rate = sum(contacts_[k].rate, contacts_[k].rate_of(total_.changes));
  }
  if (solver_.solve(problem_) == DirectSolver::Outcome::failed) return false;
  const ContactSolution& stage = solver_.solution();
  for (std::size_t k = 0; k < contacts_.size(); ++k)
    total_.forces[k] = sum(total_.forces[k], stage.forces[k]);
  for (std::size_t k = 0; k < stage.changes.size(); ++k) total_.changes[k] += stage.changes[k];
  return true;
}

/// Poisson's law: the contacts stop closing, and then give back their shares of that impulse.
bool Impacts::add_rebound(std::span<const double> restitutions) {
  total_.forces.assign(contacts_.size(), {});
  total_.changes.assign(problem_.bodies.size(), {});
  if (!add_stage()) return false;
  if (std::ranges::max(restitutions) == 0) return true;
  for (std::size_t k = 0; k < contacts_.size(); ++k) {
    problem_.apply(contacts_[k], scaled(total_.forces[k], restitutions[k]), total_.changes);
    total_.forces[k] = scaled(total_.forces[k], 1 + restitutions[k]);
  }
  return add_stage();
}

// Friction follows the rebound, within the bounds of the whole impulse, as it does for a pair.
// Where that would undo the rebound, as for a light body that only friction keeps from being
// squeezed out, or where there is none, friction acts throughout.
bool Impacts::solve_with_rebound(std::span<const double> restitutions) {
  problem_.joints = contacts_;
  if (std::ranges::max(restitutions) == 0) return add_rebound(restitutions);

  for (Joint& joint : problem_.joints) joint.friction = joint.rolling = 0;
  if (!add_rebound(restitutions)) return false;
  problem_.joints = contacts_;
  for (std::size_t k = 0; k < contacts_.size(); ++k) {
    problem_.joints[k].kind = JointKind::grip;
    problem_.joints[k].limit = total_.forces[k][kNormal];
  }
  if (!add_stage()) return false;
  double before = 0;
  double after = 0;
  for (const Joint& contact : contacts_) {
    before = std::max(before, -contact.rate[kNormal]);
    after = std::max(after, -contact.rate[kNormal] - contact.rate_of(total_.changes)[kNormal]);
  }
  if (after <= before / 2) return true;
  problem_.joints = contacts_;
  return add_rebound(restitutions);
}

bool Impacts::gains_energy() const {
  double gain = 0;
  double scale = 0;
  for (std::size_t k = 0; k < contacts_.size(); ++k) {
    const double before = dot(total_.forces[k], contacts_[k].rate);
    gain += before + dot(total_.forces[k], contacts_[k].rate_of(total_.changes)) / 2;
    scale += std::abs(before);
  }
  return gain > 1e-12 * scale;
}

bool Impacts::resolve_jointly(std::span<const std::uint32_t> touches) {
  if (touches.size() > kMostJoint) return false;
  pose(touches);
  contacts_ = problem_.joints;
  for (const Joint& joint : contacts_) {
    residue_ = std::max(
        residue_, kResidueShare * (std::abs(joint.rate[kNormal]) + std::abs(joint.rate[kSlip])));
  }
  std::vector<double> restitutions;
  for (const std::uint32_t index : touches) {
    const double speed = approach(index);
    const double parting = states_[index].has_joined ? 0 : rebound(graph_->touches()[index], speed);
    if (!states_[index].has_joined) note_rebound(index, speed, parting);
    restitutions.push_back(parting > 0 ? parting / speed : 0);
  }
  if (!solve_with_rebound(restitutions)) return false;
  if (gains_energy()) {  // Unlike restitutions can.
    std::ranges::fill(restitutions, std::ranges::min(restitutions));
    if (!solve_with_rebound(restitutions)) return false;
  }

  const std::size_t earlier = changes_.size();
  for (std::size_t k = 0; k < touches.size(); ++k) {
    const Axes& impulse = total_.forces[k];
    if (!(impulse[kNormal] > 0)) continue;
    const Touch& touch = graph_->touches()[touches[k]];
    changes_.push_back(joint_impact(*graph_, touch, impulse));
    hit_.push_back(touch.first);
    if (touch.second != kGround) hit_.push_back(touch.second);
  }
  return changes_.size() > earlier;
}

}  // namespace carom
