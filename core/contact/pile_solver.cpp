#include "core/contact/pile_solver.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace carom {
namespace {

/// Contacts of one colour share no body. Those that find no colour take the last.
constexpr std::size_t kColours = 32;

double inverse(double number) { return number > 0 ? 1 / number : 0; }

}  // namespace

// By colours, so that no contact has to wait for the result of the one before it.
void PileSolver::arrange(const ContactProblem& problem, const ContactSolution& solution) {
  const auto ground = static_cast<std::uint32_t>(problem.bodies.size());
  const std::size_t count = problem.joints.size();
  std::vector<std::uint32_t> used(ground + 1);
  std::vector<std::uint8_t> colours(count, kColours);
  std::array<std::uint32_t, kColours + 2> starts{};
  for (std::size_t k = 0; k < count; ++k) {
    const Joint& joint = problem.joints[k];
    if (joint.kind == JointKind::contact) {
      const std::uint32_t second = std::min(joint.second, ground);
      colours[k] = static_cast<std::uint8_t>(
          std::min<int>(std::countr_one(used[joint.first] | used[second]), kColours - 1));
      used[joint.first] |= 1U << colours[k];
      if (second != ground) used[second] |= 1U << colours[k];
    }
    ++starts[colours[k] + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  contact_count_ = starts[kColours];
  order_.resize(count);
  for (std::uint32_t k = 0; k < count; ++k) order_[starts[colours[k]]++] = k;

  changes_before_.assign(ground + 1, {});
  constraints_.clear();
  impulses_.clear();
  for (const std::uint32_t k : order_) {
    const Joint& joint = problem.joints[k];
    const Mobility a = problem.bodies[joint.first];
    const Mobility b = joint.second == kGround ? Mobility{} : problem.bodies[joint.second];
    const auto [lever_a, lever_b] = joint.levers;
    const double linear = a.linear + b.linear;
    const Axes inertia{1 / linear,
                       1 / (linear + lever_a * lever_a * a.angular + lever_b * lever_b * b.angular),
                       joint.rolling > 0 ? inverse(a.angular + b.angular) : 0};
    constraints_.push_back({joint.first, std::min(joint.second, ground), joint.normal, joint.levers,
                            joint.rate, inertia, joint.friction, joint.rolling});
    impulses_.push_back(solution.forces[k]);
    problem.apply(joint, solution.forces[k], changes_before_);
  }
  movers_.assign(ground + 1, {});
  for (std::uint32_t k = 0; k < ground; ++k) movers_[k] = {changes_before_[k], problem.bodies[k]};
  impulses_before_ = impulses_;
  impulse_direction_.assign(count, {});
  change_direction_.assign(ground + 1, {});
}

PileSolver::Change PileSolver::sweep(const ContactProblem& problem) {
  Change total;
  const auto note = [&total](double rate, double impulse) {
    total.largest = std::max(total.largest, std::abs(rate));
    total.energy += rate * impulse;
  };
  for (std::size_t k = 0; k < contact_count_; ++k) {
    const Constraint& contact = constraints_[k];
    Axes& impulse = impulses_[k];
    Mover& a = movers_[contact.first];
    Mover& b = movers_[contact.second];
    const Vec2 relative = a.change.linear - b.change.linear;
    const double linear = a.mobility.linear + b.mobility.linear;
    const double push =
        std::max(0.0, impulse[kNormal] - (contact.rate[kNormal] + dot(contact.normal, relative)) *
                                             contact.inertia[kNormal]);
    const double pushed = push - impulse[kNormal];
    impulse[kNormal] = push;

    const double slip = contact.rate[kSlip] + cross(contact.normal, relative) -
                        contact.levers[0] * a.change.angular - contact.levers[1] * b.change.angular;
    const double grip = contact.friction * push;
    const double rub =
        std::max(-grip, std::min(grip, impulse[kSlip] - slip * contact.inertia[kSlip]));
    const double rubbed = rub - impulse[kSlip];
    impulse[kSlip] = rub;

    const Vec2 force = contact.normal * pushed + perpendicular(contact.normal) * rubbed;
    a.change += a.mobility.under({force, -contact.levers[0] * rubbed});
    b.change += b.mobility.under({-force, -contact.levers[1] * rubbed});
    note((std::abs(pushed) + std::abs(rubbed)) * linear, std::abs(pushed) + std::abs(rubbed));
    if (contact.rolling == 0) continue;

    const double roll = contact.rate[kRoll] + a.change.angular - b.change.angular;
    const double most = contact.rolling * push;
    const double torque = std::clamp(impulse[kRoll] - roll * contact.inertia[kRoll], -most, most);
    const double turned = torque - impulse[kRoll];
    impulse[kRoll] = torque;
    a.change.angular += turned * a.mobility.angular;
    b.change.angular -= turned * b.mobility.angular;
    total.energy += turned * turned * (a.mobility.angular + b.mobility.angular);
  }
  for (std::size_t k = contact_count_; k < constraints_.size(); ++k) {
    const Joint& joint = problem.joints[order_[k]];
    Mover& mover = movers_[joint.first];
    const Axes rate = sum(joint.rate, joint.rate_of(mover.change, {}));
    const Vec2 before{impulses_[k][kNormal], impulses_[k][kSlip]};
    Vec2 after = before - Vec2{rate[kNormal], joint.kind == JointKind::brake ? rate[kSlip] : 0} *
                              constraints_[k].inertia[kNormal];
    if (const double size = length(after); size > joint.limit) after = after * (joint.limit / size);
    impulses_[k] = {after.x, after.y, 0};
    const Vec2 added = after - before;
    mover.change += mover.mobility.under(joint.on_first({added.x, added.y, 0}));
    note(max_norm(added) * mover.mobility.linear, max_norm(added));
  }
  return total;
}

/// Goes on by `share` of the direction, which then takes in what the latest sweep did.
void PileSolver::extrapolate(double share) {
  for (std::size_t k = 0; k < impulses_.size(); ++k) {
    for (const std::size_t axis : {kNormal, kSlip, kRoll}) {
      const double further = impulse_direction_[k][axis] * share;
      impulse_direction_[k][axis] = further + (impulses_[k][axis] - impulses_before_[k][axis]);
      impulses_before_[k][axis] = impulses_[k][axis] += further;
    }
  }
  for (std::size_t k = 0; k < movers_.size(); ++k) {
    const Twist further = change_direction_[k] * share;
    change_direction_[k] = further + (movers_[k].change - changes_before_[k]);
    changes_before_[k] = movers_[k].change += further;
  }
}

PileSolver::Result PileSolver::solve(const ContactProblem& problem, const Effort& effort,
                                     ContactSolution& solution) {
  arrange(problem, solution);
  Result result;
  double energy_before = 0;
  for (;;) {  // It ends with a sweep, which leaves every impulse within its bounds.
    const Change change = sweep(problem);
    result = {change.largest, result.sweeps + 1};
    const int allowed = change.largest > effort.needed ? effort.most_sweeps : effort.sweeps;
    if (change.largest <= effort.tolerance || result.sweeps >= allowed) break;
    extrapolate(change.energy < energy_before ? change.energy / energy_before : 0);
    energy_before = change.energy;
  }
  solution.changes.resize(problem.bodies.size());
  for (std::size_t k = 0; k < problem.bodies.size(); ++k) solution.changes[k] = movers_[k].change;
  for (std::size_t k = 0; k < order_.size(); ++k) solution.forces[order_[k]] = impulses_[k];
  return result;
}

}  // namespace carom
