#include <cmath>

#include <gtest/gtest.h>

#include "core/geometry/curve_contact.hpp"
#include "core/geometry/disc_contact.hpp"
#include "core/numbers/random.hpp"
#include "tests/core/engine/checks.hpp"

namespace carom::test {
namespace {

TEST(DiscContact, FindsASmallDiscFarAway) {
  // The textbook discriminant is exactly 0 here.
  const Line shot{.position = {1, 1}, .velocity = {1, 0}};
  const Line target{.position = {1e6 + 1, 1.0012}};
  EXPECT_NEAR(disc_contact(shot, target, 2e-3, {}, {0x1p20}), 1e6 - 0.0016, 1e-9);
}

TEST(DiscContact, IgnoresAnApproachThatRoundingCouldNotReverse) {
  const Line behind{.position = {0, 0}, .velocity = {1 + kEpsilon, 0}};
  const Line ahead{.position = {2, 0}, .velocity = {1, 0}};
  EXPECT_EQ(disc_contact(behind, ahead, 2, {}, {16}), kInfinity);
}

TEST(DiscContact, ADiscDroppedEarlierCatchesUpAcrossASeam) {
  // When the lower one is let go, the upper has fallen 5 m and closes the last 3 m at 10 m/s.
  const Line upper{.position = {1, 5}};
  const Line lower{.position = {1, 95}, .since = 1};
  EXPECT_NEAR(disc_contact(upper, lower, 2, {0, -5}, {16}, {0, -100}), 1.3, 1e-14);
}

TEST(DiscContact, IsSymmetricBitForBit) {
  Random random(3);
  const TimeGrid grid{64};
  const auto any_line = [&] {
    return Line{random.normal_pair() * 3, random.normal_pair(), grid.round(random.uniform())};
  };
  int found = 0;
  for (int round = 0; round < 1000; ++round) {
    const Line a = any_line();
    const Line b = any_line();
    const Vec2 term = round % 2 == 0 ? Vec2{} : random.normal_pair();
    const Vec2 image = round % 3 == 0 ? Vec2{} : random.normal_pair();
    const double offset = disc_contact(a, b, 1.5, term, grid, image);
    ASSERT_EQ(offset, disc_contact(b, a, 1.5, term, grid, -image));
    found += offset < kInfinity ? 1 : 0;
  }
  EXPECT_GT(found, 50);
}

TEST(TimeInside, IsExactOnALineAndNeverLateOnAParabola) {
  EXPECT_DOUBLE_EQ(time_inside({-3, 3}, {2, 0}, 0, 5), 3.5);
  Random random(4);
  for (int round = 0; round < 1000; ++round) {
    const Vec2 start = random.direction() * random.uniform(0, 0.95);
    const Vec2 velocity = random.normal_pair() / random.log_uniform(100);
    const Vec2 pull = random.normal_pair() / random.log_uniform(100);
    const double time = time_inside(start, velocity, length(pull), 1);
    ASSERT_GT(time, 0);
    for (int step = 1; step <= 20; ++step) {
      const double t = time * step / 20;
      ASSERT_LE(length(start + velocity * t + pull * (t * t / 2)), 1 + 1e-12);
    }
  }
}

constexpr ContactSearch kSearch{.horizon = 10, .slop = 1e-14, .wanted_by = 10};

TEST(CurveContact, TellsAGrazeFromANearMiss) {
  // Thrown straight up, its top is `depth` inside the disc above it.
  for (const double depth : {1e-9, -1e-9}) {
    const Curve path{Vec2{0, -6 + depth}, Vec2{0, 10}, Vec2{0, -5}};
    const double time = curve_contact(path, Obstacle(1), kSearch);
    if (depth > 0) {
      EXPECT_NEAR(time, 1 - std::sqrt(depth / 5), 1e-10);
    } else {
      EXPECT_EQ(time, kInfinity);
    }
  }
}

TEST(CurveContact, AnOverlapThatClearsIsMetAgainAtTheSurface) {
  const Curve path{Vec2{0, 0.5}, Vec2{0, 10}, Vec2{0, -5}};
  EXPECT_NEAR(curve_contact(path, Obstacle(1), kSearch), 1 + std::sqrt(0.9), 1e-14);
}

TEST(ContactPoint, LiesOnBothShapes) {
  EXPECT_TRUE(near(contact_point(disc({}), {3, 4}, disc({}, {}, 4), {}), {2.4, 3.2}, 1e-15));
  EXPECT_TRUE(near(contact_point(box({}, {2, 2}), {2, 2}, box({}, {4, 2}), {}), {1.5, 1}, 1e-15));
  const Body slope = segment({-4, -4}, {4, 4});
  EXPECT_TRUE(near(contact_point(box({}, {2, 2}), {0, 2}, slope, {}), {1, 1}, 1e-15));
  EXPECT_TRUE(near(contact_point(box({}, {2, 2}), {4.5, 5}, slope, {}), {4, 4}, 1e-15));
}

}  // namespace
}  // namespace carom::test
