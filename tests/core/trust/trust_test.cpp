#include "core/trust/trust.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "core/scene/generate.hpp"
#include "tests/core/trust/solvers.hpp"

namespace carom {
namespace {

/// The digits in which an answer is right, by the measure of `TrustedAnswer::digits`.
double true_digits(const Scene& scene, const TrustedAnswer& answer, const BodyState& truth) {
  const Deviation error = deviation(scene.world, *answer.state, truth);
  return -std::log10(
      std::max(error.position / std::max(max_norm(truth.position), typical_length(scene)),
               error.velocity / std::max(max_norm(truth.velocity), answer.typical_speed / 10)));
}

TEST(Trust, ClaimsAtMostOneDigitTooManyInAGasAndFindsItsHorizon) {
  for (const std::uint64_t seed : {1, 2, 3}) {
    Scene gas = generate_gas({.count = 16, .seed = seed});
    for (int time = 1; time <= 60; ++time) gas.queries.push_back({1.0 * time, time % 16});
    const TrustReport report = assess_trust(gas);
    ASSERT_TRUE(report.horizon);

    PlainGas<long double> reference(gas);
    for (std::size_t k = 0; k < gas.queries.size(); ++k) {
      const auto [time, body] = gas.queries[k];
      const TrustedAnswer& answer = report.answers[k];
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", t=" << time);
      EXPECT_TRUE(answer.digits == 0 || time < 1.5 * *report.horizon);
      if (answer.digits == 0) continue;
      EXPECT_LE(answer.digits, true_digits(gas, answer, reference.state_at(time, body)) + 1);
    }
    EXPECT_GE(report.answers.front().digits, 12);
  }
}

TEST(Trust, SeesTheErrorOfALooseToleranceOnACircularOrbit) {
  Scene binary{.world = {.size = {2, 2}, .boundary = Boundary::open, .gravity_constant = 1},
               .bodies = {{.position = {1, 0}, .velocity = {0, 0.5}},
                          {.position = {-1, 0}, .velocity = {0, -0.5}}},
               .queries = {{1000, 0}}};
  const Vec2 outward{std::cos(500.0), std::sin(500.0)};
  for (const std::optional<double> tolerance : {std::optional<double>{}, {1e-10}, {1e-6}}) {
    binary.world.tolerance = tolerance;
    const TrustReport report = assess_trust(binary);
    const TrustedAnswer& answer = report.answers[0];
    const double digits = true_digits(binary, answer, {outward, perpendicular(outward) / 2});
    EXPECT_LE(answer.digits, digits + 1);
    EXPECT_GE(answer.digits, std::min(digits - 3, 10.0));
    EXPECT_FALSE(report.horizon);
    EXPECT_LE(answer.lost_to_chaos(), 5);  // An orbit only drifts.
  }
}

TEST(Trust, ClaimsNoMoreThanSurvivesAnInelasticCollapse) {
  Scene row{.world = {.size = {100, 100}}, .queries = {{9, 1}}};
  for (const double x : {10, 13, 17}) {
    row.bodies.push_back({.position = {x, 50}, .radius = 1, .restitution = 0.05});
  }
  row.bodies[0].velocity = {1, 0};
  const TrustedAnswer answer = assess_trust(row).answers[0];
  // The three go on together, with the middle one at their centre of mass.
  EXPECT_LE(answer.digits, true_digits(row, answer, {{49.0 / 3, 50}, {1.0 / 3, 0}}) + 1);
  EXPECT_GE(answer.digits, 5);
}

TEST(Trust, DiscsOnALineKeepTheirDigits) {
  const Scene line{.world = {.size = {20, 20}},
                   .bodies = {{.position = {3, 7.3}, .velocity = {2.1, 0}, .radius = 1},
                              {.position = {9, 7.3}, .radius = 1, .mass = 3}},
                   .queries = {{500, 0}}};
  EXPECT_GE(assess_trust(line).answers[0].digits, 9);
}

TEST(Trust, AQueryWithoutAnAnswerLeavesTheOthers) {
  const Scene scene{.world = {.size = {9, 9}},
                    .bodies = {{.position = {3, 5}, .velocity = {1, 0}, .radius = 1}},
                    .queries = {{4, 1}, {4, 0}, {-1, 0}, {0, 0}}};
  const std::vector<TrustedAnswer> answers = assess_trust(scene).answers;
  EXPECT_FALSE(answers[0].exists || answers[2].exists);
  EXPECT_TRUE(answers[1].state == (BodyState{{7, 5}, {1, 0}}));
  EXPECT_TRUE(answers[3].state == (BodyState{{3, 5}, {1, 0}}));
}

TEST(Trust, TellsTheToleranceFromChaosAndNamesOneThatWinsTheDigitsBack) {
  Scene gas = generate_gas({.count = 20, .seed = 4});
  gas.world.gravity_constant = 1e-3;
  gas.queries = {{1, 3}, {3, 7}, {200, 0}};
  const TrustReport best = assess_trust(gas);
  EXPECT_FALSE(best.better_tolerance);
  EXPECT_EQ(best.answers[1].lost_to_tolerance, 0);

  gas.world.tolerance = 1e-7;
  const TrustReport loose = assess_trust(gas);
  ASSERT_TRUE(loose.better_tolerance && loose.horizon && loose.chaos_horizon);
  EXPECT_LT(*loose.horizon, *loose.chaos_horizon);
  EXPECT_EQ(loose.answers[2].lost_to_chaos(), TrustedAnswer::kAllDigits);

  gas.world.tolerance = loose.better_tolerance;
  const TrustReport mended = assess_trust(gas);
  for (const int k : {0, 1}) {
    EXPECT_GE(loose.answers[k].lost_to_tolerance, 3);
    EXPECT_NEAR(mended.answers[k].digits,
                loose.answers[k].digits + loose.answers[k].lost_to_tolerance, 1);
  }
}

}  // namespace
}  // namespace carom
