#include "core/gravity/series.hpp"

#include <cmath>
#include <numbers>
#include <vector>

#include <gtest/gtest.h>

#include "core/history/chunk.hpp"
#include "core/numbers/random.hpp"
#include "tests/core/every_target.hpp"

namespace carom {
namespace {

using Bodies = std::vector<SeriesBody>;
constexpr std::array<std::size_t, 10> kCounts{2, 3, 4, 5, 7, 8, 9, 16, 17, 34};

Bodies random_bodies(std::size_t count) {
  Random random(count);
  Bodies bodies(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Vec2 site{static_cast<double>(i % 6), std::floor(static_cast<double>(i) / 6)};
    bodies[i] = {.position = site + random.direction() * 0.2,
                 .velocity = random.direction() * 0.5,
                 .pull = random.direction(),
                 .strength = random.uniform(0.1, 1),
                 .fixed = i % 5 == 2};
  }
  return bodies;
}

/// Where the whole series puts each body after one unit of time.
std::vector<Vec2> positions_after(const Bodies& bodies, double softening, double drag,
                                  double time) {
  GravitySeries series;
  series.start(bodies, softening, drag, time);
  std::vector<Vec2> positions;
  for (const SeriesBody& body : bodies) {
    positions.push_back(body.position + body.velocity * time);
  }
  for (std::uint32_t order = 0; order < kMaxTerms; ++order) {
    const auto terms = series.next_terms();
    for (std::size_t i = 0; i < bodies.size(); ++i) positions[i] += terms[i];
  }
  return positions;
}

/// `from`, moved on for `time` at the rates of change of `at`.
Bodies moved(Bodies from, const Bodies& at, double softening, double drag, double time) {
  for (std::size_t i = 0; i < at.size(); ++i) {
    from[i].position += at[i].velocity * time;
    if (at[i].fixed) continue;
    Vec2 acceleration = at[i].pull - at[i].velocity * drag;
    for (std::size_t j = 0; j < at.size(); ++j) {
      if (j == i) continue;
      const Vec2 offset = at[j].position - at[i].position;
      acceleration +=
          offset * at[j].strength / std::pow(dot(offset, offset) + softening * softening, 1.5);
    }

    from[i].velocity += acceleration * time;
  }
  return from;
}

Bodies runge_kutta(Bodies bodies, double softening, double drag, double time, int steps) {
  const double h = time / steps;
  for (int step = 0; step < steps; ++step) {
    const Bodies first = bodies;
    const Bodies second = moved(first, first, softening, drag, h / 2);
    const Bodies third = moved(first, second, softening, drag, h / 2);
    const Bodies fourth = moved(first, third, softening, drag, h);
    bodies = moved(bodies, first, softening, drag, h / 6);
    bodies = moved(bodies, second, softening, drag, h / 3);
    bodies = moved(bodies, third, softening, drag, h / 3);
    bodies = moved(bodies, fourth, softening, drag, h / 6);
  }
  return bodies;
}

TEST(GravitySeries, ARingOfEqualMassesTurnsRigidlyAtAnyScale) {
  for (const std::size_t count : kCounts) {
    for (const double radius : {1e-60, 1e-6, 1.0, 1e9, 1e60}) {
      const double spacing = 2 * std::numbers::pi / static_cast<double>(count);
      double inward = 0;
      for (std::size_t k = 1; k < count; ++k) {
        inward += 0.25 / std::sin(spacing * static_cast<double>(k) / 2);
      }
      const double rate = std::sqrt(inward / std::pow(radius, 3));
      const auto place = [&](std::size_t i, double turn) {
        const double angle = spacing * static_cast<double>(i) + turn;
        return Vec2{std::cos(angle), std::sin(angle)} * radius;
      };
      Bodies bodies;
      for (std::size_t i = 0; i < count; ++i) {
        bodies.push_back({.position = place(i, 0),
                          .velocity = perpendicular(place(i, 0)) * rate,
                          .strength = 1});
      }

      const auto positions = positions_after(bodies, 0, 0, 0.1 / rate);

      for (std::size_t i = 0; i < count; ++i) {
        EXPECT_LT(length(positions[i] - place(i, 0.1)) / radius, 3e-15) << count << " " << radius;
      }
    }
  }
}

TEST(GravitySeries, AgreesWithRungeKuttaUnderSofteningDragPullsAndFixedBodies) {
  for (const std::size_t count : kCounts) {
    const Bodies bodies = random_bodies(count);
    const auto positions = positions_after(bodies, 0.3, 0.7, 0.125);
    const Bodies expected = runge_kutta(bodies, 0.3, 0.7, 0.125, 64);
    for (std::size_t i = 0; i < count; ++i) {
      EXPECT_LT(length(positions[i] - expected[i].position), 1e-11) << count << " " << i;
    }
  }
}

TEST(GravitySeries, ALoneBodyUnderDragSlowsExponentially) {
  const auto positions = positions_after({{.velocity = {3, 0}, .strength = 1}}, 0, 2, 0.5);
  EXPECT_NEAR(positions[0].x, 3 * (1 - std::exp(-1.0)) / 2, 1e-15);
}

TEST(GravitySeries, GradientsSumStrengthOverDistanceCubed) {
  GravitySeries series;
  for (const std::size_t count : kCounts) {
    const Bodies bodies = random_bodies(count);
    series.start(bodies, 0, 0, 0.25);
    (void)series.next_terms();
    for (std::size_t i = 0; i < count; ++i) {
      double expected = 0;
      for (std::size_t j = 0; j < count; ++j) {
        if (j == i) continue;
        expected +=
            bodies[j].strength / std::pow(length(bodies[j].position - bodies[i].position), 3);
      }
      EXPECT_NEAR(series.gradients()[i], expected, 1e-14 * expected);
    }
  }
}

TEST(GravitySeries, ResiduesCountInSeparations) {
  const Bodies bodies{{.position = {1e9, 0}, .strength = 1},
                      {.position = {1e9, 0}, .residue = {1e-8, 0}, .strength = 1}};
  GravitySeries series;
  series.start(bodies, 0, 0, 1);
  EXPECT_DOUBLE_EQ(series.next_terms()[0].x, 0.5e16);
}

TEST(GravitySeries, BodiesAtOnePointExertNothing) {
  for (const std::size_t count : kCounts) {
    const Bodies bodies(count, {.position = {1, 2}, .velocity = {1, 0}, .strength = 5});
    for (const Vec2 position : positions_after(bodies, 0, 0, 1)) EXPECT_EQ(position, (Vec2{2, 2}));
  }
  EXPECT_TRUE(positions_after({}, 0, 0, 1).empty());
}

std::vector<std::uint64_t> bits_of_series(GravitySeries& series, std::size_t count) {
  std::vector<std::uint64_t> bits;
  series.start(random_bodies(count), 0.01, 0.5, 0.125);
  for (std::uint32_t order = 0; order < kMaxTerms; ++order) append_bits(bits, series.next_terms());
  append_bits(bits, series.gradients());
  return bits;
}

TEST(GravitySeries, GivesTheSameBitsOnEveryTarget) {
  GravitySeries series;
  for (const std::size_t count : kCounts) {
    expect_same_on_every_target([&] { return bits_of_series(series, count); });
  }
}

TEST(GravitySeries, KeepsNothingOfAnEarlierSeries) {
  GravitySeries used;
  for (const std::size_t count : {34, 2, 17, 3, 3, 8, 1, 5}) {
    Bodies wild = random_bodies(count);
    wild[0].velocity = {kInfinity, 1e300};
    used.start(wild, 0, 1, 1);
    for (std::uint32_t order = 0; order < kMaxTerms; ++order) (void)used.next_terms();
    GravitySeries fresh;
    EXPECT_EQ(bits_of_series(used, count), bits_of_series(fresh, count)) << count;
  }
}

}  // namespace
}  // namespace carom
