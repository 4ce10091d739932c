#include "core/contact/direct_solver.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

constexpr int kMostIterations = 24;
constexpr int kMostTurnsOfBrakes = 16;
constexpr std::array kFrictionAxes{kSlip, kRoll};

bool has_friction(const Joint& joint) {
  return joint.kind == JointKind::contact && (joint.friction > 0 || joint.rolling > 0);
}

Axes along(std::size_t axis) {
  Axes unit{};
  unit[axis] = 1;
  return unit;
}

/// How fast the cone of a contact would part it at these rates.
double parting(const Joint& joint, const Axes& rate) {
  double total = 0;
  for (const std::size_t axis : kFrictionAxes) {
    const int sense = joint.sense[axis];
    total += joint.coefficient(axis) * (sense != 0 ? sense * rate[axis] : std::abs(rate[axis]));
  }
  return total;
}

}  // namespace

DirectSolver::Outcome DirectSolver::solve(ContactProblem& problem) {
  weighting_.reset(problem.bodies);
  for (int turns = 0; turns < kMostTurnsOfBrakes; ++turns) {
    const Outcome outcome = solve_in_frame(problem);
    if (outcome == Outcome::failed || !turn_brakes(problem)) return outcome;
  }
  return Outcome::failed;
}

// A brake's disc of forces is taken as the square around it, which is right once a side of the
// square faces the load.
bool DirectSolver::turn_brakes(ContactProblem& problem) const {
  bool turned = false;
  for (std::size_t index = 0; index < problem.joints.size(); ++index) {
    Joint& joint = problem.joints[index];
    if (joint.kind != JointKind::brake) continue;
    const Vec2 force = joint.on_first(solution_.forces[index]).linear;
    if (length(force) <= joint.limit * (1 + 64 * kEpsilon)) continue;
    const Vec2 free = joint.on_first(joint.rate).linear;
    // Where contacts guide the body off the normal, the brake must oppose that motion.
    Vec2 load = joint.on_first(states_[index].rate).linear;
    if (states_[index].sense[kSlip] == 0) load -= force * problem.bodies[joint.first].linear;
    joint.normal = load / length(load);
    joint.rate = {dot(joint.normal, free), cross(joint.normal, free), 0};
    turned = true;
  }
  return turned;
}

DirectSolver::Outcome DirectSolver::solve_in_frame(const ContactProblem& problem) {
  states_.assign(problem.joints.size(), {});
  lay_edges(problem, false);
  if (!solve_convex(problem)) return Outcome::failed;
  if (std::ranges::none_of(problem.joints, has_friction)) return Outcome::solved;

  allow_present_slip(problem);
  lay_edges(problem, true);
  for (int iteration = 1; iteration <= kMostIterations && solve_convex(problem); ++iteration) {
    if (obeys_coulomb(problem)) return Outcome::solved;
    // A plain step now and then breaks a cycle of modes.
    if (iteration % 3 == 0 || !allow_slip_of_mode(problem)) allow_present_slip(problem);
  }
  states_.assign(problem.joints.size(), {});
  lay_edges(problem, true);
  return solve_convex(problem) ? Outcome::relaxed : Outcome::failed;
}

void DirectSolver::add_edge(const ContactProblem& problem, std::uint32_t joint, Axes force,
                            double low, double high) {
  SparseVector unit;
  const double length = weighting_.direction_of(problem.joints[joint], force, unit);
  if (!(length > 0)) return;
  edges_.push_back({joint, force, length});
  active_.add({.vector = unit, .low = low * length, .high = high * length});
}

void DirectSolver::lay_edges(const ContactProblem& problem, bool with_friction) {
  active_.reset(weighting_.dimension());
  edges_.clear();
  for (std::uint32_t index = 0; index < problem.joints.size(); ++index) {
    const Joint& joint = problem.joints[index];
    const auto add_both_ways = [&](std::size_t axis, double most) {
      if (most > 0) add_edge(problem, index, along(axis), -most, most);
    };
    // Whether the cone has edges that lean this way along an axis.
    const auto leans = [&](std::size_t axis, int sign) {
      if (!with_friction || joint.coefficient(axis) == 0) return sign == 0;
      return sign != 0 && sign != joint.sense[axis];
    };
    switch (joint.kind) {
      case JointKind::contact:
        for (const int slip : {-1, 0, 1}) {
          for (const int roll : {-1, 0, 1}) {
            if (!leans(kSlip, slip) || !leans(kRoll, roll)) continue;
            add_edge(problem, index, {1, slip * joint.friction, roll * joint.rolling}, 0,
                     kInfinity);
          }
        }
        break;
      case JointKind::weld:
        for (const std::size_t axis : {kNormal, kSlip, kRoll}) {
          if (joint.sense[axis] == 0) add_both_ways(axis, kInfinity);
        }
        break;
      case JointKind::grip:
        for (const std::size_t axis : kFrictionAxes) {
          add_both_ways(axis, joint.coefficient(axis) * joint.limit);
        }
        break;
      case JointKind::motor:
        if (const double force = -joint.sense[kNormal] * joint.limit; force != 0) {
          add_edge(problem, index, along(kNormal), force, force);
        } else {
          add_both_ways(kNormal, joint.limit);
        }
        break;
      case JointKind::brake:
        add_both_ways(kNormal, joint.limit);
        add_both_ways(kSlip, joint.limit);
        break;
    }
  }
}

/// With the present allowances. Sets the solution, the states and the rows.
bool DirectSolver::solve_convex(const ContactProblem& problem) {
  for (std::size_t k = 0; k < edges_.size(); ++k) {
    const auto& [joint, force, length] = edges_[k];
    active_.set_rate(k,
                     (dot(force, problem.joints[joint].rate) + states_[joint].allowance) / length);
  }
  if (!active_.solve()) return false;
  weighting_.to_motions(active_.sum(), solution_.changes);

  const double noise = 16 * active_.noise();
  for (std::size_t index = 0; index < states_.size(); ++index) {
    const Joint& joint = problem.joints[index];
    State& state = states_[index];
    const double mobility = problem.bodies[joint.first].linear +
                            (joint.second == kGround ? 0 : problem.bodies[joint.second].linear);
    state = {.allowance = state.allowance,
             .rate = sum(joint.rate, joint.rate_of(solution_.changes)),
             .sense = joint.sense,
             .noise = noise * std::sqrt(mobility) + 64 * kEpsilon * std::abs(joint.rate[kSlip])};
    const double lever = std::max(joint.levers[0], joint.levers[1]);
    for (const std::size_t axis : {kNormal, kSlip, kRoll}) {
      const double rate = state.rate[axis] * (axis == kRoll ? lever : 1);
      if (state.sense[axis] == 0 && std::abs(rate) > state.noise)
        state.sense[axis] = rate > 0 ? 1 : -1;
    }
  }

  solution_.forces.assign(states_.size(), {});
  rows_.clear();
  for (std::size_t k = 0; k < edges_.size(); ++k) {
    const auto& [joint, force, length] = edges_[k];
    const ActiveSet::Variable& variable = active_.variables()[k];
    State& state = states_[joint];
    const Axes part = scaled(force, variable.amount / length);
    solution_.forces[joint] = sum(solution_.forces[joint], part);
    state.is_jammed |= variable.is_jammed;
    if (!variable.is_free) {
      state.bound = sum(state.bound, part);
      continue;
    }
    ForceRow& row = rows_.emplace_back(joint, force, force);
    if (problem.joints[joint].kind != JointKind::contact) continue;
    for (const std::size_t axis : kFrictionAxes) {
      if (state.sense[axis] != 0) row.holds[axis] = 0;
    }
  }
  return true;
}

bool DirectSolver::obeys_coulomb(const ContactProblem& problem) const {
  for (std::size_t index = 0; index < states_.size(); ++index) {
    const Joint& joint = problem.joints[index];
    const State& state = states_[index];
    if (joint.kind != JointKind::contact) continue;
    const double noise = state.noise * (1 + joint.friction);
    const double opening = state.rate[kNormal];
    const bool is_true = std::abs(state.allowance - parting(joint, state.rate)) <= noise;
    const bool pushes = solution_.forces[index][kNormal] > 0;
    if (!is_true && (opening < -noise || (pushes && opening > noise))) return false;
  }
  return true;
}

void DirectSolver::allow_present_slip(const ContactProblem& problem) {
  for (std::size_t index = 0; index < states_.size(); ++index) {
    const Joint& joint = problem.joints[index];
    if (has_friction(joint)) states_[index].allowance = parting(joint, states_[index].rate);
  }
}

/// Sets the allowances to those that are right if every contact goes on pushing, sticking or
/// slipping as it does now.
bool DirectSolver::allow_slip_of_mode(const ContactProblem& problem) {
  if (!mode_.factor(problem, weighting_, rows_)) return false;
  motions_.assign(problem.bodies.size(), {});
  for (std::size_t index = 0; index < states_.size(); ++index) {
    problem.apply(problem.joints[index], states_[index].bound, motions_);
  }
  wanted_.clear();
  for (const ForceRow& row : rows_)
    wanted_.push_back(-dot(row.holds, problem.joints[row.joint].rate));
  amounts_.resize(rows_.size());
  mode_.solve(wanted_, motions_, amounts_);
  for (std::size_t index = 0; index < states_.size(); ++index) {
    const Joint& joint = problem.joints[index];
    if (!has_friction(joint)) continue;
    Axes rate = sum(joint.rate, joint.rate_of(motions_));
    for (const std::size_t axis : kFrictionAxes) {
      // Friction cannot reverse a slip, so there the contact will stick.
      const bool reverses = joint.sense[axis] == 0 && states_[index].sense[axis] * rate[axis] < 0;
      if (reverses && solution_.forces[index][kNormal] > 0) rate[axis] = 0;
    }
    states_[index].allowance = parting(joint, rate);
  }
  return true;
}

}  // namespace carom
