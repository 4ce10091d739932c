#include "core/trust/trust.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "core/scene/generate.hpp"
#include "core/trust/grade.hpp"

namespace carom {
namespace {

/// The plainest simulator of equal discs in a box, with three digits more than a double has.
class ExtendedGas {
 public:
  explicit ExtendedGas(const Scene& scene) : side_(scene.world.size.x) {
    for (const Body& body : scene.bodies) {
      discs_.push_back({{body.position.x, body.position.y}, {body.velocity.x, body.velocity.y}});
    }
  }

  BodyState state_at(double time, std::size_t body) {
    while (now_ < time) step(time);
    const auto rounded = [](Pair pair) {
      return Vec2{static_cast<double>(pair[0]), static_cast<double>(pair[1])};
    };
    return {rounded(discs_[body].at), rounded(discs_[body].velocity)};
  }

 private:
  using Real = long double;
  using Pair = std::array<Real, 2>;
  struct Disc {
    Pair at, velocity;
  };

  static Pair minus(Pair a, Pair b) { return {a[0] - b[0], a[1] - b[1]}; }
  static Real times(Pair a, Pair b) { return a[0] * b[0] + a[1] * b[1]; }

  void step(Real until) {
    Real wait = until - now_;
    Real* reflected = nullptr;
    std::array<Disc*, 2> pair{};
    for (Disc& a : discs_) {
      for (const int axis : {0, 1}) {
        const Real t =
            ((a.velocity[axis] > 0 ? side_ - 0.5L : 0.5L) - a.at[axis]) / a.velocity[axis];
        if (t < wait) wait = t, reflected = &a.velocity[axis], pair = {};
      }
      for (Disc* b = discs_.data(); b != &a; ++b) {
        const Pair r = minus(a.at, b->at);
        const Pair v = minus(a.velocity, b->velocity);
        const Real square = times(r, v) * times(r, v) - times(v, v) * (times(r, r) - 1);
        if (times(r, v) >= 0 || square < 0) continue;
        const Real t = (times(r, r) - 1) / (std::sqrt(square) - times(r, v));
        if (t < wait) wait = t, reflected = nullptr, pair = {&a, b};
      }
    }
    for (Disc& disc : discs_) {
      for (const int axis : {0, 1}) disc.at[axis] += disc.velocity[axis] * wait;
    }
    now_ = reflected || pair[0] ? now_ + wait : until;
    if (reflected) *reflected = -*reflected;
    if (!pair[0]) return;
    const Pair r = minus(pair[0]->at, pair[1]->at);
    const Real push = times(r, minus(pair[0]->velocity, pair[1]->velocity)) / times(r, r);
    for (const int axis : {0, 1}) {
      pair[0]->velocity[axis] -= push * r[axis];
      pair[1]->velocity[axis] += push * r[axis];
    }
  }

  Real side_;
  Real now_ = 0;
  std::vector<Disc> discs_;
};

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

    ExtendedGas reference(gas);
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

TEST(Grade, WeighsTheErrorAgainstWhatIsKnown) {
  const World world{.size = {100, 100}};
  const auto verdict = [&](double uncertainty, int digits, double error) {
    const TrustedAnswer ours{.exists = true,
                             .state = BodyState{{50, 50}, {1, 0}},
                             .error = {100 * uncertainty, 0},
                             .typical_speed = 2,
                             .digits = digits};
    return grade_answer(world, ours, {{50, 50}, {1, 2 * error}}, 1e-6).verdict;
  };
  EXPECT_EQ(verdict(1e-15, 14, 0.9e-6), Verdict::right);
  EXPECT_EQ(verdict(1e-15, 14, 1.1e-6), Verdict::wrong);
  EXPECT_EQ(verdict(1e-5, 4, 0), Verdict::ungradable);
  EXPECT_EQ(verdict(1e-5, 4, 1e-4), Verdict::ungradable);
  EXPECT_EQ(verdict(1e-5, 4, 1e-2), Verdict::wrong);
  EXPECT_EQ(verdict(0.3, 0, 50), Verdict::ungradable);
  EXPECT_EQ(verdict(0.3, 0, std::nan("")), Verdict::wrong);
}

TEST(Grade, MeasuresAcrossTheSeamOfAWrappedWorld) {
  const World torus{.size = {10, 10}, .boundary = Boundary::wrap};
  const TrustedAnswer ours{
      .exists = true, .state = BodyState{{0, 5}, {}}, .error = {}, .digits = 15};
  EXPECT_EQ(grade_answer(torus, ours, {{10 - 1e-9, 5}, {}}, 1e-6).verdict, Verdict::right);
}

}  // namespace
}  // namespace carom
