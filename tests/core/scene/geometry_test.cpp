#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <utility>

#include "core/base/errors.hpp"
#include "core/numbers/random.hpp"
#include "core/scene/check_scene.hpp"
#include "core/scene/generate.hpp"
#include "core/scene/overlaps.hpp"
#include "core/scene/penetration.hpp"

namespace carom {
namespace {

using Pairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

Body disc(Vec2 position, double radius) { return {.position = position, .radius = radius}; }
Body box(Vec2 position, Vec2 size) {
  return {.position = position, .size = size, .shape = Shape::box};
}
Body segment(Vec2 from, Vec2 to) {
  return {
      .position = (from + to) / 2, .from = from, .to = to, .shape = Shape::segment, .fixed = true};
}

double depth(const Body& a, const Body& b) { return penetration(a, a.position, b, b.position); }

Pairs pairs_of(const std::vector<Overlap>& overlaps) {
  Pairs pairs;
  for (const Overlap& overlap : overlaps) pairs.emplace_back(overlap.first, overlap.second);
  return pairs;
}

Pairs overlapping_by_all_pairs(const World& world, const std::vector<Body>& bodies) {
  const int images = world.boundary == Boundary::wrap ? 1 : 0;
  Pairs pairs;
  for (BodyId i = 0; i < bodies.size(); ++i) {
    for (BodyId j(i + 1); j < bodies.size(); ++j) {
      const Body& moving = bodies[bodies[i].fixed ? j : i];
      const Body& other = bodies[bodies[i].fixed ? i : j];
      bool overlap = false;
      for (int x = -images; x <= images; ++x) {
        for (int y = -images; y <= images; ++y) {
          const Vec2 image = moving.position + Vec2{x * world.size.x, y * world.size.y};
          overlap |= penetration(moving, image, other, other.position) > 0;
        }
      }
      if (overlap && !moving.fixed) pairs.emplace_back(i, j);
    }
  }
  return pairs;
}

TEST(Penetration, MatchesTheGeometryOfEachPairOfShapes) {
  EXPECT_EQ(depth(disc({0, 0}, 4), disc({3, 4}, 2)), 1);
  EXPECT_EQ(depth(disc({4, 5}, 6), box({0, 0}, {2, 2})), 1);
  EXPECT_EQ(depth(box({0, 0}, {8, 8}), disc({3, 0}, 1)), 2);
  EXPECT_EQ(depth(box({0, 0}, {4, 4}), box({3, 1}, {4, 4})), 1);
  EXPECT_EQ(depth(disc({5, 2}, 3), segment({0, 0}, {10, 0})), 1);
  EXPECT_EQ(depth(disc({13, 4}, 3), segment({0, 0}, {10, 0})), -2);
  EXPECT_NEAR(depth(box({0, 0}, {2, 2}), segment({-3, 4}, {4, -3})), std::sqrt(0.5), 1e-15);
  EXPECT_LT(depth(box({0, 0}, {2, 2}), segment({-3, 6}, {6, -3})), 0);
}

TEST(FindOverlaps, AgreesWithAllPairsOnMixedShapesAndSizes) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    const World world{.size = {100, 60},
                      .boundary = seed % 2 == 0 ? Boundary::wrap : Boundary::open};
    std::vector<Body> bodies;
    for (int k = 0; k < 120; ++k) {
      Vec2 at{random.uniform(0, 100), random.uniform(0, 60)};
      if (world.boundary == Boundary::open) at -= world.size / 2;
      const double size = 25 / random.log_uniform(seed < 10 ? 30 : 1e6);
      const Vec2 arm = size * random.direction();
      bodies.push_back(k % 3 == 0   ? disc(at, size)
                       : k % 3 == 1 ? box(at, {size, size * random.uniform(0.1, 2)})
                                    : segment(at - arm, at + arm));
    }
    const Pairs expected = overlapping_by_all_pairs(world, bodies);
    ASSERT_FALSE(expected.empty());
    EXPECT_EQ(pairs_of(find_overlaps(world, bodies)), expected) << "seed " << seed;
  }
}

TEST(FindOverlaps, RoundingIsTouchingAtAnyScale) {
  for (const double unit : {1e-9, 1.0, 1e12}) {
    std::vector<Body> chain;
    for (const double x : {0.44, 0.48, 0.52, 0.56, 0.6}) {
      chain.push_back(disc({x * unit, 0}, 0.02 * unit));
    }
    EXPECT_TRUE(find_overlaps({}, chain).empty());
    chain[4].position.x -= 1e-13 * unit;
    EXPECT_EQ(pairs_of(find_overlaps({}, chain)), (Pairs{{3, 4}}));
    EXPECT_TRUE(find_overlaps({}, chain, {}, {.allowance = 1e-12 * unit}).empty());
  }
}

TEST(FindOverlaps, UsesTheGivenCentresAndSkipsWhatDoesNotCollide) {
  std::vector<Body> bodies{disc({0, 0}, 1), disc({9, 0}, 1), disc({0, 0}, 0), disc({0, 0}, 1)};
  bodies[3].collides = false;
  EXPECT_TRUE(find_overlaps({}, bodies).empty());
  const std::vector<Vec2> centres{{5, 5}, {6, 5}, {5, 5}, {5, 5}};
  EXPECT_EQ(pairs_of(find_overlaps({}, bodies, centres)), (Pairs{{0, 1}}));
}

TEST(FindOverlaps, StopsAtTheLimitInAHeapOfBillionsOfPairs) {
  const std::vector<Body> heap(100'000, disc({1, 1}, 1));
  EXPECT_EQ(find_overlaps({}, heap, {}, {.limit = 10}).size(), 10U);
}

TEST(CheckScene, RefusesWhatNoReaderWouldProduce) {
  const Scene good{.world = {.size = {10, 10}}, .bodies = {disc({5, 5}, 1)}};
  const auto key_after = [&](auto change) {
    Scene scene = good;
    change(scene);
    EXPECT_THROW(check_scene(scene), InputError);
    return find_violation(scene).value_or(Violation{}).key;
  };
  EXPECT_FALSE(find_violation(good));
  EXPECT_EQ(key_after([](Scene& s) { s.bodies[0].velocity.y = std::nan(""); }), "velocity");
  EXPECT_EQ(key_after([](Scene& s) { s.bodies[0].shape = Shape{7}; }), "radius");
  EXPECT_EQ(key_after([](Scene& s) { s.world.boundary = Boundary{7}; }), "boundary");
  EXPECT_EQ(key_after([](Scene& s) { s.names[1] = "nobody"; }), "name");
  EXPECT_EQ(key_after([](Scene& s) { s.inputs = {{.time = 2}, {.time = 1}}; }), "time");
  EXPECT_EQ(key_after([](Scene& s) { s.queries = {{.time = std::nan("")}}; }), "time");
}

TEST(Random, GivesThePublishedSequenceOfSplitMix64) {
  Random random(1234567);
  EXPECT_EQ(random.bits(), 6457827717110365317ULL);
  EXPECT_EQ(random.bits(), 3203168211198807973ULL);
}

TEST(Random, ItsOwnLogarithmAndExponentialAgreeWithTheLibrary) {
  Random ours(5);
  Random plain(5);
  for (int k = 0; k < 200; ++k) {
    EXPECT_NEAR(ours.exponential(), -std::log(1 - plain.uniform()), 1e-14);
    EXPECT_NEAR(ours.log_uniform(1e6) / std::pow(1e6, plain.uniform()), 1, 1e-13);
  }
}

TEST(Generate, EveryKindIsValidAndFreeOfOverlaps) {
  for (const std::size_t count : {1, 2, 7, 300}) {
    for (const Scene& scene :
         {generate_gas({.count = count}), generate_gas({.count = count, .radius_spread = 1.2}),
          generate_gas({.count = count, .area_fraction = 0.2, .radius_spread = 1000}),
          generate_gas({.count = count, .giant = 20}),
          generate_gas({.count = count, .occupied = 1e-6}), generate_galaxy({.count = count}),
          generate_billiards({.count = count})}) {
      EXPECT_EQ(scene.bodies.size(), count);
      EXPECT_NO_THROW(check_scene(scene));
      EXPECT_TRUE(scene.bodies[0].radius == 0 ||
                  overlapping_by_all_pairs(scene.world, scene.bodies).empty());
    }
  }
}

TEST(Generate, AGasHasItsAreaFractionAndUnitTemperature) {
  const Scene gas = generate_gas({.count = 10'000, .area_fraction = 0.35, .radius_spread = 10});
  double area = 0;
  double energy = 0;
  for (const Body& body : gas.bodies) {
    area += std::numbers::pi * body.radius * body.radius;
    energy += body.mass * length_squared(body.velocity) / 2;
  }
  EXPECT_NEAR(area / (gas.world.size.x * gas.world.size.y), 0.35, 1e-12);
  EXPECT_NEAR(energy / 10'000, 1, 0.04);  // Four standard errors.
}

TEST(Generate, TheSeedAloneDecides) {
  EXPECT_TRUE(generate_gas({.count = 50, .seed = 3}) == generate_gas({.count = 50, .seed = 3}));
  EXPECT_FALSE(generate_gas({.count = 50, .seed = 3}) == generate_gas({.count = 50, .seed = 4}));
}

TEST(Generate, RefusesWhatCannotBeMade) {
  EXPECT_THROW((void)generate_gas({.count = 0}), InputError);
  EXPECT_THROW((void)generate_gas({.area_fraction = 0.95}), InputError);
  EXPECT_THROW((void)generate_gas({.restitution = 1.5}), InputError);
}

}  // namespace
}  // namespace carom
