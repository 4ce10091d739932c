// Both solvers against the conditions that define a solution, and against each other.

#include <cmath>

#include <gtest/gtest.h>

#include "core/contact/direct_solver.hpp"
#include "core/contact/pile_solver.hpp"
#include "core/numbers/random.hpp"

namespace carom {
namespace {

/// Bodies of random velocities, with more contacts than they have ways to move.
ContactProblem random_problem(std::uint64_t seed, double mass_ratio, double friction) {
  constexpr std::uint32_t kBodies = 6;
  Random random(seed);
  ContactProblem problem;
  std::vector<Twist> velocities;
  for (std::uint32_t body = 0; body < kBodies; ++body) {
    const double mobility = random.log_uniform(mass_ratio);
    problem.bodies.push_back({mobility, 2 * mobility});
    velocities.push_back({random.normal_pair(), random.uniform(-1, 1)});
  }
  for (std::uint32_t k = 0; k < 14; ++k) {
    const std::uint32_t first = k % kBodies;
    const auto other = static_cast<std::uint32_t>(random.bits() % kBodies);
    Joint joint{.first = first,
                .second = other == first ? kGround : other,
                .normal = random.direction(),
                .levers = {1, other == first ? 0.0 : 1.0},
                .friction = friction};
    joint.rate = joint.rate_of(velocities);
    problem.joints.push_back(joint);
  }
  return problem;
}

constexpr double kError = 1e-9;

/// No contact closes or pulls, and friction is within its bound.
void expect_within_cones(const ContactProblem& problem, const ContactSolution& solution) {
  for (std::size_t k = 0; k < problem.joints.size(); ++k) {
    const Joint& joint = problem.joints[k];
    const Axes& force = solution.forces[k];
    EXPECT_GE(joint.rate[kNormal] + joint.rate_of(solution.changes)[kNormal], -kError);
    EXPECT_GE(force[kNormal], 0);
    EXPECT_LE(std::abs(force[kSlip]), joint.friction * force[kNormal] * (1 + kError));
  }
}

/// A contact that parts does not push, and friction opposes a slip in full.
void expect_coulomb(const ContactProblem& problem, const ContactSolution& solution) {
  for (std::size_t k = 0; k < problem.joints.size(); ++k) {
    const Joint& joint = problem.joints[k];
    const Axes& force = solution.forces[k];
    const Axes rate = sum(joint.rate, joint.rate_of(solution.changes));
    const double bound = joint.friction * force[kNormal];
    EXPECT_TRUE(force[kNormal] == 0 || rate[kNormal] <= kError);
    if (std::abs(rate[kSlip]) <= kError) continue;
    EXPECT_NEAR(force[kSlip], -std::copysign(bound, rate[kSlip]), kError * bound);
  }
}

TEST(DirectSolver, MeetsRedundantContactsAtAnyRatioOfMasses) {
  DirectSolver solver;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    ContactProblem problem = random_problem(seed, seed % 2 == 0 ? 1e9 : 10, 0);
    ASSERT_EQ(solver.solve(problem), DirectSolver::Outcome::solved);
    expect_within_cones(problem, solver.solution());
    expect_coulomb(problem, solver.solution());
  }
}

TEST(DirectSolver, MeetsCoulombsLawOrSaysThatItHasRelaxedIt) {
  DirectSolver solver;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    ContactProblem problem = random_problem(seed, 10, 0.2);
    const DirectSolver::Outcome outcome = solver.solve(problem);
    ASSERT_NE(outcome, DirectSolver::Outcome::failed);
    expect_within_cones(problem, solver.solution());
    if (outcome == DirectSolver::Outcome::solved) expect_coulomb(problem, solver.solution());
  }
}

// Without friction the motion is unique.
TEST(PileSolver, ComesToTheMotionOfTheDirectSolver) {
  DirectSolver direct;
  PileSolver sweeping;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    ContactProblem problem = random_problem(seed, 10, 0);
    ASSERT_EQ(direct.solve(problem), DirectSolver::Outcome::solved);
    ContactSolution swept{.forces = std::vector<Axes>(problem.joints.size()), .changes = {}};
    sweeping.solve(problem, {.tolerance = 1e-13, .sweeps = 20'000, .most_sweeps = 20'000}, swept);
    for (std::size_t k = 0; k < problem.bodies.size(); ++k) {
      EXPECT_LT(max_norm(swept.changes[k].linear - direct.solution().changes[k].linear), 1e-7)
          << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace carom
