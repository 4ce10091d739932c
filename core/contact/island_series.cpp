#include "core/contact/island_series.hpp"

#include <algorithm>
#include <cmath>

#include "core/motion/error_budget.hpp"
#include "core/numbers/rough.hpp"

namespace carom {
namespace {

/// The error that an arc may add to a position, over the body's size: rounding, or under mutual
/// gravity a little more, since the bodies outside are known no better.
constexpr double kAttractedTolerance = 1e-13;

/// The same for an acceleration, over the body's load. It is the tighter for very short arcs.
constexpr double kForceTolerance = 1e-9;

/// After an abrupt change the paths outside are wrong from the third order on, which comes back at
/// the fifth. The first arc ends before that is this share of the load.
constexpr double kEchoShare = 1e-7;

/// Forces balance if they leave a body less than this share of its load.
constexpr double kImbalance = 1e-9;

/// A gap is closed if it has drifted by more slops than this, and by less than this share of the
/// size. Anything deeper was so from the start, or comes from a pile.
constexpr double kDriftSlops = 4;
constexpr double kMostDrift = 1e-7;

/// Closing one takes at most this share of the load.
constexpr double kClosingForce = 2e-8;

double power_of(std::size_t order) { return static_cast<double>(order); }

}  // namespace

Twist IslandSeries::velocity_term(std::uint32_t member, std::size_t order) const {
  if (member == kGround) return {};
  return Twist{paths_[member][order + 1], angles_[member][order + 1]} * power_of(order + 1);
}

Vec2 IslandSeries::relative_term(const Joint& joint, std::size_t power) const {
  const Vec2 ground = power == 1 ? joint.ground_velocity : Vec2{};
  return paths_[joint.first][power] -
         (joint.second == kGround ? ground : paths_[joint.second][power]);
}

/// A term above the first of the series of a joint's normal.
Vec2 IslandSeries::turned_normal(std::size_t joint, std::size_t order) const {
  return relative_term(island_->problem.joints[joint], order) / radii_[joint];
}

/// A term of the series of the velocity along a joint's axes.
Axes IslandSeries::rate_term(std::size_t index, std::size_t order) const {
  const Joint& joint = island_->problem.joints[index];
  Axes rate = joint.rate_of(velocity_term(joint.first, order), velocity_term(joint.second, order));
  if (is_steady_ || radii_[index] == kInfinity) return rate;
  for (std::size_t j = 1; j <= order; ++j) {
    const Vec2 normal = turned_normal(index, j);
    const Vec2 velocity = relative_term(joint, order - j + 1) * power_of(order - j + 1);
    rate[kNormal] += dot(normal, velocity);
    rate[kSlip] += cross(normal, velocity);
  }
  return rate;
}

/// The next term of the series of the direction in which a member coasts.
Vec2 IslandSeries::heading_term(std::uint32_t member, std::size_t order) {
  if (order > 0 && is_steady_) return {};
  const auto velocity = [&](std::size_t k) { return velocity_term(member, k).linear; };
  Series<double>& slowness = slownesses_[member];
  slowness[order] = order == 0 ? 1 / length(velocity(0)) : 0;
  for (std::size_t j = 0; j < order; ++j) {  // From squared * slowness' = -squared' * slowness / 2.
    double squared = 0;
    for (std::size_t i = 0; i <= order - j; ++i)
      squared += dot(velocity(i), velocity(order - j - i));
    slowness[order] -= (power_of(order + j) / 2) * squared * slowness[j] * slowness[0] *
                       slowness[0] / power_of(order);
  }
  Vec2 heading{};
  for (std::size_t j = 0; j <= order; ++j) heading += velocity(j) * slowness[order - j];
  return heading;
}

void IslandSeries::start() {
  const std::size_t count = island_->members.size();
  paths_.resize(count);
  angles_.resize(count);
  attractions_.assign(follows_gravity() ? count : 0, {});
  slownesses_.resize(count);
  pulls_.resize(count);
  std::vector<Slot> slots;
  for (std::size_t k = 0; k < count; ++k) {
    const Member& member = island_->members[k];
    paths_[k] = {member.position, member.velocity.linear};
    angles_[k] = {0, member.velocity.angular};
    if (follows_gravity()) slots.push_back(member.slot);
  }
  if (follows_gravity()) gravity_.start(*bodies_, slots);
  radii_.assign(island_->problem.joints.size(), kInfinity);
  for (std::size_t k = 0; k < island_->contacts.size(); ++k) {
    const Contact& contact = island_->contacts[k];
    if (contact.separation.round) radii_[k] = contact.radius + contact.separation.gap;
  }
  amounts_.resize(solver_->rows().size());
  wanted_.resize(amounts_.size());
  found_.resize(amounts_.size());
  is_steady_ = false;
}

/// Finds a term of the accelerations, which gives that of the power `order + 2` of the paths.
void IslandSeries::add_order(std::size_t order) {
  const ContactProblem& problem = island_->problem;
  const World& world = bodies_->world();
  if (follows_gravity()) gravity_.next_terms(paths_, pulls_);
  accelerations_.assign(paths_.size(), {});
  for (std::uint32_t k = 0; k < paths_.size(); ++k) {
    const Member& member = island_->members[k];
    Vec2& acceleration = accelerations_[k].linear;
    if (follows_gravity()) acceleration = attractions_[k][order] = pulls_[k];
    if (order == 0)
      acceleration += follows_gravity() ? bodies_->pull(member.slot) : member.load.pull;
    if (world.drag > 0) acceleration -= velocity_term(k, order).linear * world.drag;
    if (island_->coasts[k]) acceleration -= heading_term(k, order) * world.deceleration;
  }
  for (std::size_t k = 0; k < problem.joints.size() && order == 0; ++k) {
    problem.apply(problem.joints[k], solver_->bound_force(k), accelerations_);
  }

  const std::span<const ForceRow> rows = solver_->rows();
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const ForceRow& row = rows[k];
    wanted_[k] = 0;
    if (is_steady_ || radii_[row.joint] == kInfinity) continue;
    // The new terms are still 0, so this is what the turning of the normal asks of them.
    wanted_[k] = -power_of(order + 1) * dot(row.holds, rate_term(row.joint, order + 1));
    Vec2 swing{};
    for (std::size_t j = 1; j <= order; ++j)
      swing += turned_normal(row.joint, j) * amounts_[k][order - j];
    const Vec2 force = swing * row.force[kNormal] + perpendicular(swing) * row.force[kSlip];
    const Joint& joint = problem.joints[row.joint];
    accelerations_[joint.first].linear += force * problem.bodies[joint.first].linear;
    if (joint.second != kGround)
      accelerations_[joint.second].linear -= force * problem.bodies[joint.second].linear;
  }
  mode_.solve(wanted_, accelerations_, found_);
  for (std::size_t k = 0; k < rows.size(); ++k) amounts_[k][order] = found_[k];
  for (std::size_t k = 0; k < paths_.size(); ++k) {
    const double divisor = power_of(order + 1) * power_of(order + 2);
    paths_[k][order + 2] = accelerations_[k].linear / divisor;
    angles_[k][order + 2] = accelerations_[k].angular / divisor;
  }
}

/// Drops what rounding has left of accelerations that cancel, and finds whether all of them do.
void IslandSeries::clear_rounding() {
  const ContactProblem& problem = island_->problem;
  std::vector<double> pushes(paths_.size());
  for (std::size_t k = 0; k < problem.joints.size(); ++k) {
    const Joint& joint = problem.joints[k];
    const double force = max_norm(joint.on_first(solver_->solution().forces[k]).linear);
    pushes[joint.first] += force;
    if (joint.second != kGround) pushes[joint.second] += force;
  }
  is_balanced_ = std::ranges::all_of(
      problem.joints, [](const Joint& joint) { return joint.ground_velocity == Vec2{}; });
  for (std::size_t k = 0; k < paths_.size(); ++k) {
    const Member& member = island_->members[k];
    const double push = pushes[k] * member.mobility.linear;
    const double rounding = 4 * kEpsilon * std::min(push, 1024 * member.load.size);
    for (const int axis : {0, 1}) {
      if (std::abs(paths_[k][2][axis]) <= rounding) paths_[k][2][axis] = 0;
    }
    if (std::abs(angles_[k][2]) * member.lever <= rounding) angles_[k][2] = 0;
    // Mutual gravity leaves its tolerance in the velocities.
    const double creep =
        bodies_->has_mutual_gravity()
            ? kImbalance * std::sqrt(member.load.size * bodies_->contact_size(member.slot))
            : 0;
    const double left = member.speed_at({paths_[k][2], angles_[k][2]});
    is_balanced_ &=
        max_norm(member.velocity.linear) <= creep &&
        left <= std::min(kImbalance * member.load.size, (creep > 0 ? kImbalance : 1e-12) * push);
  }
}

bool IslandSeries::is_steady() const {
  if (follows_gravity()) return false;
  for (const ForceRow& row : solver_->rows()) {
    if (radii_[row.joint] == kInfinity) continue;
    const Joint& joint = island_->problem.joints[row.joint];
    const Member& member = island_->members[joint.first];
    if (max_norm(relative_term(joint, 1)) > 64 * kEpsilon * max_norm(member.velocity.linear) ||
        max_norm(relative_term(joint, 2)) > 64 * kEpsilon * member.load.size) {
      return false;
    }
  }
  for (std::size_t k = 0; k < paths_.size(); ++k) {
    if (!island_->coasts[k]) continue;
    const double size = max_norm(paths_[k][2]) + island_->members[k].load.size;
    if (std::abs(cross(paths_[k][1], paths_[k][2])) > 16 * kEpsilon * max_norm(paths_[k][1]) * size)
      return false;
  }
  return true;
}

/// How long the series keep the tolerance. Symmetry can make every other term vanish, so the last
/// two both count. So do those of gravity, which a contact may hide from the paths.
double IslandSeries::reach(bool is_abrupt) const {
  double time = kInfinity;
  if (degree_ == 2) return time;
  const double load = island_->members[0].load.size;
  if (follows_gravity() && load > 0) time = gravity_.reach(kEchoShare * load);
  const double gradient = is_abrupt && follows_gravity() ? gravity_.outside_gradient() : 0;
  const double tolerance = follows_gravity() ? kAttractedTolerance : kEpsilon;
  for (std::size_t k = 0; k < paths_.size(); ++k) {
    const Member& member = island_->members[k];
    const double error = tolerance * bodies_->contact_size(member.slot);
    if (gradient > 0 && member.load.size > 0) {
      const double change = bodies_->frame().top_speed + max_norm(member.velocity.linear) +
                            member.load.size / std::sqrt(gradient);
      time = std::min(
          time, rough_root(kEchoShare * member.load.size / (gradient * gradient * change), 3));
    }
    for (const std::size_t power : {degree_ - 1, degree_}) {
      double size = member.speed_at({paths_[k][power], angles_[k][power]});
      if (follows_gravity())
        size += max_norm(attractions_[k][power - 2]) / power_of(power * (power - 1));
      if (size == 0) continue;
      const double force_error = kForceTolerance * member.load.size / power_of(power * (power - 1));
      time = std::min(time, rough_root(error / size, static_cast<int>(power)));
      if (force_error > 0)
        time = std::min(time, rough_root(force_error / size, static_cast<int>(power) - 2));
    }
  }
  return time;
}

/// Bends the paths so that the gaps that have drifted are closed after `time`.
void IslandSeries::close_gaps(double time) {
  const std::span<const ForceRow> rows = solver_->rows();
  double widest = 0;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    wanted_[k] = 0;
    if (rows[k].joint >= island_->contacts.size()) continue;
    const Contact& contact = island_->contacts[rows[k].joint];
    const double drift = std::abs(contact.separation.gap);
    if (drift <= kDriftSlops * contact.slop || drift > kMostDrift * contact.size) continue;
    wanted_[k] = -contact.separation.gap;
    widest = std::max(widest, drift);
  }
  if (widest == 0) return;
  std::vector<Twist>& shifts = accelerations_;
  shifts.assign(paths_.size(), {});
  mode_.project(wanted_, shifts);
  // In a wedge the way to close a gap may be far longer than the gap is wide.
  double longest = 0;
  for (std::size_t k = 0; k < shifts.size(); ++k)
    longest = std::max(longest, island_->members[k].speed_at(shifts[k]));
  if (!(longest <= 64 * widest)) return;
  degree_ = std::max<std::size_t>(degree_, 3);
  // An arc that ends soon closes only a part, so as to need no great force.
  time = std::max(time, std::sqrt(6 * longest / (kClosingForce * island_->members[0].load.size)));
  for (std::size_t k = 0; k < paths_.size(); ++k) {
    paths_[k][2] += shifts[k].linear * (3 / (time * time));
    paths_[k][3] -= shifts[k].linear * (2 / (time * time * time));
    angles_[k][2] += shifts[k].angular * (3 / (time * time));
    angles_[k][3] -= shifts[k].angular * (2 / (time * time * time));
  }
}

/// Drops the digits of the higher terms that cannot show within `time`, so that they compress.
void IslandSeries::round_terms(double time) {
  const double tolerance = follows_gravity() ? kAttractedTolerance : kEpsilon;
  for (std::size_t k = 0; k < paths_.size(); ++k) {
    const Member& member = island_->members[k];
    double quantum = tolerance / 16 * bodies_->contact_size(member.slot) / (time * time);
    // A short arc must still show its forces.
    quantum = std::min(quantum, tolerance * 1024 * member.load.size);
    for (std::size_t power = 3; power <= degree_; ++power) {
      quantum /= time;
      paths_[k][power] = rounded_term(paths_[k][power], quantum);
      if (member.lever > 0)
        angles_[k][power] = rounded_term({angles_[k][power], 0}, quantum / member.lever).x;
    }
  }
}

bool IslandSeries::expand(const Island& island, const DirectSolver& solver, bool is_abrupt) {
  island_ = &island;
  solver_ = &solver;
  if (!mode_.factor(island.problem, solver.weighting(), solver.rows())) return false;
  start();
  add_order(0);
  clear_rounding();
  degree_ = 2;
  duration_ = kInfinity;
  if (is_balanced_ && !follows_gravity()) {
    for (std::size_t k = 0; k < paths_.size(); ++k) {
      paths_[k][2] = {};
      angles_[k][2] = 0;
    }
    return true;
  }
  is_steady_ = is_steady();
  if (!is_steady_ || bodies_->world().drag > 0) degree_ = kIslandDegree;
  for (std::size_t order = 1; order + 2 <= degree_; ++order) add_order(order);

  const EpochFrame& frame = bodies_->frame();
  duration_ = reach(is_abrupt);
  const double natural = std::min({duration_, frame.horizon - bodies_->now(), frame.grid.span});
  limit_ = natural;
  watch_forces();
  for (std::size_t joint = 0; joint < island.problem.joints.size(); ++joint) {
    watch_velocities(joint);
    if (joint >= island.contacts.size()) continue;
    watch_gap(joint);
    watch_feature(joint);
  }
  for (std::uint32_t member = 0; member < paths_.size(); ++member) watch_coasting(member);
  const double lasts = std::max(limit_, frame.grid.tick());
  if (degree_ > 2) round_terms(lasts);
  close_gaps(natural);
  return true;
}

std::uint64_t IslandSeries::work() const {
  const std::size_t rows = amounts_.size();
  return (degree_ * (4 * rows + rows * paths_.size()) + rows * rows * paths_.size()) / 16 +
         (follows_gravity() ? 2 * gravity_.pairs() : 0);
}

}  // namespace carom
