// The impulses of one step of one pile: how `Piles` poses their problem, and which solver it asks.

#include <algorithm>
#include <cmath>

#include "core/contact/piles.hpp"
#include "core/scene/contact_bounds.hpp"

namespace carom {
namespace {

/// An overlap of this share of the size is let be, so that a pile can come to rest. Each step takes
/// `kRelief` of the rest out, at no more than that share of the slow speed.
constexpr double kRestingOverlap = 0.01;
constexpr double kRelief = 0.25;

/// The sweeps aim at this share of the speeds of the contacts.
constexpr double kSpeedShare = 0.02;
constexpr double kSweeps = 16;

/// Where sweeps fail, as for a heavy body on light ones, up to this many bodies are solved
/// directly.
constexpr std::size_t kMostRescued = 96;

}  // namespace

/// Sets the velocities that the members would have at the step's end, were there no contacts.
void Piles::kick() {
  velocities_.clear();
  kick_times_.clear();
  problem_.bodies.clear();
  for (const Member& member : graph_.members()) {
    const double lead =
        motion_of(member.slot) == Motion::stepped ? record_of(member.slot).lead : bodies_->now();
    const double time = std::max(due_ - lead, 0.0);
    const Vec2 acceleration = member.load.pull - member.velocity.linear * bodies_->world().drag;
    velocities_.push_back(member.velocity + Twist{acceleration * time});
    kick_times_.push_back(time);
    problem_.bodies.push_back(member.mobility);
  }
}

void Piles::pose(Relief relief) {
  const double duration = std::max(due_ - bodies_->now(), bodies_->frame().grid.tick());
  problem_.joints.clear();
  for (const Touch& touch : graph_.touches()) {
    Joint& joint = problem_.joints.emplace_back(graph_.joint_of(touch));
    const Contact& contact = touch.contact;
    joint.rate = joint.rate_of(velocities_[touch.first], touch.second == kGround
                                                             ? Twist{touch.ground_velocity}
                                                             : velocities_[touch.second]);
    const double gap = contact.separation.gap;
    const double excess = relief == Relief::whole ? -gap - contact.slop
                          : relief == Relief::gentle
                              ? kRelief * (-gap - kRestingOverlap * contact.size)
                              : 0;
    joint.rate[kNormal] += std::max(gap, 0.0) / duration -
                           std::clamp(excess / length_, 0.0, kRelief * slow_speed(contact));
  }
  for (std::uint32_t place = 0; place < velocities_.size(); ++place) {
    const Member& member = graph_.members()[place];
    const auto add = [&](JointKind kind, double acceleration, double speed) {
      const Vec2 velocity = velocities_[place].linear;
      problem_.joints.push_back(
          {.kind = kind,
           .first = place,
           .normal = {1, 0},
           .limit = acceleration * kick_times_[place] / member.mobility.linear,
           .rate = {velocity.x - speed, velocity.y, 0}});
    };
    if (bodies_->world().deceleration > 0) add(JointKind::brake, bodies_->world().deceleration, 0);
    if (member.heading == 0) continue;
    std::vector<Vec2> normals;
    for (const Touch& touch : graph_.touches()) {
      if (touch.first == place) normals.push_back(touch.contact.separation.normal);
      if (touch.second == place) normals.push_back(-touch.contact.separation.normal);
    }
    const Motor motor = loads_->motors().motor(member.slot, normals);
    add(JointKind::motor, motor.acceleration, motor.speed);
  }
}

/// Starts the solution from the forces of the last step.
void Piles::guess() {
  solution_.forces.assign(problem_.joints.size(), {});
  for (std::size_t k = 0; k < graph_.touches().size(); ++k) {
    const Touch& touch = graph_.touches()[k];
    const LastForce* last = last_force(touch.contact);
    if (last == nullptr) continue;
    const double time =
        graph_.is_kicked() ? (bodies_->now() == 0 ? length_ : 0) : kick_times_[touch.first];
    solution_.forces[k] = scaled(last->force, std::min(time, length_));
    if (problem_.joints[k].rolling == 0) solution_.forces[k][kRoll] = 0;
  }
}

bool Piles::solve_directly(Relief relief) {
  pose(relief);
  const std::size_t count = problem_.joints.size();
  step_.work += 16 + count * count * velocities_.size() / 4;
  if (direct_.solve(problem_) == DirectSolver::Outcome::failed) return false;
  // In a wedge, the way out of a shallow overlap may be far longer than the overlap is deep.
  double most = 0;
  for (std::size_t k = 0; k < velocities_.size(); ++k)
    most = std::max(most, graph_.members()[k].speed_at(velocities_[k]));
  for (const Touch& touch : graph_.touches())
    most = std::max({most, slow_speed(touch.contact), max_norm(touch.ground_velocity)});
  for (std::size_t k = 0; k < count; ++k) {
    if (direct_.is_jammed(k)) return false;
  }
  if (std::ranges::any_of(direct_.solution().changes,
                          [&](Twist change) { return !(max_norm(change.linear) <= 16 * most); }))
    return false;
  solution_ = direct_.solution();
  return true;
}

void Piles::solve() {
  const std::size_t size = graph_.members().size();
  if (size <= Strain::kFew && solve_directly()) return;
  pose(Relief::gentle);
  guess();
  Scales own;
  for (const Member& member : graph_.members()) {
    own.size = std::min(own.size, bodies_->contact_size(member.slot));
    own.load = std::max(own.load, member.load.size);
  }
  for (const Touch& touch : graph_.touches()) {
    own.squared_speeds += length_squared(graph_.relative_velocity(touch));
    ++own.contacts;
  }
  const double slow = kPileSlowTravel * own.size / length_;
  const double speed = std::sqrt(own.squared_speeds / std::max(own.contacts, 1.0));
  // A load must cross the pile to the ground, or to its other side.
  const auto count = static_cast<double>(size);
  const auto grounded =
      static_cast<double>(std::ranges::count(graph_.touches(), kGround, &Touch::second));
  const int sweeps = static_cast<int>(kSweeps + std::min(std::sqrt(count) / 2, count / grounded));
  const PileSolver::Effort effort{
      .tolerance = std::min(std::max(kPileImbalance / 16 * own.load * length_, kSpeedShare * speed),
                            slow / 16),
      .sweeps = sweeps,
      .needed = slow / 4,
      .most_sweeps = sweeps << (2 + haste_)};
  const PileSolver::Result result = solver_.solve(problem_, effort, solution_);
  step_.work += static_cast<std::uint64_t>(result.sweeps) * problem_.joints.size() / 16;
  const bool fails = result.error > effort.needed || haste_ > 1;
  if (fails && size > Strain::kFew && size <= kMostRescued && !solve_directly())
    pose(Relief::gentle);
}

}  // namespace carom
