// Elastic discs and walls, against closed forms and conservation laws.

#include <cmath>
#include <numbers>

#include <gtest/gtest.h>

#include "core/audit/energy.hpp"
#include "core/base/errors.hpp"
#include "tests/core/engine/checks.hpp"
#include "tests/core/engine/random_scenes.hpp"

namespace carom::test {
namespace {

using std::numbers::pi;

Scene table(double side, std::vector<Body> bodies) {
  return {.world = {.size = {side, side}}, .bodies = std::move(bodies)};
}

Vec2 heading(double angle) { return {std::cos(angle), std::sin(angle)}; }

TEST(Discs, CollideAlikeAtEveryScale) {
  for (const double metre : {1e-9, 1.0, 1e12}) {
    for (const double second : {1e-12, 1.0, 1e15}) {
      // They meet at t=8.4 along (0.8, 0.6), where equal masses swap that part of the velocity.
      const double speed = metre / second;
      const Outcome run(table(100 * metre, {disc(Vec2{10, 50} * metre, {speed, 0}, metre),
                                            disc(Vec2{20, 51.2} * metre, {}, metre)}),
                        10 * second);
      const BodyState struck = run.state(1, 10 * second);
      EXPECT_TRUE(near(struck.velocity / speed, {0.64, 0.48}, 1e-13));
      EXPECT_TRUE(near(struck.position / metre, Vec2{20, 51.2} + Vec2{0.64, 0.48} * 1.6, 1e-12));
    }
  }
}

TEST(Discs, AQueryAtAnEventsTimeSeesEveryEventOfThatInstant) {
  const Outcome run(table(100, {disc({10.1, 50}, {0.3, 0}), disc({20, 50}), disc({22, 50})}), 30);
  const std::vector<ReplayedEvent> events = run.events();
  ASSERT_EQ(events.size(), 2U);
  EXPECT_EQ(run.state(2, events[0].time).velocity, (Vec2{0.3, 0}));
  EXPECT_EQ(run.state(0, just_before(events[0].time)).velocity, (Vec2{0.3, 0}));
}

TEST(Discs, RoundingDoesNotPileUpOverManyBounces) {
  // Unfolded, the path is a line, which long double follows to 1e-14 or better.
  const double until = 50'000;
  const Outcome run(table(1, {disc({0.3, 0.5}, {0.7, 0}, 0.1)}), until);
  const long double width = 1 - 2.0L * 0.1;
  const long double phase = std::fmod(static_cast<long double>(0.7) * until + 0.3 - 0.1, 2 * width);
  const auto wanted = static_cast<double>(0.1 + (phase < width ? phase : 2 * width - phase));
  EXPECT_NEAR(run.state(0, until).position.x, wanted, 1e-14);
  EXPECT_EQ(run.progress.listed, 43'750U);
}

TEST(Discs, AMassRatioCountsTheDigitsOfPi) {
  const Outcome run(table(1000, {disc({10, 50}), disc({20, 50}, {-1, 0}, 1, 1e8)}), 100);
  EXPECT_EQ(run.progress.listed, 31'415U);
}

TEST(Discs, ABreakOfTouchingDiscsLeavesNoOverlapAtAnyAngle) {
  for (int shot = 0; shot < 48; ++shot) {
    const Vec2 aim = heading((shot - 24) * 0.0025);
    Scene scene = table(60, {disc({10, 30}, aim * 5)});
    for (int row = 0; row < 5; ++row) {
      for (int k = 0; k <= row; ++k)
        scene.bodies.push_back(disc({35 + row * std::sqrt(3.0), 30.0 - row + 2 * k}));
    }
    const Outcome run(scene, 40);
    EXPECT_GT(run.progress.listed, 15U);
    EXPECT_TRUE(keeps_apart_and_inside(run)) << "shot " << shot;
    EXPECT_LT(std::abs(energy_balance(run.trace).relative_drift()), 1e-14);
  }
}

TEST(Discs, TwentyFourHitOneAtTheSameInstant) {
  Scene scene = table(100, {disc({50, 50}, {}, 10, 3)});
  for (int k = 0; k < 24; ++k) {
    const Vec2 outward = heading(k * pi / 12);
    scene.bodies.push_back(disc(Vec2{50, 50} + outward * 21, -outward));
  }
  const Outcome run(scene, 20);
  EXPECT_TRUE(keeps_apart_and_inside(run, 400));
  const EnergyBalance balance = energy_balance(run.trace);
  EXPECT_LT(std::abs(balance.relative_drift()), 1e-14);
  EXPECT_TRUE(near(balance.end.momentum, {}, 1e-13));
}

TEST(Discs, ThatStartOverlappedCollideAtOnceIfTheyApproach) {
  const Outcome run(table(100, {disc({50, 50}, {1, 0}), disc({51, 50})}), 1);
  EXPECT_TRUE(near(run.state(1, 1), {{52, 50}, {1, 0}}, 0));
}

TEST(Discs, OneWedgedBetweenWallsStopsTheRunWithItsName) {
  Simulator simulator(std::make_shared<Scene>(table(2, {disc({1, 1}, {1, 0})})), nullptr);
  try {
    simulator.advance({.until = 1});
    FAIL() << "the run went on";
  } catch (const WedgedError& error) {
    EXPECT_NE(std::string(error.what()).find("body 0 is wedged against the"), std::string::npos);
  }
}

TEST(Discs, APointMassPassesThroughDiscsAndWalls) {
  const Outcome run(table(10, {disc({1, 5}, {1, 0}, 0), disc({5, 5})}), 20);
  EXPECT_TRUE(near(run.state(0, 20), {{21, 5}, {1, 0}}, 0));
}

TEST(Goal, ACountOfEventsEndsWithTheInstant) {
  const Outcome run(table(10, {disc({5, 5}, {1, 1})}), {.listed = 3});
  EXPECT_EQ(run.stop, Stop::listed);
  EXPECT_EQ(run.progress.listed, 4U);  // Each corner is two.
  EXPECT_EQ(run.progress.covers, 12);
}

TEST(Goal, ASceneAtRestIsIdle) {
  EXPECT_EQ(Outcome(table(10, {disc({5, 5})}), Goal{}).stop, Stop::idle);
}

}  // namespace
}  // namespace carom::test
