#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "core/audit/totals.hpp"
#include "viewer/state/camera.hpp"
#include "viewer/state/picking.hpp"
#include "viewer/state/playback.hpp"
#include "viewer/state/scales.hpp"
#include "viewer/state/text.hpp"

namespace carom {
namespace {

constexpr double kTick = 1.0 / 32;  // Of wall time; sums of it are exact.

Playback playing(Timespan span, double speed, bool reverse = false) {
  Playback playback;
  playback.set_span(span);
  playback.set_speed(speed);
  playback.play(reverse);
  return playback;
}

TEST(Playback, MovesBySpeedTimesWallTimeAndStopsAtTheEnd) {
  Playback playback = playing({.end = 1}, 8);
  playback.advance(kTick);
  EXPECT_EQ(playback.time(), 0.25);
  for (int frame = 0; frame < 5; ++frame) playback.advance(kTick);
  EXPECT_EQ(playback.time(), 1);
  EXPECT_FALSE(playback.playing());
  playback.play();
  EXPECT_EQ(playback.time(), 0);
}

TEST(Playback, ASlowFrameDoesNotLeap) {
  Playback playback = playing({.end = 100}, 2);
  playback.advance(30);
  EXPECT_EQ(playback.time(), 2 * Playback::kLongestFrame);
}

TEST(Playback, ReverseStartsFromTheEndAndStopsAtZero) {
  Playback playback = playing({.end = 0.375}, 8, /*reverse=*/true);
  playback.advance(kTick);
  EXPECT_EQ(playback.time(), 0.125);
  playback.advance(kTick);
  EXPECT_EQ(playback.time(), 0);
  EXPECT_FALSE(playback.playing());
}

TEST(Playback, LoopShowsTheEndAndThenStartsOverInBothDirections) {
  for (const bool reverse : {false, true}) {
    Playback playback = playing({.end = 0.5}, 8, reverse);
    playback.set_loop(true);
    std::vector<double> times;
    for (int frame = 0; frame < 4; ++frame) {
      playback.advance(kTick);
      times.push_back(reverse ? 0.5 - playback.time() : playback.time());
    }
    EXPECT_EQ(times, (std::vector{0.25, 0.5, 0.0, 0.25}));
  }
}

TEST(Playback, WaitsAtAGrowingEndAndGoesOnFromThere) {
  Playback playback = playing({.end = 0.125, .growing = true}, 8);
  playback.set_loop(true);
  for (int frame = 0; frame < 9; ++frame) playback.advance(kTick);
  EXPECT_EQ(playback.time(), 0.125);
  playback.set_span({.end = 50, .growing = true});
  playback.advance(kTick);
  EXPECT_EQ(playback.time(), 0.375);
}

TEST(Playback, ATimePastAGrowingEndIsShownWhenItIsReached) {
  Playback playback;
  playback.set_span({.end = 1, .growing = true});
  playback.seek(7.5);
  EXPECT_EQ(playback.time(), 1);
  playback.set_span({.end = 9, .growing = true});
  EXPECT_EQ(playback.time(), 7.5);
  playback.seek(20);
  playback.set_span({.end = 12});
  EXPECT_EQ(playback.wanted_time(), 12);
}

TEST(Playback, AStepPausesAndAlwaysMoves) {
  Playback playback = playing({.end = 1e12}, 60);
  playback.step(2);
  EXPECT_FALSE(playback.playing());
  EXPECT_DOUBLE_EQ(playback.time(), 2);
  playback.set_speed(1e-6);
  playback.seek(1e11);
  playback.step(1);
  EXPECT_GT(playback.time(), 1e11);
  playback.step(-1);
  EXPECT_EQ(playback.time(), 1e11);
}

TEST(Playback, SpeedsRunInRoundStepsFromAMillionthToABillion) {
  Playback playback;
  playback.set_speed(0);
  std::vector<double> speeds{playback.speed()};
  for (int step = 0; step < 45; ++step) {
    playback.shift_speed(1);
    speeds.push_back(playback.speed());
  }
  EXPECT_EQ(std::vector(speeds.begin(), speeds.begin() + 4), (std::vector{1e-6, 2e-6, 5e-6, 1e-5}));
  EXPECT_EQ(speeds.back(), 1e9);
  playback.shift_speed(1);
  for (; !speeds.empty(); speeds.pop_back()) {
    EXPECT_EQ(playback.speed(), speeds.back());
    playback.shift_speed(-1);
  }
  playback.set_speed(3);
  playback.shift_speed(-1);
  EXPECT_EQ(playback.speed(), 2);
}

Camera camera_on(const Rectangle& bounds) {
  Camera camera;
  camera.resize({800, 600});
  camera.fit(bounds);
  return camera;
}

TEST(Camera, FitShowsAllWithYUpAtAnyScale) {
  for (const double unit : {1e-9, 1.0, 1e12}) {
    const Camera camera = camera_on({{0, 0}, {10 * unit, 10 * unit}});
    const Vec2 origin = camera.to_pixel({0, 0});
    const Vec2 corner = camera.to_pixel({10 * unit, 10 * unit});
    EXPECT_NEAR(origin.y, 600, 30);
    EXPECT_NEAR(corner.y, 0, 30);
    EXPECT_GT(corner.y, 0);
    EXPECT_NEAR(corner.x - origin.x, origin.y - corner.y, 1e-9);
    EXPECT_NEAR(corner.x + origin.x, 800, 1e-9);
  }
}

TEST(Camera, ZoomKeepsThePointUnderThePointer) {
  Camera camera = camera_on({{0, 0}, {10, 10}});
  const Vec2 pointer{123, 456};
  const Vec2 point = camera.to_world(pointer);
  const double scale = camera.scale();
  camera.zoom(8, pointer);
  EXPECT_EQ(camera.scale(), 8 * scale);
  EXPECT_LT(length(camera.to_pixel(point) - pointer), 1e-9);
}

TEST(Camera, EndlessZoomStaysUsable) {
  for (const double factor : {10.0, 0.1}) {
    Camera camera = camera_on({{0, 0}, {10, 10}});
    for (int notch = 0; notch < 1000; ++notch) camera.zoom(factor, {100, 100});
    EXPECT_LT(length(camera.to_pixel(camera.to_world({300, 200})) - Vec2{300, 200}), 0.1);
  }
}

TEST(Camera, PanMovesThePictureWithThePointer) {
  Camera camera = camera_on({{0, 0}, {10, 10}});
  const Vec2 before = camera.to_pixel({3, 4});
  camera.pan({25, -40});
  EXPECT_LT(length(camera.to_pixel({3, 4}) - before - Vec2{25, -40}), 1e-9);
}

TEST(Camera, OnlyAFittedViewFollowsTheWindowsSize) {
  Camera camera = camera_on({{0, 0}, {10, 10}});
  const double scale = camera.scale();
  camera.resize({400, 300});
  EXPECT_DOUBLE_EQ(camera.scale(), scale / 2);
  camera.pan({1, 0});
  camera.resize({800, 600});
  EXPECT_DOUBLE_EQ(camera.scale(), scale / 2);
}

TEST(Picking, FindsEachShapeAndPrefersTheSmallerBody) {
  const Scene scene{
      .world = {.size = {20, 20}},
      .bodies = {{.position = {5, 5}, .radius = 0.5},
                 {.position = {5, 5}, .size = {6, 2}, .shape = Shape::box},
                 {.position = {15, 15}, .from = {12, 12}, .to = {18, 18}, .shape = Shape::segment},
                 {.position = {15, 3}}}};
  const auto pick = [&](Vec2 point) {
    return pick_body(scene, starting_states(scene), point, 0.2);
  };
  EXPECT_EQ(pick({5.3, 5.3}), 0U);
  EXPECT_EQ(pick({7.9, 5.9}), 1U);
  EXPECT_EQ(pick({13, 13.2}), 2U);
  EXPECT_EQ(pick({15.1, 3.1}), 3U);
  EXPECT_EQ(pick({13, 13.4}), std::nullopt);
  EXPECT_EQ(pick({18.2, 18.2}), std::nullopt);
  EXPECT_EQ(pick({8.2, 6.2}), std::nullopt);
}

TEST(Picking, ReachesAcrossTheSeamOfAWrappedWorld) {
  Scene scene{.world = {.size = {10, 10}}, .bodies = {{.position = {0.2, 9.9}, .radius = 1}}};
  EXPECT_EQ(pick_body(scene, starting_states(scene), {9.8, 0.1}, 0), std::nullopt);
  scene.world.boundary = Boundary::wrap;
  EXPECT_EQ(pick_body(scene, starting_states(scene), {9.8, 0.1}, 0), 0U);
}

TEST(ViewScales, ABodyCrossesTheViewInSecondsWhateverTheUnits) {
  for (const double size : {1e-6, 1.0, 1e9}) {
    for (const double crossing : {1e-4, 3.0, 1e8}) {
      const Scene scene{.world = {.size = {size, size}},
                        .bodies = {{.position = {size / 2, size / 2},
                                    .velocity = {size / crossing, 0},
                                    .radius = size / 50}}};
      const double seconds = crossing / scales_of(scene).pace;
      EXPECT_TRUE(seconds > 0.9 && seconds < 17) << seconds;
    }
  }
}

TEST(ViewScales, TheFirstViewHoldsAWholeOrbit) {
  const Scene scene{.world = {.boundary = Boundary::open, .gravity_constant = 6.67e-11},
                    .bodies = {{.mass = 2e30}, {.position = {1.5e11, 0}, .velocity = {0, 3e4}}}};
  const ViewScales scales = scales_of(scene);
  EXPECT_LT(scales.view.low.x, -1.5e11);
  EXPECT_GT(scales.view.high.y, 1.5e11);
  const double seconds_of_year = 3.15e7 / scales.pace;
  EXPECT_TRUE(seconds_of_year > 3 && seconds_of_year < 40) << seconds_of_year;
}

TEST(ViewScales, ANegativeMassCountsByItsMagnitude) {
  Scene scene{.world = {.boundary = Boundary::open, .gravity_constant = 1},
              .bodies = {{.mass = 2}, {.position = {3, 0}, .mass = 2}}};
  const ViewScales positive = scales_of(scene);
  scene.bodies[0].mass = -2;
  const ViewScales mixed = scales_of(scene);
  EXPECT_EQ(mixed.view.low.x, positive.view.low.x);
  EXPECT_EQ(mixed.pace, positive.pace);
  EXPECT_EQ(mixed.mass, 2);
}

TEST(ViewScales, AreUsableWhereNothingMovesOrThereIsNothing) {
  for (const Boundary boundary : {Boundary::walls, Boundary::open}) {
    for (const std::size_t count : {0, 1}) {
      const Vec2 size = boundary == Boundary::open ? Vec2{} : Vec2{1, 1};
      const ViewScales scales =
          scales_of({.world = {.size = size, .boundary = boundary, .gravity_constant = 0},
                     .bodies = std::vector<Body>(count)});
      for (const double scale : {scales.view.size().x, scales.speed, scales.pace, scales.trail}) {
        EXPECT_TRUE(scale > 0 && std::isfinite(scale));
      }
    }
  }
}

TEST(Text, ATypedNumberIsExactOrRefused) {
  EXPECT_EQ(typed_number(" +0.30000000000000004 "), 0.1 + 0.2);
  for (const char* text : {"", "nan", "inf", "1e999", "4 s", "1,5", "+-1"}) {
    EXPECT_EQ(typed_number(text), std::nullopt) << text;
  }
}

TEST(Text, CountsHaveSeparators) {
  EXPECT_EQ(count_text(999), "999");
  EXPECT_EQ(count_text(3'301'000), "3,301,000");
}

}  // namespace
}  // namespace carom
