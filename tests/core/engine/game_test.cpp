// Uniform gravity, friction, obstacles and inputs, against closed forms.

#include <cmath>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/base/errors.hpp"
#include "tests/core/engine/checks.hpp"

namespace carom::test {
namespace {

TEST(Bouncing, ABallStopsWhenTheSumOfItsBouncesIsOver) {
  const Scene scene = falling_scene({disc({50, 6})}, 0.5, 0);
  EXPECT_TRUE(near(Outcome(scene, 2).state(0, 1.5), {{50, 2.25}, {}}, 1e-13));
  EXPECT_TRUE(rests_from(scene, 3));
}

TEST(Bouncing, FrictionTakesItsShareOfTheNormalImpulse) {
  const Outcome run(falling_scene({disc({9, 6}, {10, 0})}, 0.5, 0.2), 1.5);
  EXPECT_TRUE(near(run.state(0, 1.5).velocity, {10 - 0.2 * 15, 0}, 1e-13));
}

TEST(Bouncing, RestitutionFallsBelowTheSoftSpeed) {
  Scene scene = falling_scene({disc({50, 6})}, 0.8, 0);
  scene.world.soft_speed = 40;
  EXPECT_NEAR(Outcome(scene, 1.1).state(0, 1.1).velocity.y, 10 * 0.8 / 4 - 1, 1e-13);
}

TEST(Drag, StopsABodyAfterItsSpeedOverTheDrag) {
  const Scene scene{.world = {.size = {100, 100}, .drag = 0.5},
                    .bodies = {disc({90, 50}, {10, 0})}};
  const Outcome run(scene, 1e12);
  EXPECT_NEAR(run.state(0, 4).velocity.x, -10 * std::exp(-2.0), 1e-13);
  EXPECT_TRUE(near(run.state(0, 1e12), {{99 - 11, 50}, {}}, 1e-12));
}

TEST(Shapes, EveryPairMeetsWhereGeometrySays) {
  struct Case {
    Body moving;
    Body obstacle;
    double time;
    Vec2 velocity_after;
  };
  const Body ball = disc({10, 50}, {1, 0});
  const Body crate = box({10, 50}, {2, 2}, {1, 0});
  for (const Case& pair : {
           Case{ball, fixed(box({30, 50}, {4, 4})), 17, {-1, 0}},
           Case{ball, fixed(box({30, 47.4}, {4, 4})), 17.2, {-0.28, 0.96}},
           Case{ball, segment({20, 40}, {40, 60}), 20 - std::sqrt(2.0), {0, 1}},
           Case{ball, segment({30, 49.4}, {40, 30}), 19.2, {-0.28, 0.96}},
           Case{ball, segment({30, 50}, {40, 50}), 19, {-1, 0}},
           Case{crate, fixed(disc({30, 48.4})), 18.2, {-0.28, 0.96}},
           Case{crate, fixed(box({30, 51}, {4, 4})), 17, {-1, 0}},
           Case{crate, segment({20, 40}, {40, 60}), 18, {0, 1}},
           Case{crate, segment({30, 50.5}, {40, 55}), 19, {-1, 0}},
           Case{crate, box({30, 51}, {4, 4}), 17, {0, 0}},
           Case{crate, disc({30, 50}), 18, {0, 0}},
       }) {
    const Outcome run({.world = {.size = {100, 100}}, .bodies = {pair.moving, pair.obstacle}}, 25);
    ASSERT_EQ(run.progress.listed, 1U) << pair.time;
    EXPECT_NEAR(run.events()[0].time, pair.time, 1e-13);
    EXPECT_TRUE(near(run.state(0, 25).velocity, pair.velocity_after, 1e-13)) << pair.time;
  }
}

TEST(Shapes, ADiscFallsThroughAGapOfExactlyItsWidth) {
  const Outcome run(
      falling_scene({disc({10.5, 90}), fixed(box({7, 50}, {6, 8})), segment({12, 40}, {12, 80})}, 0,
                    0),
      20);
  EXPECT_NEAR(run.state(0, 20).position.y, 1, 1e-9);
}

TEST(Wrap, DiscsCollideAcrossTheSeam) {
  Scene scene{.world = {.size = {100, 100}, .boundary = Boundary::wrap},
              .bodies = {disc({98, 50}, {1, 0}), disc({2, 50})}};
  const Outcome run(scene, 50);
  EXPECT_TRUE(near(run.state(0, 50).velocity, {}, 0));
  EXPECT_TRUE(near(run.state(1, 50), {{50, 50}, {1, 0}}, 0));
}

TEST(Wrap, ABoxSlidesRoundAndRoundOnAFloorAsWideAsTheWorld) {
  Scene scene = falling_scene({box({10, 3}, {2, 2}, {7, 0}), fixed(box({50, 1}, {100, 2}))}, 0, 0);
  scene.world.boundary = Boundary::wrap;
  EXPECT_TRUE(near(Outcome(scene, 50).state(0, 50), {{60, 3}, {7, 0}}, 1e-11));
}

TEST(Sliding, TenSegmentsInALineAreOne) {
  const Vec2 top{10, 70};
  const Vec2 down{0.8, -0.6};
  Scene scene = falling_scene({disc(top + perpendicular(down) + down)}, 0, 0.25);
  for (int k = 0; k < 10; ++k)
    scene.bodies.push_back(segment(top + down * (7.3 * k), top + down * (7.3 * (k + 1))));
  const Outcome run(scene, 5.9);
  const double acceleration = 10 * (0.6 - 0.25 * 0.8);
  const BodyState wanted{scene.bodies[0].position + down * (acceleration * 5.9 * 5.9 / 2),
                         down * (acceleration * 5.9)};
  EXPECT_TRUE(near(run.state(0, 5.9), wanted, 1e-10));
  EXPECT_EQ(run.progress.listed, 0U);
}

TEST(Sliding, TenAdjoiningBoxesAreOne) {
  for (const Body& slider : {box({11, 21.3}, {1, 1}, {15, 0}), disc({11, 21.3}, {15, 0}, 0.5)}) {
    Scene scene = falling_scene({slider}, 0, 0.2);
    for (int k = 0; k < 10; ++k)
      scene.bodies.push_back(fixed(box({13.3 + 6.6 * k, 20.1}, {6.6, 1.4})));
    const Outcome run(scene, 10);
    EXPECT_TRUE(near(run.state(0, 10), {{11 + 15 * 15 / (2 * 0.2 * 10), 21.3}, {}}, 1e-10));
    EXPECT_EQ(run.progress.listed, 0U);
  }
}

TEST(Sliding, ABoxThatLandsExactlyAtAJointSlidesOn) {
  const Outcome run(falling_scene({box({44, 27}, {2, 2}, {5, 0}), fixed(box({55, 20}, {10, 2})),
                                   fixed(box({45, 20}, {10, 2}))},
                                  0, 0),
                    2);
  EXPECT_TRUE(near(run.state(0, 2), {{54, 22}, {5, 0}}, 1e-10));
}

TEST(Sliding, ABallLeavesAPegWhereItsWeightNoLongerBendsItsPath) {
  // From the top at speed v, it leaves at cos(angle) = (2 + v^2 / gR) / 3.
  const Outcome run(falling_scene({disc({50, 55}, {1, 0}), fixed(disc({50, 50}, {}, 4))}, 0, 0), 2);
  const std::vector<ReplayedEvent> events = run.events();
  ASSERT_EQ(events.back().event.kind(), EventKind::fly);
  EXPECT_NEAR(events.back().first_after.position.y, 50 + 5 * (2 + 1.0 / 50) / 3, 1e-8);
  EXPECT_EQ(run.progress.listed, 0U);
}

TEST(Sliding, ABallGoesOverAConvexJointWithoutLosingEnergy) {
  const Outcome run(falling_scene({disc({49, 51}, {0.5, 0}), segment({10, 50}, {50, 50}),
                                   segment({50, 50}, {90, 40})},
                                  0, 0),
                    5);
  const BodyState end = run.state(0, 5);
  EXPECT_GT(end.position.x, 55);
  EXPECT_NEAR(length_squared(end.velocity) / 2 + 10 * end.position.y, 0.125 + 510, 1e-10);
  EXPECT_LT(run.progress.events, 20U);
}

TEST(Sliding, FrictionHoldsABallOnAGentleSlope) {
  const Scene scene = falling_scene({disc({14.6, 37.8}), segment({10, 40}, {50, 10})}, 0, 0.8);
  EXPECT_TRUE(near(Outcome(scene, 100).state(0, 100), {{14.6, 37.8}, {}}, 0));
}

TEST(Collapse, ThreeInelasticDiscsGoOnTogether) {
  Scene scene = falling_scene({disc({10, 50}, {1, 0}), disc({13, 50}), disc({17, 50})}, 0.05, 0);
  scene.world.gravity = {};
  EXPECT_TRUE(near(Outcome(scene, 9).state(1, 9), {{49.0 / 3, 50}, {1.0 / 3, 0}}, 1e-6));
}

Scene platformer(std::vector<Body> level, std::vector<Input> inputs) {
  level.insert(level.begin(), box({10, 1}, {2, 2}));
  Scene scene = falling_scene(level, 0, 0.5);
  scene.player = Player{.run_speed = 4, .jump_speed = 10};
  scene.inputs = std::move(inputs);
  return scene;
}

Input run_at(double time, int direction) {
  return {.time = time, .kind = InputKind::run, .run = direction};
}
Input jump_at(double time) { return {.time = time, .kind = InputKind::jump}; }

TEST(Player, RunsAtItsSpeedDespiteFrictionAndJumpsOnlyFromTheGround) {
  const Outcome run(platformer({}, {run_at(1, 1), jump_at(2), jump_at(2.5), run_at(6, 0)}), 10);
  EXPECT_TRUE(near(run.state(0, 3), {{18, 6}, {4, 0}}, 1e-12));
  EXPECT_TRUE(near(run.state(0, 10), {{30, 1}, {}}, 1e-11));
}

TEST(Player, StopsAtAWallAndRunsOnOnceItHasJumpedIt) {
  const Outcome run(platformer({fixed(box({30, 1.5}, {20, 3}))}, {run_at(0, 1), jump_at(5)}), 8);
  EXPECT_TRUE(near(run.state(0, 4), {{19, 1}, {}}, 1e-12));
  EXPECT_GT(run.state(0, 8).position.x, 29);
  EXPECT_NEAR(run.state(0, 8).position.y, 4, 1e-12);
}

TEST(Player, RunsUpARamp) {
  const Outcome run(platformer({segment({15, 0}, {55, 20})}, {run_at(0, 1)}), 6);
  EXPECT_TRUE(near(run.state(0, 6), {{34, 11}, {4, 2}}, 1e-10));
}

TEST(Player, PushesACrateAndJumpsFromOne) {
  const Outcome pushing(platformer({box({15, 1}, {2, 2})}, {run_at(0, 1)}), 5);
  EXPECT_GT(pushing.state(1, 5).position.x, 25);
  Scene standing = platformer({box({10, 1}, {4, 2})}, {jump_at(0.3)});
  standing.bodies[0].position.y = 3;
  EXPECT_NEAR(Outcome(standing, 1.3).state(0, 1.3).position.y, 8, 1e-12);
}

TEST(Player, RunsUpARampToTheLeftAsToTheRight) {
  Scene scene = platformer({segment({85, 0}, {45, 20})}, {run_at(0, -1)});
  scene.bodies[0].position.x = 90;
  EXPECT_TRUE(near(Outcome(scene, 6).state(0, 6), {{66, 11}, {-4, 2}}, 1e-10));
}

TEST(Player, StopsInADeadEndAndBehindACrateAtAWall) {
  // The box's top corner, at a height of 2, meets the roof at x = 40.
  const Outcome roofed(platformer({segment({20, 4}, {60, 0})}, {run_at(0, 1)}), 1000);
  EXPECT_TRUE(near(roofed.state(0, 1000), {{39, 1}, {}}, 1e-10));
  EXPECT_LT(roofed.progress.events, 20U);
  const Outcome pushing(platformer({box({15, 1}, {2, 2})}, {run_at(0, 1)}), 1000);
  EXPECT_TRUE(near(pushing.state(0, 1000), {{97, 1}, {}}, 1e-10));
  EXPECT_LT(pushing.progress.events, 100U);
}

TEST(Arcs, ThatOverflowStopTheRunBeforeTheyReachTheTrace) {
  const Scene dragged{.world = {.size = {10, 10}, .drag = 1e30},
                      .bodies = {disc({5, 5}, {1e25, 0})}};
  Scene on_a_peg = falling_scene({disc({50.1, 50 + std::sqrt(3.99)}), fixed(disc({50, 50}))}, 0, 0);
  on_a_peg.world.gravity.y = -1e69;
  for (const Scene& scene : {dragged, on_a_peg}) {
    const auto shared = std::make_shared<const Scene>(scene);
    MemoryTrace trace(shared);
    Simulator simulator(shared, &trace);
    EXPECT_THAT([&] { simulator.advance({.until = 1}); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("body 0 bends too quickly")));
    simulator.finish();
    EXPECT_TRUE(
        std::ranges::all_of(history_of(trace).terms, [](Vec2 term) { return is_finite(term); }));
  }
}

}  // namespace
}  // namespace carom::test
