// Lasting contact among a few bodies, and impacts of one instant, against closed forms.

#include <cmath>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/base/errors.hpp"
#include "tests/core/engine/checks.hpp"

namespace carom::test {
namespace {

TEST(Resting, ABallDrivenIntoACornerOrAVStaysThere) {
  for (const double restitution : {0.0, 0.3, 0.7}) {
    for (const double friction : {0.0, 0.3}) {
      Scene corner = falling_scene({disc({20, 5}, {-9, -3})}, restitution, friction);
      corner.world.gravity = {-4, -10};
      EXPECT_TRUE(rests_from(corner, 40));
      for (const double opening : {2.0, 10.0, 40.0}) {
        const Scene v =
            falling_scene({disc({50.3, 45}, {0.5, -9}), segment({50 - opening, 50}, {50, 10}),
                           segment({50, 10}, {50 + opening, 50})},
                          restitution, friction);
        EXPECT_TRUE(rests_from(v, 60)) << restitution << " " << friction << " " << opening;
      }
    }
  }
}

TEST(Resting, AStackOfFiveBoxesStandsUntilItsBaseIsKickedAway) {
  Scene scene = falling_scene({}, 0, 0);
  for (int k = 0; k < 5; ++k) scene.bodies.push_back(box({50, 1.0 + 2 * k}, {2, 2}));
  for (Body& body : scene.bodies) body.restitution = 0.2;
  EXPECT_TRUE(rests_from(scene, 2));
  scene.inputs = {{.time = 10, .kick = {20, 0}}};
  const Outcome run(scene, 20);
  EXPECT_TRUE(near(run.state(4, 9).position, {50, 9}, 1e-12));
  EXPECT_TRUE(near(run.state(4, 20), {{50, 7}, {}}, 1e-9));
}

TEST(Resting, AGridThatExactlyFillsItsBoxSleeps) {
  std::vector<Body> discs;
  for (const double y : {1, 3, 5}) {
    for (const double x : {1, 3, 5}) discs.push_back(disc({x, y}));
  }
  Scene scene = falling_scene(discs, 0.5, 0.3);
  scene.world.size.x = 6;
  EXPECT_TRUE(rests_from(scene, 10));
}

TEST(Resting, TwoAttractingInelasticDiscsStopInTouch) {
  Scene scene = falling_scene({disc({45, 50}), disc({55, 50})}, 0.5, 0);
  scene.world.gravity = {};
  scene.world.gravity_constant = 10;
  EXPECT_TRUE(rests_from(scene, 60));
  EXPECT_TRUE(near(Outcome(scene, 60).state(0, 60).position, {49, 50}, 1e-8));
}

TEST(Resting, CostsNothingWhateverTheRatioOfTheMasses) {
  for (const double mass : {1.0, 1e4, 1e9}) {
    const Scene scene =
        falling_scene({disc({50, 1}), disc({50, 3}, {}, 1, mass), box({50, 5}, {2, 2})}, 0.5, 0.3);
    const Outcome run(scene, 1e6);
    EXPECT_EQ(run.progress.events, 3U);
    EXPECT_TRUE(near(run.state(1, 1e6), {{50, 3}, {}}, 0));
  }
}

TEST(Resting, ThreeDiscsInAPitTwoWideStandInATriangle) {
  Scene scene = falling_scene({disc({1, 1}), disc({3, 1}), disc({2.1, 5})}, 0.5, 0);
  scene.world.size.x = 4;
  EXPECT_TRUE(rests_from(scene, 20));
  EXPECT_TRUE(near(Outcome(scene, 20).state(2, 20).position, {2, 1 + std::sqrt(3.0)}, 1e-5));
}

TEST(Islands, ARiderStaysOnASlowLift) {
  Scene scene =
      falling_scene({box({50, 10}, {4, 2}, {0, 1e-3}), box({50, 12}, {2, 2}, {0, 1e-3})}, 0, 0.5);
  scene.bodies[0].falls = false;
  scene.bodies[0].mass = 1e9;
  const double sinking = 10 / (1e9 + 1);  // Under the rider's weight.
  const BodyState wanted{{50, 12 + 0.1 - sinking * 5000}, {0, 1e-3 - sinking * 100}};
  EXPECT_TRUE(near(Outcome(scene, 100).state(1, 100), wanted, 1e-10));
}

/// Five boxes on each other, where gravity leans by 3 in 4.
Scene stack_on_a_slope(double friction) {
  std::vector<Body> boxes(5);
  for (std::size_t k = 0; k < boxes.size(); ++k)
    boxes[k] = box({10, 1 + 2 * static_cast<double>(k)}, {2, 2});
  Scene scene = falling_scene(boxes, 0, friction);
  scene.world.gravity = {6, -8};
  return scene;
}

TEST(Islands, AStackSlidesAsOneOrIsHeldAsCoulombSays) {
  EXPECT_TRUE(near(Outcome(stack_on_a_slope(0), 2).state(4, 2), {{22, 9}, {12, 0}}, 1e-12));
  EXPECT_TRUE(near(Outcome(stack_on_a_slope(0.5), 2).state(4, 2), {{14, 9}, {4, 0}}, 1e-12));
  EXPECT_TRUE(near(Outcome(stack_on_a_slope(0.76), 2).state(4, 2), {{10, 9}, {}}, 0));
}

TEST(Islands, ABoxDragsThePlankUnderItUntilBothHaveOneSpeed) {
  Scene scene = falling_scene({box({20, 0.5}, {30, 1}), box({10, 2}, {2, 2}, {4, 0})}, 0, 0);
  scene.bodies[0].mass = 3;
  scene.bodies[1].friction = 0.3;
  const Outcome run(scene, 3);  // The slip of 4 m/s falls by 3 + 1 m/s each second.
  EXPECT_TRUE(near(run.state(0, 3), {{22.5, 0.5}, {1, 0}}, 1e-12));
  EXPECT_TRUE(near(run.state(1, 3), {{14.5, 2}, {1, 0}}, 1e-12));
}

TEST(Islands, ADiscPassesBetweenAWallAndAnotherWithNoRoomToSpare) {
  for (const double restitution : {0.0, 0.2, 0.6}) {
    Scene scene = falling_scene({disc({1, 23}, {0, -8}), fixed(disc({3, 20}))}, restitution, 0);
    scene.world.gravity.x = 0.5;
    const Outcome run(scene, 0.8);
    EXPECT_LT(run.state(0, 0.8).position.y, 16) << restitution;
    EXPECT_TRUE(is_lawful(run)) << restitution;
  }
}

TEST(Islands, ANarrowWedgeStopsASlowDiscByAnImpact) {
  Scene scene = falling_scene({disc({29.9, 1}, {0.01, 0}), segment({10, 2.2}, {90, 1.4})}, 0, 0);
  const Outcome run(scene, 100);
  // The roof falls by 1 in 100, and is 2 high at x = 30.
  EXPECT_TRUE(near(run.state(0, 100), {{30 - 100 * (std::sqrt(1.0001) - 1), 1}, {}}, 1e-9));
  EXPECT_TRUE(is_lawful(run));
}

TEST(Deceleration, StopsABodyAfterItsSquaredSpeedOverTwiceThat) {
  const Scene scene{.world = {.size = {100, 100}, .deceleration = 0.5},
                    .bodies = {disc({10, 10}, {3, 4})}};
  const Outcome run(scene, 1e6);
  EXPECT_TRUE(near(run.state(0, 4), {{19.6, 22.8}, {1.8, 2.4}}, 1e-13));
  EXPECT_TRUE(near(run.state(0, 1e6), {{25, 30}, {}}, 1e-13));
}

TEST(JointImpacts, ADiscThatHitsTwoAtOnceReboundsAlongItsAxis) {
  const Scene scene{.world = {.size = {100, 100}},
                    .bodies = {disc({40, 50}, {5, 0}), disc({50, 51}), disc({50, 49})}};
  const Outcome run(scene, 3);
  EXPECT_TRUE(near(run.state(0, 3).velocity, {-1, 0}, 1e-13));
  EXPECT_TRUE(near(run.state(1, 3).velocity, {3, std::sqrt(3.0)}, 1e-13));
  EXPECT_TRUE(near(run.state(2, 3).velocity, {3, -std::sqrt(3.0)}, 1e-13));
}

TEST(JointImpacts, ACornerOfTheWallsIsTwoExactReflections) {
  const Scene scene{.world = {.size = {12, 9}}, .bodies = {disc({1, 1}, {3, 1})}};
  const Outcome run(scene, 7001);  // It meets a corner every 70 s.
  EXPECT_TRUE(near(run.state(0, 7001), {{4, 2}, {3, 1}}, 0));
  for (const ReplayedEvent& replayed : run.events())
    ASSERT_EQ(replayed.event.kind(), EventKind::reflect);
}

TEST(JointImpacts, AHeavyBodyDoesNotRubALightOneWithoutEnd) {
  for (const double offset : {0.3, 0.5, 1.0}) {
    Scene scene = falling_scene({disc({50, 1}), disc({50 + offset, 4}, {0, -5}, 1, 1e9)}, 1, 0.7);
    scene.world.rotation = true;
    EXPECT_TRUE(is_lawful(Outcome(scene, {.until = 1, .work = 1'000'000}))) << offset;
  }
}

TEST(JointImpacts, AnElasticDiscThatCrossesASlotOfItsWidthHasNoAnswer) {
  const Scene scene{.world = {.size = {2, 100}}, .bodies = {disc({1, 50}, {1, 1})}};
  EXPECT_THAT([&] { const Outcome run(scene, 1); },
              testing::ThrowsMessage<WedgedError>(testing::HasSubstr("body 0 is wedged against")));
}

// Galperin's count of the collisions is pi times the root of the ratio of the masses.
Scene squeezed(double mass) {
  return {.world = {.size = {100, 100}},
          .bodies = {disc({1, 50}), disc({4, 50}, {-1, 0}, 1, mass)}};
}

TEST(JointImpacts, AnElasticSqueezeTakesGalperinsCountOfCollisions) {
  const Outcome run(squeezed(1e6), 2);
  EXPECT_EQ(run.progress.listed, 3141U);
  const double energy =
      1e6 * length_squared(run.state(1, 2).velocity) + length_squared(run.state(0, 2).velocity);
  EXPECT_NEAR(energy, 1e6, 1e-6);
}

TEST(JointImpacts, ALimitOnWorkStopsARunInsideAnInstant) {
  Simulator simulator(std::make_shared<const Scene>(squeezed(1e14)), nullptr);
  EXPECT_EQ(simulator.advance({.until = 2, .work = 1000}), Stop::work);
  EXPECT_LT(simulator.time(), 1);
  EXPECT_LT(simulator.work(), 1'000'000U);
}

}  // namespace
}  // namespace carom::test
