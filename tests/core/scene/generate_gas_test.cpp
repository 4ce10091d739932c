#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include <gmock/gmock.h>

#include "core/base/errors.hpp"
#include "core/scene/check_scene.hpp"
#include "core/scene/generate.hpp"

namespace carom {
namespace {

/// By all pairs, across the seams too; and the walls.
double least_gap(const Scene& gas) {
  const Vec2 size = gas.world.size;
  const bool wraps = gas.world.boundary == Boundary::wrap;
  double least = size.x;
  for (std::size_t k = 0; k < gas.bodies.size(); ++k) {
    const Body& disc = gas.bodies[k];
    const auto [x, y] = disc.position;
    if (!wraps) least = std::min(least, std::min({x, y, size.x - x, size.y - y}) - disc.radius);
    for (const Body& other : std::span(gas.bodies).first(k)) {
      Vec2 apart = disc.position - other.position;
      if (wraps) apart = {std::remainder(apart.x, size.x), std::remainder(apart.y, size.y)};
      least = std::min(least, length(apart) - disc.radius - other.radius);
    }
  }
  return least;
}

void expect_gas(const GasOptions& options) {
  SCOPED_TRACE(testing::Message() << options.count << " discs at " << options.area_fraction);
  const Scene gas = generate_gas(options);
  ASSERT_EQ(gas.bodies.size(), options.count);
  EXPECT_NO_THROW(check_scene(gas));
  EXPECT_GT(least_gap(gas), 0);
  double area = 0;
  double room = gas.world.size.x * gas.world.size.y * options.occupied;
  for (const Body& disc : gas.bodies) {
    const double own = std::numbers::pi * disc.radius * disc.radius;
    const bool is_giant = options.giant > 0 && &disc == gas.bodies.data();
    area += is_giant ? 0 : own;
    room -= is_giant ? own : 0;
  }
  EXPECT_NEAR(area / room, options.area_fraction, 1e-12);
}

TEST(GenerateGas, EveryCountFindsRoomOnATorusUpToTheDensest) {
  for (std::size_t count = 14; count <= 130; ++count) {
    for (const double fraction : {0.01, 0.72, 0.85})
      expect_gas({.count = count, .area_fraction = fraction, .boundary = Boundary::wrap});
  }
}

TEST(GenerateGas, EveryCountFindsRoomBetweenWalls) {
  for (std::size_t count = 51; count <= 130; ++count) {
    expect_gas({.count = count, .area_fraction = 0.72});
    expect_gas({.count = count, .area_fraction = 0.8});
    expect_gas({.count = count + 96, .area_fraction = 0.85});
  }
}

TEST(GenerateGas, TheStandardExperimentsAreSquare) {
  for (const std::size_t count : {72, 224, 870}) {
    for (const Boundary boundary : {Boundary::walls, Boundary::wrap}) {
      const Vec2 size =
          generate_gas({.count = count, .area_fraction = 0.72, .boundary = boundary}).world.size;
      EXPECT_EQ(size.x, size.y) << count;
    }
  }
}

TEST(GenerateGas, MixedSizesAndAGiantFindRoomUpToJamming) {
  for (const Boundary boundary : {Boundary::walls, Boundary::wrap}) {
    expect_gas({.count = 300, .area_fraction = 0.8, .radius_spread = 1.4, .boundary = boundary});
    expect_gas({.count = 300, .area_fraction = 0.79, .radius_spread = 30, .boundary = boundary});
    expect_gas({.count = 300, .area_fraction = 0.79, .giant = 6, .boundary = boundary});
    expect_gas({.count = 300, .area_fraction = 0.84, .occupied = 0.5, .boundary = boundary});
  }
  EXPECT_THROW((void)generate_gas({.count = 100, .area_fraction = 0.85, .radius_spread = 1.4}),
               InputError);
  EXPECT_THROW((void)generate_gas({.count = 5, .area_fraction = 0.85}), InputError);
}

TEST(GenerateGas, OnATorusItHasNoMomentumAndUnitTemperature) {
  for (const std::size_t count : {2, 72, 500}) {
    const Scene gas = generate_gas(
        {.count = count, .area_fraction = 0.1, .radius_spread = 3, .boundary = Boundary::wrap});
    Vec2 momentum{};
    double energy = 0;
    for (const Body& disc : gas.bodies) {
      momentum += disc.mass * disc.velocity;
      energy += disc.mass * length_squared(disc.velocity) / 2;
    }
    EXPECT_LT(length(momentum), 1e-12);
    EXPECT_NEAR(energy / static_cast<double>(count - 1), 1, 1e-14);
  }
  EXPECT_THROW((void)generate_gas({.count = 1, .boundary = Boundary::wrap}), InputError);
}

}  // namespace
}  // namespace carom
