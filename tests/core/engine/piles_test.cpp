// Piles, which are stepped.

#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "core/numbers/random.hpp"
#include "core/scene/contact_bounds.hpp"
#include "tests/core/engine/checks.hpp"

namespace carom::test {
namespace {

/// Discs of radius 1 that fall from a loose lattice into a box that it fills.
Scene pit(int columns, int rows) {
  Random random(1);
  std::vector<Body> discs;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      discs.push_back(
          disc({1.5 + 2.3 * column + random.uniform(0, 0.2), 2 + 2.5 * row}, random.normal_pair()));
    }
  }
  Scene scene = falling_scene(discs, 0.3, 0.3);
  scene.world.size.x = 2.3 * columns + 1.5;
  return scene;
}

std::ptrdiff_t steps_after(const Outcome& run, double time) {
  return std::ranges::count_if(run.events(), [time](const ReplayedEvent& replayed) {
    return replayed.event.kind() == EventKind::step && replayed.time > time;
  });
}

TEST(Piles, SettleWithinTheirBoundOnOverlap) {
  for (const bool rotation : {false, true}) {
    Scene scene = pit(12, 10);
    scene.world.rotation = rotation;
    scene.world.rolling_resistance = rotation ? 0.02 : 0;
    const Outcome run(scene, 30);
    EXPECT_GT(steps_after(run, 0), 1000);
    EXPECT_TRUE(keeps_apart_and_inside(run, 100, kPileOverlap));
    EXPECT_TRUE(rests_from(scene, 30));
  }
}

TEST(Piles, CarryABodyOfAnyMass) {
  for (const double mass : {1e2, 1e5, 1e9}) {
    Scene scene = pit(14, 8);
    scene.bodies.push_back(box({17, 26}, {30, 2}));
    scene.bodies.back().mass = mass;
    scene.bodies.back().restitution = 0;
    const Outcome run(scene, {.until = 4, .work = 100'000'000});
    EXPECT_TRUE(is_lawful(run)) << mass;
    // The discs cannot be packed lower than their area over the width.
    EXPECT_GT(run.state(BodyId(std::size_t{112}), run.progress.covers).position.y,
              112 * 3.14 / 33.7)
        << mass;
  }
}

TEST(Piles, SleepWhileABodyBesideThemMoves) {
  Scene scene = pit(10, 8);
  const double width = scene.world.size.x;
  scene.world.size.x = 100;
  scene.bodies.push_back(segment({width, 0}, {width, 100}));
  scene.bodies.push_back(disc({60, 30}));
  scene.bodies.push_back(fixed(box({60, 1}, {10, 2})));  // Both elastic, so it bounces for ever.
  const Outcome run(scene, 100);
  EXPECT_GT(steps_after(run, 0), 1000);
  EXPECT_EQ(steps_after(run, 30), 0);
  EXPECT_GT(run.events().back().time, 95);
}

TEST(Piles, APyramidOfBoxesStands) {
  std::vector<Body> boxes;
  for (int row = 0; row < 14; ++row) {
    for (int k = 0; k < 14 - row; ++k)
      boxes.push_back(box({10 + 2.25 * (k + row / 2.0), 1.1 + 2.1 * row}, {2, 2}));
  }
  const Scene scene = falling_scene(boxes, 0, 0.6);
  EXPECT_TRUE(rests_from(scene, 5));
  const Vec2 top = Outcome(scene, 5).state(BodyId(boxes.size() - 1), 5).position;
  EXPECT_TRUE(near(top, {boxes.back().position.x, 27}, 14 * kPileOverlap));
}

}  // namespace
}  // namespace carom::test
