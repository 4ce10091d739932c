#include "core/contact/piles.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/motion/error_budget.hpp"
#include "core/numbers/rough.hpp"
#include "core/scene/contact_bounds.hpp"

namespace carom {
namespace {

/// A step is this share of sqrt(size / load), and of the time in which a typical contact slips by
/// the size.
constexpr double kFallShare = 0.1;
constexpr double kSlipShare = 0.1;

/// Two sharp corners that share less of a face than this, over the size, do not meet. Otherwise a
/// box that lies a little deep would catch on the joints of a floor.
constexpr double kCornerMargin = 0.02;

/// A member leaves after this many steps with no impulse, and a pile sleeps after as many calm
/// ones.
constexpr std::uint32_t kIdleSteps = 3;
constexpr std::uint32_t kCalmSteps = 3;

/// The next step comes at once after this many impacts, and as many more for each member.
constexpr std::uint64_t kLeastImpacts = 64;
constexpr std::uint64_t kImpactsPerMember = 4;
constexpr std::uint32_t kMostHaste = 8;

/// The velocities of a pile on the ground are rounded to this share of what gravity gives in a
/// step.
constexpr double kQuantum = 1e-4;

/// A pile in free space may be stopped if its momentum is no more than this, over its mass and
/// sqrt(load * size).
constexpr double kNegligibleDrift = 1e-9;

/// `number` with its last 36 bits dropped, so that it compresses.
double shortened(double number) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(number) >> 36 << 36);
}

}  // namespace

Piles::Piles(const Bodies& bodies, const NeighbourLists& neighbours, const Loads& loads,
             Strain& strain)
    : bodies_(&bodies), loads_(&loads), strain_(&strain), graph_(bodies, neighbours, loads) {}

double Piles::step_length() const {
  const double speed =
      scales_.contacts > 0 ? std::sqrt(scales_.squared_speeds / scales_.contacts) : 0;
  // A body that falls may join at any time.
  const double load = std::max(scales_.load, length(bodies_->world().gravity));
  return std::min(kFallShare * std::sqrt(scales_.size / load), kSlipShare * scales_.size / speed);
}

double Piles::slow_speed(const Contact& contact) const {
  return kPileSlowTravel * contact.size / length_;
}

PileLine Piles::enlist(const Member& member, bool needs_steps, double speed) {
  records_.resize(bodies_->size());
  Record& record = record_of(member.slot);
  record.lead = bodies_->now();
  record.idle_steps = record.calm_steps = 0;
  record.owes_step = needs_steps;
  members_.push_back(bodies_->id_of(member.slot));
  needs_steps_ |= needs_steps;
  scales_ = {std::min(scales_.size, bodies_->contact_size(member.slot)),
             std::max(scales_.load, member.load.size), scales_.squared_speeds + speed * speed,
             scales_.contacts + 1};
  if (due_ == kInfinity) due_ = bodies_->now();
  return {member.slot,
          ArcKind::step,
          member.velocity.linear,
          member.velocity.angular,
          {.motion = Motion::stepped, .arc_end = due_, .step = length_}};
}

void Piles::note_impact() {
  if (++impacts_ < kLeastImpacts + kImpactsPerMember * members_.size()) return;
  due_ = bodies_->now();
  is_hurried_ = true;
}

void Piles::open_epoch(bool has_steps) {
  has_steps_ = has_steps;
  members_.clear();
  if (!records_.empty()) {
    bodies_->awake_by_index().for_each([this](BodyId id) {
      if (motion_of(bodies_->slot_of(id)) == Motion::stepped) members_.push_back(id);
    });
  }
  due_ = members_.empty() ? kInfinity : 0;
  length_ = kInfinity;
  impacts_ = 0;
}

void Piles::grow() {
  graph_.grow();
  if (!records_.empty()) records_.resize(bodies_->size());
}

void Piles::close_epoch() {
  for (const BodyId id : members_) records_[id].lead -= bodies_->now();
}

const PileStep& Piles::step() {
  const EpochFrame& frame = bodies_->frame();
  const double now = bodies_->now();
  const double left = std::min(frame.horizon, frame.grid.span) - now;
  haste_ = std::exchange(is_hurried_, false) ? std::min(haste_ + 1, kMostHaste) : 0;
  // Under mutual gravity a step is an epoch.
  length_ = bodies_->has_mutual_gravity() ? frame.horizon : step_length() / (1 + haste_);
  length_ = std::clamp(length_, frame.grid.tick(), frame.grid.span);
  due_ = left <= length_ ? now + left : frame.grid.round(now + std::min(length_, left / 2));
  impacts_ = 0;
  ++steps_;
  scales_ = {};
  needs_steps_ = false;
  step_.lines.clear();
  step_.released.clear();
  step_.work = 0;

  std::vector<BodyId> members = std::exchange(members_, {});
  std::ranges::sort(members);
  for (const BodyId id : members) {
    const Slot body = bodies_->slot_of(id);
    if (records_[id].seen_at != steps_ && bodies_->is_present(body)) step_pile(body);
  }
  if (members_.empty()) due_ = length_ = kInfinity;
  return step_;
}

bool Piles::takes_part(const Contact& contact) const {
  if (contact.is_at_corner(kCornerMargin * contact.size)) return false;
  Vec2 velocity{};
  bool flies = false;
  const auto add = [&](Slot body, double sign) {
    const Motion motion = motion_of(body);
    velocity +=
        (is_in_pile(motion) ? bodies_->line(body).velocity : bodies_->state(body).velocity) * sign;
    flies |= motion == Motion::flying;
  };
  add(contact.body, 1);
  if (bodies_->is_fixed(contact.other)) {
    velocity -= bodies_->ground_velocity(contact.other);
  } else {
    add(contact.other.body(), -1);
  }
  const double rate = dot(contact.separation.normal, velocity);
  if (flies) return std::abs(rate) <= slow_speed(contact);
  if (haste_ == 0 && -rate > slow_speed(contact)) return false;
  // What merely moves near a sleeper does not wake it.
  const bool wakes =
      !bodies_->is_fixed(contact.other) && is_awake(contact.body) != is_awake(contact.other.body());
  return !wakes || std::max(contact.separation.gap, 0.0) + 2 * rate * length_ < 0 ||
         last_force(contact) != nullptr;
}

const Piles::LastForce* Piles::last_force(const Contact& contact) const {
  if (!is_in_pile(motion_of(contact.body))) return nullptr;
  const std::vector<LastForce>& forces = records_[bodies_->id_of(contact.body)].forces;
  const auto last = std::ranges::find(forces, bodies_->id_of(contact.other), &LastForce::other);
  return last == forces.end() ? nullptr : &*last;
}

void Piles::step_pile(Slot first) {
  graph_.clear();
  graph_.add(first);
  const double range = kPileRange * bodies_->typical_size();
  for (std::uint32_t k = 0; k < graph_.members().size(); ++k) {
    record_of(graph_.members()[k].slot).seen_at = steps_;
    graph_.expand(k, range, [this](const Contact& contact) { return takes_part(contact); });
  }
  step_.work += 4 * graph_.members().size() + graph_.touches().size();
  const bool is_small = may_go_direct();
  if (!has_steps_ || (is_small && !graph_.is_kicked())) {
    for (const Member& member : graph_.members()) {
      if (is_in_pile(motion_of(member.slot))) release(member);
    }
    return;
  }
  const std::size_t earlier = members_.size();
  kick();
  solve();
  conclude();
  needs_steps_ |= !is_small && members_.size() > earlier;
}

bool Piles::may_go_direct() const {
  const std::size_t size = graph_.members().size();
  const auto is_strained = [&](const Member& member) {
    return records_[bodies_->id_of(member.slot)].owes_step || strain_->rattles(member.slot) ||
           !strain_->affords(member.slot, graph_.load(), size, 2);
  };
  const auto overlaps = [](const Touch& touch) {
    return touch.contact.separation.gap < -kContactDrift * touch.contact.size - touch.contact.slop;
  };
  return size <= Strain::kFew && haste_ == 0 &&
         std::ranges::none_of(graph_.members(), is_strained) &&
         std::ranges::none_of(graph_.touches(), overlaps);
}

/// Under mutual gravity, whether stopping the pile would take no momentum that should be kept.
bool Piles::has_no_momentum() const {
  const std::span<const Member> members = graph_.members();
  Vec2 momentum{};
  double turning = 0;
  double allowed = 0;
  for (std::size_t k = 0; k < members.size(); ++k) {
    const Member& member = members[k];
    const Vec2 own = velocities_[k].linear / member.mobility.linear;
    momentum += own;
    turning += cross(member.position - members[0].position, own) +
               (member.lever > 0 ? velocities_[k].angular / member.mobility.angular : 0);
    allowed += kNegligibleDrift * std::sqrt(member.load.size * bodies_->typical_size()) /
               member.mobility.linear;
  }
  return max_norm(momentum) + std::abs(turning) / bodies_->typical_size() <= allowed;
}

/// Keeps the forces for the next step, and finds who is idle and which members push each other.
void Piles::note_forces() {
  const std::span<const Member> members = graph_.members();
  const std::span<const Touch> touches = graph_.touches();
  for (const Member& member : members) {
    Record& record = record_of(member.slot);
    record.forces.clear();
    record.owes_step = false;
    if (motion_of(member.slot) != Motion::stepped) record.calm_steps = 0;
    // One that flies by joins only if it is pushed.
    record.idle_steps = motion_of(member.slot) == Motion::flying || touches.empty()
                            ? kIdleSteps + 1
                            : record.idle_steps + 1;
  }
  for (const Joint& drive : std::span(problem_.joints).subspan(touches.size()))
    record_of(members[drive.first].slot).idle_steps = 0;
  islands_.reset(members.size());
  standings_.assign(members.size(), {.is_grounded = bodies_->world().deceleration > 0});
  for (std::size_t k = 0; k < touches.size(); ++k) {
    if (!(solution_.forces[k][kNormal] > 0)) continue;
    const Touch& touch = touches[k];
    if (haste_ == kMostHaste) crushes_.note_hurried_step(*bodies_, touch);
    const Member& first = members[touch.first];
    Record& record = record_of(first.slot);
    Axes force = scaled(
        solution_.forces[k],
        1 / (graph_.is_kicked() ? length_ : std::max(kick_times_[touch.first], length_ / 2)));
    std::ranges::transform(force, force.begin(), shortened);
    if (first.load.size > 0) record.forces.push_back({bodies_->id_of(touch.contact.other), force});
    record.idle_steps = 0;
    if (touch.second != kGround) record_of(members[touch.second].slot).idle_steps = 0;
    islands_.join(touch);
    standings_[touch.first].is_grounded |= touch.second == kGround;
    standings_[touch.first].is_calm &= touch.ground_velocity == Vec2{};
    scales_.squared_speeds += length_squared(graph_.relative_velocity(touch));
    ++scales_.contacts;
  }
  for (std::uint32_t k = 0; k < members.size(); ++k) {
    Standing& island = standings_[islands_.root_of(k)];
    island.is_grounded |= standings_[k].is_grounded;
    island.is_calm &= standings_[k].is_calm;
  }
}

/// Sets the velocities of the step, and finds which islands have been calm for long enough.
void Piles::add_impulses() {
  const std::span<const Member> members = graph_.members();
  const bool is_whole_step = 2 * (due_ - bodies_->now()) >= length_;
  for (std::uint32_t k = 0; k < members.size(); ++k) {
    const Member& member = members[k];
    Standing& island = standings_[islands_.root_of(k)];
    Twist& velocity = velocities_[k] += solution_.changes[k];
    const double fall = member.load.size * length_;
    if (island.is_grounded && members.size() > Strain::kFew && fall > 0) {
      velocity.linear = rounded_term(velocity.linear, kQuantum * fall);
      if (member.lever > 0)
        velocity.angular = rounded_term({velocity.angular, 0}, kQuantum * fall / member.lever).x;
    }
    std::uint32_t& calm = record_of(member.slot).calm_steps;
    calm =
        member.speed_at(velocity) < kPileImbalance * fall && member.speed_at(member.velocity) < fall
            ? std::min(calm + (is_whole_step ? 1 : 0), kCalmSteps)
            : 0;
    island.is_calm &= calm == kCalmSteps;
  }
}

void Piles::conclude() {
  note_forces();
  add_impulses();
  const std::span<const Member> members = graph_.members();
  const bool floats = bodies_->has_mutual_gravity() && has_no_momentum();
  for (std::uint32_t k = 0; k < members.size(); ++k) {
    const Member& member = members[k];
    Record& record = record_of(member.slot);
    const Standing& island = standings_[islands_.root_of(k)];
    const bool balances = island.is_calm && (island.is_grounded || floats);
    strain_->note_step(member.slot);
    if (balances && !bodies_->has_mutual_gravity()) {
      step_.lines.push_back({member.slot, ArcKind::sleep, {}, 0, {.motion = Motion::asleep}});
    } else if (record.idle_steps <= kIdleSteps) {
      record.lead = motion_of(member.slot) == Motion::stepped ? std::max(record.lead, due_) : due_;
      members_.push_back(bodies_->id_of(member.slot));
      scales_.size = std::min(scales_.size, bodies_->contact_size(member.slot));
      scales_.load = std::max(scales_.load, member.load.size);
      step_.lines.push_back(
          {member.slot,
           ArcKind::step,
           velocities_[k].linear,
           velocities_[k].angular,
           {.motion = Motion::stepped, .is_balanced = balances, .arc_end = due_, .step = length_}});
    } else if (motion_of(member.slot) != Motion::flying) {
      release(member);
    }
  }
}

void Piles::release(const Member& member) {
  Record& record = record_of(member.slot);
  const double owed = motion_of(member.slot) == Motion::stepped ? bodies_->now() - record.lead : 0;
  if (owed > 0 && member.load.pull != Vec2{}) {
    step_.lines.push_back({member.slot,
                           ArcKind::step,
                           member.velocity.linear + member.load.pull * owed,
                           member.velocity.angular,
                           {.motion = Motion::stepped, .arc_end = bodies_->now()}});
  }
  record = {.seen_at = steps_};
  step_.released.push_back(member.slot);
}

void Piles::transfer(Archive& archive) {
  bool has_records = !records_.empty();
  archive.transfer(has_records, false, true);
  if (!has_records) return;
  records_.resize(bodies_->size());
  archive.transfer(needs_steps_, false, true);
  archive.transfer(is_hurried_, false, true);
  archive.transfer(haste_, 0, kMostHaste);
  scales_.size = std::min(scales_.size, bodies_->typical_size());
  for (double* scale : {&scales_.size, &scales_.load, &scales_.squared_speeds, &scales_.contacts})
    archive.transfer(*scale);
  // Like with like, so that it compresses.
  for (Record& record : records_) archive.transfer(record.lead);
  for (Record& record : records_) archive.transfer(record.idle_steps, 0, kIdleSteps + 2);
  for (Record& record : records_) archive.transfer(record.calm_steps, 0, kCalmSteps);
  for (Record& record : records_) archive.transfer(record.owes_step, false, true);
  for (Record& record : records_) {
    std::size_t count = record.forces.size();
    archive.transfer(count, 0, bodies_->size() + kWalls.size());
    record.forces.resize(count);
    for (LastForce& last : record.forces) {
      std::uint32_t code = last.other.code();
      archive.transfer(code, 0, std::numeric_limits<std::uint32_t>::max());
      last.other = Partner::from_code(code);
      for (double& part : last.force) archive.transfer(part);
    }
  }
}

}  // namespace carom
