// The forces behind arcs that rest, slide or are stepped, on runs that are written by hand.

#include <cmath>

#include <gmock/gmock.h>

#include "tests/core/audit/script.hpp"

namespace carom::audit_test {
namespace {

using testing::HasSubstr;
using enum ArcKind;

auto lacks_forces() { return HasSubstr("no lawful forces"); }

Scene column(int count, double friction, Vec2 gravity = {0, -10}) {
  std::vector<Body> boxes;
  boxes.reserve(count);
  for (int k = 0; k < count; ++k) boxes.push_back(box({50, 1.0 + 2 * k}));
  Scene scene = falling(std::move(boxes), friction);
  scene.world.gravity = gravity;
  return scene;
}

/// Discs that touch, in a triangle on the floor with `base` in its lowest row.
Scene pyramid(int base, double friction) {
  std::vector<Body> discs;
  for (int row = 0; row < base; ++row) {
    for (int k = 0; k < base - row; ++k) {
      discs.push_back(disc({10.0 + row + 2 * k, 1 + row * std::sqrt(3.0)}));
    }
  }
  return falling(std::move(discs), friction);
}

TEST(SupportAudit, ABodyRestsOnlyOnSomething) {
  EXPECT_EQ(Script(falling({disc({50, 1})})).all(0, rest).faults(1), "");
  EXPECT_THAT(Script(falling({disc({50, 1 + 1e-6})})).all(0, rest).faults(1),
              HasSubstr("body 0: no lawful forces hold it on its arc, by (0, 10) N"));
}

TEST(SupportAudit, ACeilingDoesNotPull) {
  EXPECT_THAT(Script(falling({disc({50, 99})})).all(0, rest).faults(1), lacks_forces());
}

TEST(SupportAudit, AStackStaysOnASlopeOnlyWithinTheCone) {
  const Vec2 tilted{3, -10};
  EXPECT_EQ(Script(column(5, 0.3001, tilted)).all(0, rest).faults(1), "");
  EXPECT_THAT(Script(column(5, 0.2999, tilted)).all(0, rest).faults(1), lacks_forces());
  EXPECT_THAT(Script(column(5, 0, tilted)).all(0, rest).faults(1), lacks_forces());
  EXPECT_EQ(Script(column(5, 0.1, tilted)).all(0, slide, {}, {2, 0}).faults(1), "");
}

TEST(SupportAudit, BoxesThatFrictionHoldsDoNotSlideApart) {
  Script script(column(2, 0.5, {3, -10}));
  EXPECT_THAT(script.arc(0, 0, rest).arc(0, 1, slide, {}, {0.1, 0}).faults(1), lacks_forces());
}

TEST(SupportAudit, ASlipHasFrictionAtItsBoundUntilItEnds) {
  const auto braking = [](double rate) {
    return Script(falling({box({50, 1}, {4, 0})}, 0.2)).all(0, slide, {4, 0}, {-rate, 0});
  };
  EXPECT_EQ(braking(2).all(2, rest).faults(9), "");
  EXPECT_THAT(braking(1.9999).faults(1), lacks_forces());
  EXPECT_THAT(braking(2.0001).faults(1), lacks_forces());
  EXPECT_THAT(braking(2).faults(3), lacks_forces());
  EXPECT_NEAR(energy_balance(braking(2).all(2, rest).until(9)).ledger.lost_to_resistance, 8, 1e-14);
}

TEST(SupportAudit, ARiderFallsWhenItsSupportHasLeft) {
  Scene scene = column(2, 0);
  scene.inputs = {{.time = 1, .kick = {2, 0}}};
  Script script(scene);
  script.all(0, rest).add(1, 0, KickInput{{2, 0}}).arc(1, 0, slide, {2, 0});
  EXPECT_EQ(script.faults(2), "");
  EXPECT_THAT(script.faults(2.5), HasSubstr("body 1: no lawful forces"));
  EXPECT_EQ(script.arc(2, 1, fly, {}, {0, -10}).faults(2.5), "");
}

TEST(SupportAudit, CopesWithMassRatiosAndRedundantContacts) {
  Scene scene = pyramid(4, 0.3);
  scene.bodies.back().mass = 1e9;
  EXPECT_EQ(Script(scene).all(0, rest).faults(1), "");
  set_materials(scene, 0, 0);
  EXPECT_THAT(Script(scene).all(0, rest).faults(1), lacks_forces());
  // Walls that fit the lowest row exactly keep it from spreading.
  scene.bodies.push_back(segment({9, 0}, {9, 9}));
  scene.bodies.push_back(segment({17, 0}, {17, 9}));
  EXPECT_EQ(Script(scene).all(0, rest).faults(1), "");
}

TEST(SupportAudit, ADiscRollsDownAtTwoThirdsOfThePull) {
  Scene scene = falling({disc({50, 1})}, 0.5);
  scene.world.gravity = {3, -10};
  scene.world.rotation = true;
  const auto rolling = [&](double rate, double spin_rate) {
    return Script(scene).arc(0, 0, slide, {}, {rate, 0}, {0, spin_rate});
  };
  EXPECT_EQ(rolling(2, -2).faults(1), "");
  EXPECT_THAT(rolling(2.5, -2.5).faults(1), lacks_forces());
  EXPECT_THAT(rolling(2.5, -1).faults(1), lacks_forces());  // It skids below the bound.
  EXPECT_THAT(Script(scene).all(0, rest).faults(1), lacks_forces());

  const EnergyBalance balance = energy_balance(rolling(2, -2).until(1));
  EXPECT_NEAR(balance.end.kinetic, 3, 1e-14);
  EXPECT_NEAR(balance.ledger.lost_to_resistance, 0, 1e-13);
  EXPECT_NEAR(balance.end.angular_momentum, -2 - 1, 1e-14);

  // A torque of 0.15 * 10 leaves half of the pull, and twice that holds the disc.
  scene.world.rolling_resistance = 0.15;
  EXPECT_EQ(rolling(1, -1).faults(1), "");
  EXPECT_THAT(rolling(1.1, -1.1).faults(1), lacks_forces());
  scene.world.rolling_resistance = 0.3001;
  EXPECT_EQ(Script(scene).all(0, rest).faults(1), "");
}

TEST(SupportAudit, DecelerationBrakesAndHolds) {
  Scene scene = scene_of({disc({50, 50}, {3, 4})});
  scene.world.deceleration = 5;
  EXPECT_EQ(Script(scene).all(0, slide, {3, 4}, {-3, -4}).all(1, rest).faults(2), "");
  EXPECT_THAT(Script(scene).all(0, slide, {3, 4}, {-4, -3}).faults(0.5), lacks_forces());
  EXPECT_THAT(Script(scene).all(0, fly, {3, 4}).faults(1), HasSubstr("no deceleration"));
  EXPECT_THAT(Script(scene).faults(1), HasSubstr("it rests, but moves"));

  scene.bodies[0].velocity = {};
  scene.world.gravity = {3, -4};
  EXPECT_EQ(Script(scene).all(0, rest).faults(1), "");
  scene.world.deceleration = 4.9;
  EXPECT_THAT(Script(scene).all(0, rest).faults(1), lacks_forces());
}

TEST(SupportAudit, AMotorPushesAlongXAlone) {
  Scene scene = falling({box({50, 1}), box({52, 1})}, 0.5);
  scene.player = Player{.run_speed = 5};
  scene.inputs = {{.kind = InputKind::run, .run = 1}};
  const MemoryTrace pushing =
      Script(scene).add(0, 0, RunInput{{}, 1}).all(0, slide, {}, {2, 0}).until(1);
  EXPECT_EQ(faults_of(pushing), "");
  EXPECT_NEAR(energy_balance(pushing).ledger.added_by_inputs, 4, 1e-14);

  scene.bodies = {box({50, 20})};
  Script in_the_air(scene);
  in_the_air.add(0, 0, RunInput{{5, 0}, 1});
  EXPECT_EQ(in_the_air.faults(1), "");
  EXPECT_THAT(Script(in_the_air).arc(0, 0, fly, {5, 0}).faults(1), lacks_forces());
  EXPECT_THAT(in_the_air.arc(0, 0, drive, {6, 0}, {0, -10}).faults(1),
              HasSubstr("player's speeds"));
}

TEST(SupportAudit, FindsASupportAcrossASeam) {
  Scene scene = falling({disc({50, 0.5}), segment({40, 99.5}, {60, 99.5})});
  scene.world.boundary = Boundary::wrap;
  EXPECT_EQ(Script(scene).all(0, rest).faults(1), "");
}

TEST(SupportAudit, AttractingBodiesRestOnlyAgainstEachOther) {
  const auto resting_at = [](double distance) {
    Scene scene = scene_of({disc({50, 50}), disc({50 + distance, 50})});
    scene.world.gravity_constant = 1;
    return Script(scene).all(0, rest).faults(1);
  };
  EXPECT_THAT(resting_at(2), testing::Not(lacks_forces()));
  EXPECT_THAT(resting_at(2.001), lacks_forces());
}

TEST(SupportAudit, ALargeHeapSleepsOnlyWithFriction) {
  EXPECT_EQ(Script(pyramid(30, 0.5)).all(0, step).all(0.01, sleep).faults(1), "");
  EXPECT_THAT(Script(pyramid(30, 0)).all(0, step).all(0.01, sleep).faults(1), lacks_forces());
  EXPECT_THAT(Script(pyramid(2, 0.5)).all(0, sleep).faults(1), HasSubstr("in no pile"));
}

/// Ten steps of 0.02 s, in each of which the velocity of every body changes by `change`.
Script stepped(const Scene& scene, Vec2 change) {
  Script script(scene);
  for (int k = 0; k < 10; ++k) script.all(0.02 * k, step, change * k);
  return script;
}

TEST(StepAudit, AStepTakesThePullAndLawfulImpulses) {
  const auto lacks_impulses = HasSubstr("no lawful impulses");
  const Scene in_the_air = falling({disc({50, 50}), disc({52, 50})});
  EXPECT_EQ(stepped(in_the_air, {0, -0.2}).faults(0.2), "");
  EXPECT_THAT(stepped(in_the_air, {}).faults(0.2), lacks_impulses);
  EXPECT_THAT(stepped(in_the_air, {0, -1}).faults(0.2), lacks_impulses);
  EXPECT_THAT(stepped(in_the_air, {0.05, -0.2}).faults(0.2), lacks_impulses);

  EXPECT_EQ(stepped(pyramid(12, 0.5), {}).faults(0.2), "");
  EXPECT_THAT(stepped(pyramid(12, 0), {}).faults(0.2), lacks_impulses);
}

TEST(StepAudit, BodiesThatCollideAndJoinAgainTakeNoStepThen) {
  constexpr double kStep = 1.0 / 64;
  Script script(falling({disc({50, 50}, {1, 0}), disc({52 + 4 * kStep, 50})}));
  double fall = 0;
  for (int k = 0; k < 8; ++k) {
    if (k == 4) script.impact(k * kStep, 0, BodyId{1}, {-0.5, 0});
    fall -= k == 4 ? 0 : 10 * kStep;
    script.arc(k * kStep, 0, step, {k < 4 ? 1 : 0.5, fall});
    script.arc(k * kStep, 1, step, {k < 4 ? 0 : 0.5, fall});
  }
  EXPECT_EQ(script.faults(8 * kStep), "");
}

TEST(StepAudit, AStepIsShortAndStraight) {
  const Scene scene = column(1, 0);
  EXPECT_THAT(Script(scene).all(0, step).faults(1), HasSubstr("its step lasts 1 s"));
  EXPECT_THAT(Script(scene).all(0, step, {}, {1, 0}).faults(0.01), HasSubstr("not straight"));
}

TEST(OverlapAudit, OnlyBodiesThatHaveBeenSteppedMayOverlapAndOnlyByTheBound) {
  const auto sinking = [](ArcKind kind, double depth) {
    Scene scene = scene_of({disc({50, 1}, {0, -1}), disc({20, 50}, {1, 0}), disc({22, 50})});
    return Script(scene).arc(0, 0, kind, {0, -1}).arc(0, 1, kind, {1, 0}).faults(depth);
  };
  const auto both = testing::AllOf(HasSubstr("past the bottom wall"), HasSubstr("overlap"));
  EXPECT_EQ(sinking(step, 0.049), "");
  EXPECT_THAT(sinking(step, 0.051), both);
  EXPECT_THAT(sinking(fly, 1e-6), both);
}

TEST(OverlapAudit, ABodyThatStartsInAWallMayStayButNotSink) {
  const Scene scene = falling({disc({50, 0.99})});
  EXPECT_EQ(Script(scene).all(0, rest).faults(1), "");
  EXPECT_THAT(Script(scene).faults(1), HasSubstr("past the bottom wall"));
}

TEST(ArcAudit, ANewArcKeepsTheVelocityAndTheSpin) {
  Scene scene = falling({disc({50, 1}, {1e-4, 0}), box({20, 1})}, 0.5);
  scene.world.rotation = true;
  const auto resting = [&] { return Script(scene).all(0, rest); };
  EXPECT_EQ(resting().faults(1), "");
  EXPECT_THAT(resting().arc(1, 0, slide, {}, {}, {0.1}).faults(1),
              HasSubstr("its spin changes by"));
  EXPECT_THAT(resting().arc(1, 1, rest, {}, {}, {1e-9}).faults(1), HasSubstr("cannot turn"));
  scene.bodies[0].velocity.x = 0.01;
  EXPECT_THAT(resting().faults(1), HasSubstr("its velocity changes by 0.01"));

  scene.bodies = {disc({50, 50})};
  EXPECT_THAT(Script(scene).arc(0, 0, fly, {}, {0, -10}, {0, 1}).faults(1),
              HasSubstr("in the air, but its spin changes"));
}

}  // namespace
}  // namespace carom::audit_test
