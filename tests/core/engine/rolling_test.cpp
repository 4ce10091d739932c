// Discs that turn, against closed forms.

#include <cmath>

#include <gtest/gtest.h>

#include "tests/core/engine/checks.hpp"

namespace carom::test {
namespace {

Scene turning_scene(std::vector<Body> bodies, double restitution, double friction) {
  Scene scene = falling_scene(std::move(bodies), restitution, friction);
  scene.world.rotation = true;
  return scene;
}

Rotation rotation_of(const Outcome& run, BodyId body, double time) {
  Replay replay(run.trace);
  replay.seek(time);
  return replay.rotation(body);
}

TEST(Rolling, ASkidEndsAtTwoThirdsOfTheSpeed) {
  const Outcome run(turning_scene({disc({10, 1}, {6, 0})}, 0, 0.2), 3);  // The skid takes 1 s.
  EXPECT_TRUE(near(run.state(0, 3), {{23, 1}, {4, 0}}, 1e-13));
  EXPECT_NEAR(rotation_of(run, 0, 3).spin, -4, 1e-13);
  EXPECT_NEAR(rotation_of(run, 0, 3).angle, -10, 1e-13);
}

TEST(Rolling, DownASlopeDependsOnTheInertiaUnlessItSlips) {
  const auto speed_after_a_second = [](double inertia, double friction) {
    Scene scene = turning_scene({disc({10, 1})}, 0, friction);
    scene.world.gravity = {6, -8};
    scene.bodies[0].inertia = inertia;
    return Outcome(scene, 1).state(0, 1).velocity.x;
  };
  EXPECT_NEAR(speed_after_a_second(0.5, 1), 4, 1e-13);
  EXPECT_NEAR(speed_after_a_second(1, 1), 3, 1e-13);
  EXPECT_NEAR(speed_after_a_second(0.5, 0.125), 5, 1e-13);
}

TEST(Rolling, ResistanceStopsADisc) {
  Scene scene = turning_scene({disc({10, 1}, {3, 0})}, 0, 0.5);
  scene.bodies[0].spin = -3;
  scene.world.rolling_resistance = 0.03;  // It slows by 0.03 g / 1.5.
  EXPECT_TRUE(near(Outcome(scene, 100).state(0, 100), {{32.5, 1}, {}}, 1e-12));
  EXPECT_TRUE(rests_from(scene, 15.1));
}

TEST(Rolling, ADiscKeepsItsEnergyOverARoughPeg) {
  const Outcome run(
      turning_scene({disc({50.03, 50 + std::sqrt(25 - 0.0009)}), fixed(disc({50, 50}, {}, 4))}, 0,
                    5),
      3.5);
  const BodyState end = run.state(0, 3.5);
  const double spin = rotation_of(run, 0, 3.5).spin;
  EXPECT_GT(end.position.x, 50.5);
  EXPECT_NEAR(spin, -length(end.velocity), 1e-12);
  EXPECT_NEAR(0.75 * spin * spin + 10 * end.position.y, 10 * run.state(0, 0).position.y, 1e-11);
}

TEST(Spin, IsTurnedIntoSpeedByARoughBounce) {
  Scene scene = turning_scene({disc({50, 6})}, 0.5, 1);
  scene.bodies[0].spin = 9;
  const Outcome run(scene, 1.5);
  EXPECT_TRUE(near(run.state(0, 1.5).velocity, {-3, 0}, 1e-13));
  EXPECT_NEAR(rotation_of(run, 0, 1.5).spin, 3, 1e-13);
}

TEST(Spin, IsPassedOnInAnImpact) {
  Scene scene = turning_scene({disc({40, 50}, {5, 0}), disc({47, 50})}, 1, 1);
  scene.world.gravity = {};
  scene.bodies[0].spin = 6;
  const Outcome run(scene, 2);  // An impulse of 1 stops the slip of 6.
  EXPECT_TRUE(near(run.state(1, 2).velocity, {5, 1}, 1e-13));
  EXPECT_NEAR(rotation_of(run, 0, 2).spin, 4, 1e-13);
  EXPECT_NEAR(rotation_of(run, 1, 2).spin, -2, 1e-13);
}

}  // namespace
}  // namespace carom::test
