#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "core/numbers/random.hpp"
#include "tests/viewer/support.hpp"
#include "viewer/paint/painter.hpp"
#include "viewer/paint/palette.hpp"

namespace carom {
namespace {

constexpr Color kWhite{255, 255, 255};
constexpr Color kRed{220, 30, 30};

const Palette& dark() { return palette_of(Theme::dark); }

Canvas black_canvas() {
  Canvas canvas;
  canvas.resize(100, 80);
  canvas.clear({0, 0, 0});
  return canvas;
}

/// The area that white shapes cover on black, in pixels.
double covered(const Canvas& canvas) {
  double area = 0;
  for (int y = 0; y < canvas.height(); ++y) {
    for (int x = 0; x < canvas.width(); ++x) area += canvas.at(x, y).green / 255.0;
  }
  return area;
}

TEST(Canvas, ADiscCoversItsAreaWhereverItLiesBetweenPixels) {
  Random random(1);
  for (const double radius : {2.0, 3.3, 6.9, 7.1, 30.0}) {
    for (int trial = 0; trial < 10; ++trial) {
      Canvas canvas = black_canvas();
      canvas.disc({random.uniform(40, 60), random.uniform(35, 45)}, radius, kWhite, kWhite, 1);
      EXPECT_NEAR(covered(canvas), std::numbers::pi * radius * radius, 0.3 + radius / 10);
    }
  }
}

TEST(Canvas, OtherShapesCoverTheirAreas) {
  const auto area_of = [](const std::function<void(Canvas&)>& draw) {
    Canvas canvas = black_canvas();
    draw(canvas);
    return covered(canvas);
  };
  const double pi = std::numbers::pi;
  EXPECT_NEAR(area_of([](Canvas& c) { c.rectangle({10.3, 20.6}, {30.1, 25.2}, kWhite); }),
              19.8 * 4.6, 0.3);
  EXPECT_NEAR(area_of([](Canvas& c) { c.ring({50, 40}, 20, 2, kWhite); }), pi * (400 - 324), 2);
  EXPECT_NEAR(area_of([](Canvas& c) { c.line({20, 60}, {50, 20}, 4, kWhite); }), 200 + 4 * pi, 2);
  EXPECT_NEAR(area_of([](Canvas& c) { c.stroke({60, 20}, {20, 50}, 2, kWhite, 0.5); }), 50, 1);
}

TEST(Canvas, ShapesAreCutAtTheEdgesHoweverLargeOrFar) {
  for (const Vec2 corner : {Vec2{0, 0}, {100, 0}, {0, 80}, {100, 80}}) {
    Canvas canvas = black_canvas();
    canvas.disc(corner, 5, kWhite, kWhite, 1);
    EXPECT_NEAR(covered(canvas), std::numbers::pi * 25 / 4, 0.3);
  }
  Canvas half = black_canvas();
  half.disc({50 - 1e11, 40}, 1e11, kWhite, kWhite, 1);
  EXPECT_NEAR(covered(half), 50 * 80, 1);

  Canvas band = black_canvas();
  band.line({-1e13, 40}, {1e13, 40}, 2, kWhite);
  for (const double far : {1e30, 1e300, kInfinity, std::nan("")}) {
    band.disc({far, 40}, 5, kWhite, kWhite, 1);
    band.ring({40, -far}, 5, 1, kWhite);
    band.line({far, far}, {far, -far}, 2, kWhite);
    band.rectangle({far, 0}, {2 * far, 50}, kWhite);
  }
  EXPECT_NEAR(covered(band), 200, 1);
}

/// The picture of a scene, at first at time 0.
class Picture {
 public:
  explicit Picture(const Scene& scene, const std::optional<Scene>& other = std::nullopt)
      : session_(session_on(record_scene(scene, scene.until.value_or(0), folder_ / "a"),
                            other ? record_scene(*other, 0, folder_ / "b") : "")) {
    paint(*session_, canvas_);
  }

  [[nodiscard]] Color at(Vec2 point) const {
    const Vec2 pixel = session_->camera().to_pixel(point);
    return canvas_.at(static_cast<int>(pixel.x), static_cast<int>(pixel.y));
  }

  /// How many pixels within `reach` of a point differ from those of `other`.
  [[nodiscard]] int differences(const Picture& other, Vec2 point, int reach) const {
    const Vec2 pixel = session_->camera().to_pixel(point);
    int count = 0;
    for (int y = static_cast<int>(pixel.y) - reach; y < pixel.y + reach; ++y) {
      for (int x = static_cast<int>(pixel.x) - reach; x < pixel.x + reach; ++x) {
        count += canvas_.at(x, y) != other.canvas_.at(x, y) ? 1 : 0;
      }
    }
    return count;
  }

  void repaint(const Look& look) {
    session_->look() = look;
    paint(*session_, canvas_);
  }

  void go_to(double time) {
    session_->playback().seek(time);
    settle(*session_);
    paint(*session_, canvas_);
  }

 private:
  Folder folder_;
  std::unique_ptr<Session> session_;
  Canvas canvas_;
};

TEST(Painter, DrawsEachShapeInItsColour) {
  const Color light{200, 220, 90};
  const Picture picture(
      {.world = {.size = {10, 10}},
       .bodies = {{.position = {2, 8}, .radius = 1, .color = kRed},
                  {.position = {7, 8}, .size = {4, 1}, .color = light, .shape = Shape::box},
                  {.position = {5, 3},
                   .from = {1, 1},
                   .to = {9, 5},
                   .color = light,
                   .shape = Shape::segment,
                   .fixed = true}}});
  EXPECT_EQ(picture.at({2.6, 8.6}), kRed);
  EXPECT_EQ(picture.at({2.8, 8.8}), dark().floor);
  EXPECT_EQ(picture.at({8.8, 8.3}), light);
  EXPECT_EQ(picture.at({7, 4}), light);
  EXPECT_EQ(picture.at({7, 2}), dark().floor);
  EXPECT_EQ(picture.at({-0.2, 5}), dark().backdrop);
}

TEST(Painter, ASpokeTurnsAnticlockwiseWithADiscThatCanTurn) {
  Picture picture(
      {.world = {.size = {10, 10}, .rotation = true},
       .bodies = {{.position = {3, 5}, .radius = 2, .spin = std::numbers::pi / 2, .color = kRed},
                  {.position = {8, 5}, .radius = 1.5, .color = kRed, .fixed = true}},
       .until = 1});
  EXPECT_EQ(picture.at({4, 5}), contrasting(kRed));
  EXPECT_EQ(picture.at({3, 6}), kRed);
  EXPECT_EQ(picture.at({9, 5}), kRed);
  picture.go_to(1);
  EXPECT_EQ(picture.at({4, 5}), kRed);
  EXPECT_EQ(picture.at({3, 6}), contrasting(kRed));
}

TEST(Painter, ATinyOrDarkBodyStaysVisible) {
  const Color black{0, 0, 0};
  const Picture picture({.world = {.size = {10, 10}},
                         .bodies = {{.position = {2, 2}, .radius = 1e-9, .color = black},
                                    {.position = {8, 2}, .color = black},
                                    {.position = {5, 6}, .radius = 2, .color = black}}});
  for (const Vec2 point : {Vec2{2, 2}, {8, 2}, {6.98, 6}}) {
    EXPECT_GT(brightness(picture.at(point)), brightness(dark().floor) + 60) << point.x;
  }
  EXPECT_EQ(picture.at({5, 6}), black);
}

TEST(Painter, ABodyOnASeamShowsOnBothSidesAndNotOutside) {
  const Picture picture({.world = {.size = {10, 10}, .boundary = Boundary::wrap},
                         .bodies = {{.position = {0.1, 0.1}, .radius = 1, .color = kRed}}});
  for (const Vec2 point : {Vec2{0.3, 0.3}, {9.7, 0.3}, {0.3, 9.7}, {9.7, 9.7}}) {
    EXPECT_EQ(picture.at(point), kRed);
  }
  EXPECT_EQ(picture.at({-0.2, 0.3}), dark().backdrop);
}

TEST(Painter, TheOtherTraceIsAnOutline) {
  Scene other = shuttle_scene();
  other.bodies[0].position = {7, 5};
  const Picture picture(shuttle_scene(), other);
  EXPECT_EQ(picture.at({7, 5}), dark().floor);
  EXPECT_GT(picture.at({7.98, 5}).red, 150);
}

TEST(Painter, ShowsSpeedByColourAndByArrow) {
  Scene scene = shuttle_scene();
  scene.bodies.push_back({.position = {5, 8}, .velocity = {3, 0}, .radius = 1});
  Picture picture(scene);
  const double top = 2 * 2.5;  // The mean speed is 2.

  picture.repaint({.color_by_speed = true});
  EXPECT_EQ(picture.at({5, 8}), dark().speed_color(3 / top));
  EXPECT_EQ(picture.at({3, 5}), dark().speed_color(1 / top));
  picture.repaint({.arrows = true});
  EXPECT_NE(picture.at({3.25, 5}), scene.bodies[0].color);
  EXPECT_EQ(picture.at({2.5, 5}), scene.bodies[0].color);
}

TEST(Painter, OnTheLightFloorAWhiteBodyStaysVisible) {
  Picture picture({.world = {.size = {10, 10}},
                   .bodies = {{.position = {2, 2}, .color = kWhite},
                              {.position = {5, 6}, .radius = 2, .color = kWhite}}});
  picture.repaint({.theme = Theme::light});
  EXPECT_EQ(picture.at({8, 2}), kWhite);
  for (const Vec2 point : {Vec2{2, 2}, {6.98, 6}}) EXPECT_LT(brightness(picture.at(point)), 190);
}

TEST(Painter, ALabelStandsInABodyOrBesideASmallOne) {
  const Scene scene{.world = {.size = {10, 10}},
                    .bodies = {{.position = {3, 5}, .radius = 1},
                               {.position = {7, 5}, .radius = 0.05},
                               {.position = {5, 8}, .radius = 1, .fixed = true}}};
  const Picture plain(scene);
  Picture labelled(scene);
  labelled.repaint({.labels = true});
  EXPECT_GT(labelled.differences(plain, {3, 5}, 8), 15);
  EXPECT_EQ(labelled.differences(plain, {7, 5}, 2), 0);
  EXPECT_GT(labelled.differences(plain, {7, 5}, 20), 15);
  EXPECT_EQ(labelled.differences(plain, {5, 8}, 50), 0);
}

}  // namespace
}  // namespace carom
