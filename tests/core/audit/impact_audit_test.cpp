// The laws of impacts, on runs that are written by hand.

#include <cmath>

#include <gmock/gmock.h>

#include "core/audit/angular_momentum.hpp"
#include "tests/core/audit/script.hpp"

namespace carom::audit_test {
namespace {

using testing::HasSubstr;
using enum ImpactLaw;

/// A disc that meets the floor at time 0 with the velocity (3, -4), and keeps half of its approach.
Scene skimming(double friction) {
  Scene scene = scene_of({disc({50, 1}, {3, -4})});
  scene.world.rotation = true;
  set_materials(scene, 0.5, friction);
  return scene;
}

Script hit(const Scene& scene, double rub, double spin, ImpactLaw law = pair) {
  return Script(scene).impact(0, 0, Wall::bottom, {rub, 6}, law, {spin, 0});
}

TEST(ImpactAudit, FrictionActsAtTheRim) {
  // A third of the slip goes into the centre, and two thirds into the rim.
  EXPECT_EQ(hit(skimming(1), -1, -2).faults(1), "");
  EXPECT_THAT(hit(skimming(1), -3, 0).faults(1), HasSubstr("the spin of the first"));
  EXPECT_THAT(hit(skimming(1), -0.6, -1.2).faults(1), HasSubstr("their slip"));
  EXPECT_EQ(hit(skimming(0.1), -0.6, -1.2).faults(1), "");
  EXPECT_THAT(hit(skimming(0.1), -1, -2).faults(1), HasSubstr("their slip"));

  const EnergyBalance balance = energy_balance(hit(skimming(1), -1, -2).until(1));
  EXPECT_NEAR(balance.ledger.lost_in_impacts, 12.5 - 4 - 1, 1e-14);
  EXPECT_LT(balance.relative_drift(), 1e-15);
}

TEST(ImpactAudit, RollingResistanceActsAgainstTheSpinUpToItsBound) {
  Scene scene = skimming(0);
  scene.bodies[0].spin = 2;
  scene.world.rolling_resistance = 0.1;
  EXPECT_EQ(hit(scene, 0, -1.2).faults(1), "");
  EXPECT_THAT(hit(scene, 0, -1).faults(1), HasSubstr("their relative spin"));
  EXPECT_THAT(hit(scene, 0, -2).faults(1), HasSubstr("their relative spin"));
  EXPECT_EQ(hit(scene, 0, -1, joint).faults(1), "");
  EXPECT_THAT(hit(scene, 0, -2, joint).faults(1), HasSubstr("its couple"));
  scene.world.rolling_resistance = 1;
  EXPECT_EQ(hit(scene, 0, -2).faults(1), "");
}

TEST(ImpactAudit, TwoRoughDiscsKeepTheirAngularMomentum) {
  Scene scene = scene_of({disc({0, 0}, {2, 3}), disc({2, 0})});
  scene.world.boundary = Boundary::open;
  set_materials(scene, 0, 1);
  EXPECT_EQ(torque_source(scene), TorqueSource::contacts);
  scene.world.rotation = true;
  EXPECT_EQ(torque_source(scene), TorqueSource::none);
  EXPECT_EQ(torque_source(skimming(1)), TorqueSource::outside);

  const auto with_spins = [&](double second) {
    return Script(scene).impact(0, 0, BodyId(1), {-1, -0.5}, pair, {-1, second}).until(1);
  };
  EXPECT_EQ(faults_of(with_spins(-1)), "");
  EXPECT_NEAR(energy_balance(with_spins(-1)).end.angular_momentum, 0, 1e-15);
  EXPECT_NE(faults_of(with_spins(1)), "");
}

TEST(ImpactAudit, OnlyASlowImpactIsALanding) {
  const auto landing = [](double speed) {
    Scene scene = falling({disc({50, 1}, {0, -speed})});
    set_materials(scene, 0.5, 0);
    return Script(scene).impact(0, 0, Wall::bottom, {0, speed}).all(0, ArcKind::rest).faults(1);
  };
  EXPECT_EQ(landing(5e-4), "");
  EXPECT_THAT(landing(0.01), HasSubstr("part at 0, expected 0.005"));
}

TEST(ImpactAudit, InAPileAnImpactIsPlasticIfItIsSlowForTheStep) {
  const auto landing = [](double speed) {
    Scene scene = falling({disc({50, 1}, {0, -speed})});
    set_materials(scene, 0.5, 0);
    Script script(scene);
    script.impact(0, 0, Wall::bottom, {0, speed}).all(0, ArcKind::step);
    return script.all(0.02, ArcKind::sleep).faults(1);
  };
  EXPECT_EQ(landing(2), "");
  EXPECT_THAT(landing(20), HasSubstr("not slow for a step"));
}

TEST(ImpactAudit, ARunnerStopsDeadAtAWallWithNoFriction) {
  Scene scene = scene_of({box({99, 50}, {0, 1})});
  set_materials(scene, 0.5, 1);
  scene.player = Player{.run_speed = 5};
  const auto stopping = [&](int direction, double rub) {
    return Script(scene)
        .add(0, 0, RunInput{{5, 0}, direction})
        .impact(0, 0, Wall::right, {-5, rub});
  };
  EXPECT_EQ(stopping(1, 0).faults(1), "");
  EXPECT_THAT(stopping(1, -1).faults(1), HasSubstr("their slip"));
  EXPECT_THAT(stopping(0, -1).faults(1), HasSubstr("expected 2.5"));
}

TEST(ImpactAudit, JointImpactsPushWithinTheConeAndTogetherGainNothing) {
  Scene scene = scene_of({disc({50, 3}, {0, -2}), disc({50, 1})});
  set_materials(scene, 1, 0.1);
  const auto stack = [&](Vec2 between, double floor) {
    Script script(scene);
    return script.impact(0, 0, BodyId(1), between, joint)
        .impact(0, 1, Wall::bottom, {0, floor}, joint);
  };
  // After the first of these, the two have five times their energy.
  EXPECT_EQ(stack({0, 4}, 4).faults(1), "");
  EXPECT_THAT(stack({0, 4.001}, 4.001).faults(1), HasSubstr("joint impacts of this instant gain"));
  EXPECT_EQ(stack({0.29, 3}, 3).faults(1), "");
  EXPECT_THAT(stack({0.31, 3}, 3).faults(1), HasSubstr("its friction is"));
  EXPECT_THAT(stack({0, -1}, 0).faults(0), HasSubstr("pulls them together"));
  EXPECT_NEAR(energy_balance(stack({0, 3}, 3).until(1)).ledger.lost_in_impacts, 1.5, 1e-15);

  scene.bodies[0].mass = 1e9;
  EXPECT_EQ(stack({0, 3}, 3e9).faults(1), "");
  EXPECT_NEAR(energy_balance(stack({0, 3}, 3e9).until(1)).ledger.lost_in_impacts, 1.5e9, 1e-6);
  scene.bodies[0].position.y += 1e-6;
  EXPECT_THAT(stack({0, 3}, 3e9).faults(1), HasSubstr("m apart"));
}

TEST(HopLaws, ExcuseHopsAndMissingForcesInFormat1Alone) {
  const auto is_lawful_then = [](const MemoryTrace& run) {
    return audit_run(run, Promise::of_engine_1(run.scene())).findings.count() == 0;
  };
  const auto hopping = [](double speed) {
    return Script(falling({disc({50, 1})})).impact(0, 0, Wall::bottom, {0, speed}, hop).until(0.01);
  };
  EXPECT_TRUE(is_lawful_then(hopping(0.1)));
  EXPECT_FALSE(is_lawful_then(hopping(1)));
  EXPECT_THAT(faults_of(hopping(0.1)), HasSubstr("only a run of engine version 1 may have hops"));
  EXPECT_TRUE(is_lawful_then(Script(falling({disc({50, 1.001})})).all(0, ArcKind::sleep).until(1)));
}

TEST(Audit, CatchesAKeyframeWithAnotherSpin) {
  const MemoryTrace run =
      edited<Keyframe>(hit(skimming(1), -1, -2).until(1),
                       [](Keyframe& keyframe) { keyframe.rotations[0].angle = 1e-9; });
  EXPECT_THAT(faults_of(run), HasSubstr("a keyframe has body 0 turned by"));
}

}  // namespace
}  // namespace carom::audit_test
