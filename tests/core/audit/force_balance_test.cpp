#include "core/audit/force_balance.hpp"

#include <cmath>

#include <gtest/gtest.h>

#include "core/numbers/random.hpp"

namespace carom {
namespace {

/// Loads that random forces within their bounds give. No force can lower the sum of all rows, so
/// with `excess` taken from each row of a sum that is at its least, none can give them.
ForceBalance random_problem(std::uint64_t seed, std::uint32_t rows, double excess) {
  Random random(seed);
  ForceBalance balance(rows);
  for (std::uint32_t count = 0; count < 3 * rows; ++count) {
    const bool is_used = count % 2 == 0;
    ForceBalance::Force force{.most = count % 3 == 0 ? 1 : kInfinity};
    const auto first = static_cast<std::uint32_t>(random.bits() % (rows - 2));
    const Vec2 values = random.normal_pair();
    force.add(first, values.x);
    force.add(first + 1, values.y);
    force.add(first + 2, (is_used ? 0 : 1) - values.x - values.y);
    balance.add_force(force);
    if (count % 5 == 0) balance.add_force(force);
    const double size = is_used ? std::min(1.0, random.uniform(0, 2)) : 0;
    for (std::size_t k = 0; k < force.count; ++k) {
      balance.add_load(force.rows[k], size * force.values[k]);
    }
  }
  for (std::uint32_t row = 0; row < rows; ++row) balance.add_load(row, -excess);
  return balance;
}

double length_of(const std::vector<double>& residual) {
  double squares = 0;
  for (const double value : residual) squares += value * value;
  return std::sqrt(squares);
}

TEST(ForceBalance, FindsForcesThatExistAndOtherwiseTheLeastResidual) {
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    const ForceBalance::Verdict met = random_problem(seed, 36, 0).solve(1e-9);
    EXPECT_FALSE(met.fails) << seed;
    EXPECT_LE(length_of(met.residual), 1e-9) << seed;
    const ForceBalance::Verdict missed = random_problem(seed, 36, 1e-4).solve(1e-9);
    EXPECT_TRUE(missed.fails) << seed;
    EXPECT_NEAR(length_of(missed.residual), 6e-4, 1e-9) << seed;
  }
}

TEST(ForceBalance, GradientsDecideALargeProblem) {
  const ForceBalance::Verdict met = random_problem(1, 900, 0).solve(0.1);
  EXPECT_FALSE(met.fails);
  EXPECT_LE(length_of(met.residual), 0.1);
  EXPECT_TRUE(random_problem(1, 900, 1).solve(0.1).fails);
}

}  // namespace
}  // namespace carom
