// Elastic discs, walls and mutual gravity, against closed forms and conservation laws.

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

Scene table(double side, std::vector<Body> bodies, double gravity_constant = 0) {
  return {.world = {.size = {side, side}, .gravity_constant = gravity_constant},
          .bodies = std::move(bodies)};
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

TEST(Gravity, TwoDiscsFallTogetherInKeplersTime) {
  const Outcome run(table(100, {disc({45, 50}, {}, 0.5, 1), disc({55, 50}, {}, 1, 3)}, 1), 20);
  const double share = 1.5 / 10;
  const double time =
      std::sqrt(1000.0 / (2 * 4)) * (std::sqrt(share * (1 - share)) + std::acos(std::sqrt(share)));
  ASSERT_EQ(run.progress.listed, 1U);
  EXPECT_NEAR(run.events()[0].time, time, 1e-13);
}

TEST(Gravity, AnEccentricBinaryReturnsAfterEachPeriodAtEveryScale) {
  for (const double metre : {1e-6, 1.0, 1e11}) {
    for (const double second : {1e-9, 1.0, 1e9}) {
      // A semi-major axis of 1 and an eccentricity of 0.9, from the far end.
      const double speed = std::sqrt(0.1 / 1.9) / 2 * metre / second;
      const Body left = disc(Vec2{4.05, 5} * metre, {0, -speed}, 1e-3 * metre, 0.5);
      const Body right = disc(Vec2{5.95, 5} * metre, {0, speed}, 1e-3 * metre, 0.5);
      const double until = 10 * 2 * pi * second;
      const Outcome run(table(10 * metre, {left, right}, metre * metre * metre / (second * second)),
                        until);
      EXPECT_TRUE(near(run.state(0, until).position / metre, left.position / metre, 1e-12));
    }
  }
}

TEST(Gravity, TouchingDiscsNeitherSinkNorPart) {
  const Outcome run(table(10, {disc({4, 5}), disc({6, 5})}, 1e-3), 10);
  EXPECT_EQ(run.progress.listed, 0U);
  EXPECT_TRUE(keeps_apart_and_inside(run));
  EXPECT_TRUE(near(run.state(0, 10).position, {4, 5}, 1e-7));
}

TEST(Gravity, TouchingDiscsOrbitEachOther) {
  const Outcome run(table(10, {disc({4, 5}, {0, -0.5}), disc({6, 5}, {0, 0.5})}, 1), 40 * pi);
  EXPECT_TRUE(near(run.state(0, 40 * pi).position, {4, 5}, 1e-5));
}

TEST(Gravity, PointMassesThatMeetStopTheRunWithTheirNames) {
  Simulator simulator(
      std::make_shared<Scene>(table(10, {disc({4, 5}, {}, 0), disc({6, 5}, {}, 0)}, 1)), nullptr);
  EXPECT_THROW(simulator.advance({.until = 10}), WedgedError);
  EXPECT_NEAR(simulator.time(), pi / 2 * std::sqrt(2.0), 1e-12);
}

/// The median distance of a crowd from the same run by Taylor series, which its first 128 bodies
/// get alone. The rest are too light to matter.
double error_of_crowd(double gravity_constant, double tolerance) {
  const Scene few = random_gas(3, 128, gravity_constant);
  Scene crowd = few;
  crowd.world.tolerance = tolerance;
  crowd.bodies.push_back(disc({1, 1}, {}, 0, 1e-30));
  const double until = 0.25;
  const Outcome exact(few, until);
  const Outcome rough(crowd, until);
  EXPECT_EQ(rough.state(7, 0), (BodyState{few.bodies[7].position, few.bodies[7].velocity}));
  std::vector<double> errors;
  for (BodyId body = 0; body < 128; body = BodyId(body + 4)) {
    errors.push_back(length(exact.state(body, until).position - rough.state(body, until).position));
  }
  std::ranges::sort(errors);
  return errors[errors.size() / 2];
}

TEST(Gravity, ACrowdInStrongGravityConvergesOnTheSeries) {
  const double coarse = error_of_crowd(1e-2, 1e-6);
  EXPECT_LT(coarse, 1e-5);
  EXPECT_LT(error_of_crowd(1e-2, 1e-9), coarse / 30);  // Second order gives 100.
}

TEST(Gravity, ACrowdInWeakGravityKeepsTheTolerance) {
  // Leaving gravity out would move the discs by 1e-9.
  EXPECT_LT(error_of_crowd(1e-8, 1e-10), 1e-10);
}

}  // namespace
}  // namespace carom::test
