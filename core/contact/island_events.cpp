// When the paths of an `IslandSeries` end. Each cause is a polynomial that must stay above zero.

#include <algorithm>
#include <cmath>

#include "core/contact/island_series.hpp"
#include "core/geometry/curve.hpp"

namespace carom {
namespace {

/// A force may pass its bound by this share of the load before its contact changes. The next
/// solution then finds the change beyond doubt, and what it costs is of the second order.
constexpr double kForceMargin = 1e-9;

}  // namespace

void IslandSeries::watch(std::span<const double> height) {
  const double time = first_fall(height, limit_);
  if (time == kInfinity) return;
  duration_ = limit_ = time;
}

void IslandSeries::watch_forces() {
  if (degree_ == 2) return;
  const ContactProblem& problem = island_->problem;
  const std::span<const ForceRow> rows = solver_->rows();
  const std::size_t size = degree_ - 1;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Joint& joint = problem.joints[rows[k].joint];
    Series<double> height = amounts_[k];
    if (joint.kind == JointKind::contact) {
      const Member& first = island_->members[joint.first];
      const double mobility = first.mobility.linear +
                              (joint.second == kGround ? 0 : problem.bodies[joint.second].linear);
      height[0] += kForceMargin * (solver_->solution().forces[rows[k].joint][kNormal] +
                                   first.load.size / mobility);
    } else {  // The squares of a motor's or a brake's parts add up to no more than that of its
              // limit.
      const Axes& bound = solver_->bound_force(rows[k].joint);
      height = {joint.limit * joint.limit * (1 + kForceMargin) - dot(bound, bound)};
      for (std::size_t other = 0; other < rows.size(); ++other) {
        for (std::size_t i = 0; i < size && rows[other].joint == rows[k].joint; ++i) {
          for (std::size_t j = 0; i + j < size; ++j)
            height[i + j] -= amounts_[other][i] * amounts_[other][j];
        }
      }
    }
    watch(std::span(height).first(size));
  }
}

// A slip ends when it comes to 0. What sticks may do so only because other contacts hold it, so it
// is watched too.
void IslandSeries::watch_velocities(std::size_t index) {
  const Joint& joint = island_->problem.joints[index];
  const Axes& velocity = island_->details[index].velocity;
  const double stopped = island_->details[index].stopped;
  if (joint.kind == JointKind::contact &&
      (!(solver_->solution().forces[index][kNormal] > 0) || joint.friction + joint.rolling == 0)) {
    return;
  }
  Series<Axes> rates{};
  for (std::size_t order = 1; order < degree_; ++order) rates[order] = rate_term(index, order);
  for (const std::size_t axis : {kNormal, kSlip, kRoll}) {
    const bool is_held = joint.kind == JointKind::contact
                             ? axis != kNormal && joint.coefficient(axis) > 0
                         : joint.kind == JointKind::motor ? axis == kNormal
                                                          : axis != kRoll;
    const int sense = solver_->sense(index)[axis];
    if (!is_held || (sense == 0 && degree_ == 2)) continue;
    const double margin =
        stopped / 2 / (axis == kRoll ? std::max(joint.levers[0], joint.levers[1]) : 1);
    for (const int sign : {-1, 1}) {
      if (sign == -sense) continue;
      Series<double> height{joint.sense[axis] != 0 ? sign * velocity[axis] : margin};
      for (std::size_t order = 1; order < degree_; ++order)
        height[order] = sign * rates[order][axis];
      watch(std::span(height).first(degree_));
    }
  }
}

// The search for collisions leaves out the contacts of an island, since it would crawl along them.
void IslandSeries::watch_gap(std::size_t index) {
  if (solver_->solution().forces[index][kNormal] > 0) return;
  const Joint& joint = island_->problem.joints[index];
  const Contact& contact = island_->contacts[index];
  const bool is_round = contact.separation.round;
  std::array<double, 2 * kIslandDegree + 1> gap{std::max(contact.separation.gap, 0.0) +
                                                contact.slop * (is_round ? 6 : 0.5)};
  for (std::size_t i = 1; i <= degree_; ++i) {
    gap[i] += dot(joint.normal, relative_term(joint, i));
    for (std::size_t j = 1; j <= degree_ && is_round; ++j) {
      gap[i + j] += dot(relative_term(joint, i), relative_term(joint, j)) / (2 * radii_[index]);
    }
  }
  watch(std::span(gap).first((is_round ? 2 * degree_ : degree_) + 1));
}

/// The end of the face or corner that a contact is on.
void IslandSeries::watch_feature(std::size_t index) {
  const Contact& contact = island_->contacts[index];
  if (contact.other.is_wall() ||
      (bodies_->is_solid_disc(contact.body) && bodies_->is_solid_disc(contact.other.body())))
    return;
  const Obstacle obstacle = obstacle_of(*bodies_, contact.body, contact.other);
  const Joint& joint = island_->problem.joints[index];
  const int feature = contact.separation.feature;
  for (const bool ahead : {false, true}) {
    // The line across the end of a face is also that of the corner beyond it.
    const int face = contact.separation.round && !ahead ? feature - 1 : feature;
    const int corner = !contact.separation.round && ahead ? feature + 1 : feature;
    const Vec2 inward = perpendicular(obstacle.normal(face)) * (ahead ? -1 : 1);
    Series<double> room{
        std::max(dot(inward, contact.point - obstacle.corner(corner)), 4 * contact.slop)};
    for (std::size_t power = 1; power <= degree_; ++power)
      room[power] = dot(inward, relative_term(joint, power));
    watch(std::span(room).first(degree_ + 1));
  }
}

void IslandSeries::watch_coasting(std::uint32_t member) {
  if (!island_->coasts[member]) return;
  const Vec2 heading = paths_[member][1] * slownesses_[member][0];
  Series<double> speed{};
  for (std::size_t order = 0; order < degree_; ++order)
    speed[order] = dot(heading, velocity_term(member, order).linear);
  watch(std::span(speed).first(degree_));
}

}  // namespace carom
