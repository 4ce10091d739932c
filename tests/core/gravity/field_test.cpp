#include "core/gravity/field.hpp"

#include <cmath>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "core/base/parallel.hpp"
#include "core/gravity/multipole.hpp"
#include "core/numbers/compensated.hpp"
#include "core/numbers/random.hpp"
#include "tests/core/every_target.hpp"

namespace carom {
namespace {

struct Crowd {
  [[nodiscard]] Sources sources() const { return {positions, strengths, softening}; }

  std::vector<Vec2> positions;
  std::vector<double> strengths;
  double softening = 0;
};

/// Bodies lie apart, as discs do: one chance close pair would make any rms error look small.
Crowd make_crowd(const std::string& kind, std::size_t count) {
  Random random(count);
  Crowd crowd;
  const double columns = std::ceil(std::sqrt(static_cast<double>(count)));
  for (std::size_t i = 0; i < count; ++i) {
    const auto n = static_cast<double>(i);
    const Vec2 site{std::fmod(n, columns), std::floor(n / columns)};
    Vec2 position = (site + random.direction() * 0.25) / columns;
    double strength = random.uniform(0.5, 1);
    if (kind == "galaxy" || kind == "blurred") position = random.direction() * random.exponential();
    if (kind == "cluster" && i % 50 != 0) position = Vec2{0.3, 0.4} + position * 1e-9;
    if (kind == "strays" && i % 1000 == 0) position = random.direction() * std::pow(1e9, n / 1000);
    if (kind == "doubled" && i % 3 == 1) position = crowd.positions[i / 2];
    if (kind == "heap" && i % 2 == 0) position = {0.5, 0.5};
    if (kind == "binaries" && i % 100 == 1) position = crowd.positions.back() + Vec2{1e-9, 0};
    if (kind == "spread") strength = random.log_uniform(1e20);
    if (kind == "tracers" && position.x < 0.7) strength = 0;
    if (kind == "giant" && i == 0) position = {-0.5, 0.5}, strength = 1e30;
    if (kind == "mixed" || kind == "cluster_mixed") strength *= random.uniform(0, 1) < 0.5 ? -1 : 1;
    if (kind == "cluster_mixed" && i % 50 != 0) position = Vec2{0.3, 0.4} + position * 1e-9;
    if (kind == "repelling") strength *= -1e40;
    if (kind == "halves" && position.x < 0.5) strength = -strength;
    if (kind == "dipoles" && i % 2 == 1) {  // Whole cells have no net strength.
      position = crowd.positions.back() + Vec2{0.4 / columns, 0};
      strength = -crowd.strengths.back();
    }
    crowd.positions.push_back(position);
    crowd.strengths.push_back(strength);
  }
  crowd.softening = kind == "galaxy" ? 0.02 : kind == "blurred" ? 1 : 0;
  return crowd;
}

struct PlainSum {
  Vec2 acceleration;
  double gradient = 0;
  DoubleDouble potential;
};

PlainSum plain_sum(const Crowd& crowd, std::size_t body) {
  PlainSum sum;
  const Vec2* positions = crowd.positions.data();
  const double* strengths = crowd.strengths.data();
  for (std::size_t other = 0, count = crowd.positions.size(); other < count; ++other) {
    const double x = positions[other].x - positions[body].x;
    const double y = positions[other].y - positions[body].y;
    const double squared = x * x + y * y + crowd.softening * crowd.softening;
    if (other == body || squared == 0) continue;
    const double potential = strengths[other] / std::sqrt(squared);
    sum.acceleration.x += x * potential / squared;
    sum.acceleration.y += y * potential / squared;
    sum.gradient += std::abs(potential) / squared;
    const double next = sum.potential.high + potential;
    sum.potential.low += potential - (next - sum.potential.high);
    sum.potential.high = next;
  }
  return sum;
}

/// Checks about `samples` of the bodies against the plain sum, at each of the errors.
void expect_within(const Crowd& crowd, const std::vector<double>& errors, std::size_t samples) {
  const std::size_t stride = crowd.positions.size() / samples | 1U;
  std::vector<PlainSum> expected;
  for (std::size_t i = 0; i < crowd.positions.size(); i += stride) {
    expected.push_back(plain_sum(crowd, i));
  }
  for (const double allowed : errors) {
    const Field field = gravity_field(crowd.sources(), allowed);
    double error = 0;
    double size = 0;
    for (std::size_t k = 0; k < expected.size(); ++k) {
      error += length_squared(field.accelerations[k * stride] - expected[k].acceleration);
      size += length_squared(expected[k].acceleration);
      ASSERT_LE(field.gradients[k * stride], 2 * expected[k].gradient) << allowed;
      ASSERT_GE(field.gradients[k * stride], expected[k].gradient / 2) << allowed;
    }
    EXPECT_LE(std::sqrt(error), allowed * std::sqrt(size)) << allowed;
  }
}

std::vector<std::uint64_t> bits_of_field(const Crowd& crowd, double error) {
  const Field field = gravity_field(crowd.sources(), error);
  std::vector<std::uint64_t> bits;
  append_bits(bits, field.accelerations);
  append_bits(bits, field.gradients);
  return bits;
}

/// Enough for the multipole method at every error.
std::size_t large_count() { return plan_multipole(0).least_count + 100; }

class GravityFieldOf : public testing::TestWithParam<std::string> {};

TEST_P(GravityFieldOf, KeepsTheErrorAskedFor) {
  expect_within(make_crowd(GetParam(), large_count()), {2e-2, 1e-2, 1e-4, 1e-7, 1e-13}, 300);
}

TEST_P(GravityFieldOf, GivesTheSameBitsOnEveryTarget) {
  const Crowd crowd = make_crowd(GetParam(), 1500);
  for (const double error : {1e-2, 1e-4}) {
    expect_same_on_every_target([&] { return bits_of_field(crowd, error); });
  }
}

INSTANTIATE_TEST_SUITE_P(Crowds, GravityFieldOf,
                         testing::Values("even", "galaxy", "blurred", "cluster", "strays",
                                         "doubled", "heap", "binaries", "spread", "tracers",
                                         "giant", "mixed", "cluster_mixed", "repelling", "halves",
                                         "dipoles"),
                         [](const auto& each) { return each.param; });

TEST(GravityField, EveryPlanKeepsItsError) {
  std::vector<double> errors;
  for (double error = 1; error > 1e-13; error /= 1.5) {
    const double kept = plan_multipole(error).relative_error;
    EXPECT_LE(kept, error);
    if (errors.empty() || errors.back() != kept) errors.push_back(kept);
  }
  expect_within(make_crowd("even", large_count()), errors, 600);
}

TEST(GravityField, AFewBodiesAreGoodToRounding) {
  for (const std::size_t count : {1, 2, 3, 15, 64, 65, 130}) {
    expect_within(make_crowd("galaxy", count), {3e-15}, count);
    expect_within(make_crowd("doubled", count), {3e-15}, count);
    expect_within(make_crowd("mixed", count), {3e-15}, count);
  }
  EXPECT_TRUE(gravity_field({}, 1e-3).accelerations.empty());
  EXPECT_EQ(gravity_potential({}), 0);
}

TEST(GravityField, UnitsChangeNoDigit) {
  const Crowd crowd = make_crowd("galaxy", 2000);
  const Field field = gravity_field(crowd.sources(), 1e-2);
  for (const double unit : {0x1p-200, 0x1p-20, 0x1p30, 0x1p200}) {
    Crowd scaled = crowd;
    for (Vec2& position : scaled.positions) position = position * unit;
    for (double& strength : scaled.strengths) strength *= unit * unit;
    scaled.softening *= unit;
    EXPECT_TRUE(gravity_field(scaled.sources(), 1e-2).accelerations == field.accelerations);
    EXPECT_EQ(gravity_potential(scaled.sources()) / (unit * unit * unit),
              gravity_potential(crowd.sources()));
  }
}

TEST(GravityField, AHeapAtOnePointFeelsNothingAndTakesNoTime) {
  const Crowd crowd{std::vector(200'000, Vec2{3, 4}), std::vector(200'000, 1.0)};
  const Field field = gravity_field(crowd.sources(), 1e-2);
  EXPECT_TRUE(field.accelerations == std::vector<Vec2>(200'000));
  EXPECT_TRUE(field.gradients == std::vector<double>(200'000));
}

TEST(GravityField, APositionThatIsNotFiniteSpoilsTheFieldAndNothingElse) {
  Crowd crowd = make_crowd("even", 1000);
  for (const double bad : {kInfinity, std::nan("")}) {
    crowd.positions[7].y = bad;
    EXPECT_FALSE(is_finite(gravity_field(crowd.sources(), 1e-2).accelerations[0]));
    EXPECT_TRUE(std::isnan(gravity_potential(crowd.sources())));
  }
}

TEST(GravityField, DoublePrecisionGivesTheSameBitsOnEveryTarget) {
  const Crowd few = make_crowd("doubled", 203);
  const Crowd many = make_crowd("cluster", plan_multipole(1e-6).least_count);
  expect_same_on_every_target([&] { return bits_of_field(few, 0); });
  expect_same_on_every_target([&] { return bits_of_field(many, 1e-6); });
  expect_same_on_every_target([&] { return gravity_potential(few.sources()); });
}

TEST(GravityField, GivesTheSameBitsOnOneThreadAndTwo) {
  const Crowd crowd = make_crowd("galaxy", 21'000);
  const Crowd small = make_crowd("galaxy", 1000);
  const auto on_threads = [&](std::size_t threads) {
    limit_threads(threads);
    return std::tuple(bits_of_field(crowd, 1e-3), bits_of_field(small, 0),
                      gravity_potential(crowd.sources()), gravity_potential(small.sources()));
  };
  EXPECT_TRUE(on_threads(1) == on_threads(2));
  limit_threads(0);
}

TEST(GravityPotential, IsThePlainSumToRounding) {
  for (const char* kind : {"galaxy", "doubled", "spread", "repelling", "halves"}) {
    const Crowd crowd = make_crowd(kind, 700);
    DoubleDouble twice;
    for (std::size_t i = 0; i < crowd.positions.size(); ++i) {
      const DoubleDouble potential = plain_sum(crowd, i).potential;
      twice = twice + crowd.strengths[i] * (potential.high + potential.low);
    }
    EXPECT_NEAR(gravity_potential(crowd.sources()), -twice.high / 2, 2e-16 * std::abs(twice.high))
        << kind;
  }
}

TEST(GravityPotential, ACoarseOneIsFarBetterThanItsForces) {
  for (const char* kind : {"even", "galaxy", "cluster", "strays", "spread", "halves", "dipoles"}) {
    const Crowd crowd = make_crowd(kind, 3000);
    const double exact = gravity_potential(crowd.sources());
    EXPECT_NEAR(gravity_potential(crowd.sources(), 1e-3), exact, 1e-4 * std::abs(exact)) << kind;
  }
}

TEST(GravityPotential, OfALargeLatticeIsItsSumByOffsets) {
  constexpr int kSide = 150;
  for (const double softening : {0.0, 5.0}) {
    Crowd lattice{{}, std::vector(kSide * kSide, 1.0), softening};
    DoubleDouble expected;
    for (int a = 0; a < kSide; ++a) {
      for (int b = 0; b < kSide; ++b) {
        lattice.positions.push_back({static_cast<double>(a), static_cast<double>(b)});
        // Each offset with a > 0 stands for itself and its quarter turn.
        const double pairs = a > 0 ? 2.0 * (kSide - a) * (kSide - b) : 0;
        if (a > 0) expected = expected + -pairs / std::sqrt(a * a + b * b + softening * softening);
      }
    }
    EXPECT_NEAR(gravity_potential(lattice.sources()), expected.high, -1e-13 * expected.high);
  }
}

}  // namespace
}  // namespace carom
