#include <cmath>

#include <gtest/gtest.h>

#include "core/contact/curve_contact.hpp"
#include "core/contact/line_contact.hpp"
#include "core/numbers/random.hpp"
#include "tests/core/engine/checks.hpp"

namespace carom::test {
namespace {

TEST(LineContact, FindsASmallDiscFarAway) {
  // The textbook discriminant is exactly 0 here.
  const Line shot{.position = {1, 1}, .velocity = {1, 0}, .radius = 1e-3};
  const Line target{.position = {1e6 + 1, 1.0012}, .radius = 1e-3};
  EXPECT_NEAR(line_contact(shot, target, {0x1p20}), 1e6 - 0.0016, 1e-9);
}

TEST(LineContact, IgnoresAnApproachThatRoundingCouldNotReverse) {
  const Line behind{.position = {0, 0}, .velocity = {1 + kEpsilon, 0}, .radius = 1};
  const Line ahead{.position = {2, 0}, .velocity = {1, 0}, .radius = 1};
  EXPECT_EQ(line_contact(behind, ahead, {16}), kInfinity);
}

TEST(LineContact, IsSymmetricAndEqualsTheVectorSearch) {
  Random random(3);
  const TimeGrid grid{64};
  int found = 0;
  for (int round = 0; round < 300; ++round) {
    std::vector<Line> lines(12);
    for (Line& line : lines) {
      line = {random.normal_pair() * 8, random.normal_pair(), grid.round(random.uniform()),
              random.uniform(0.1, 1)};
    }
    const std::vector<BodyId> others{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 1, 2, 3, 4, 5};
    EarliestLine wanted;
    for (std::uint32_t k = 0; k < 11; ++k) {
      const double offset = line_contact(lines[0], lines[k + 1], grid);
      ASSERT_EQ(offset, line_contact(lines[k + 1], lines[0], grid));
      if (offset < wanted.offset) wanted = {offset, k + 1};
    }
    if (wanted.offset <= 1 || wanted.offset == kInfinity) continue;
    const EarliestLine earliest =
        earliest_line(lines[0], lines.data(), std::span(others).first(11), grid);
    EXPECT_EQ(earliest.offset, wanted.offset);
    EXPECT_EQ(earliest.other, wanted.other);
    EXPECT_FALSE(earliest.tied) << "the padding repeats the list, and must not count";
    ++found;
  }
  EXPECT_GT(found, 30);
}

constexpr ContactSearch kSearch{.horizon = 10, .slop = 1e-14, .wanted_by = 10};

TEST(CurveContact, TellsAGrazeFromANearMiss) {
  // Thrown straight up, its top is `depth` inside the disc above it.
  for (const double depth : {1e-9, -1e-9}) {
    const Curve path{.terms = {Vec2{0, -6 + depth}, Vec2{0, 10}, Vec2{0, -5}}, .size = 3};
    const double time = curve_contact(path, Obstacle(1), kSearch);
    if (depth > 0) {
      EXPECT_NEAR(time, 1 - std::sqrt(depth / 5), 1e-10);
    } else {
      EXPECT_EQ(time, kInfinity);
    }
  }
}

TEST(CurveContact, AnOverlapThatClearsIsMetAgainAtTheSurface) {
  const Curve path{.terms = {Vec2{0, 0.5}, Vec2{0, 10}, Vec2{0, -5}}, .size = 3};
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
