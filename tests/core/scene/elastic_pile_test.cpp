#include "core/scene/elastic_pile.hpp"

#include <gtest/gtest.h>

#include "core/scene/generate.hpp"

namespace carom {
namespace {

/// Balls of radius 0.1, at rest on a loose grid at the bottom of a box that is 10 high.
Scene pit(int columns, int rows) {
  Scene scene{.world = {.size = {0.25 * columns + 0.2, 10}, .gravity = {0, -9.81}}};
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      scene.bodies.push_back({.position = {0.2 + 0.25 * column, 0.3 + 0.25 * row}, .radius = 0.1});
    }
  }
  return scene;
}

Body segment(Vec2 from, Vec2 to) {
  return {
      .position = (from + to) / 2, .from = from, .to = to, .shape = Shape::segment, .fixed = true};
}

TEST(ElasticPile, IsAPitOfBallsOfAnyNumber) {
  EXPECT_TRUE(is_elastic_pile(pit(39, 26)));
  EXPECT_TRUE(is_elastic_pile(pit(5, 4)));
  EXPECT_TRUE(is_elastic_pile(pit(2, 3)));
}

TEST(ElasticPile, DoesNotDependOnUnitsOrOnWhichWayIsDown) {
  for (const double unit : {1e-30, 1e30}) {
    Scene scene = pit(10, 10);
    const auto turned = [unit](Vec2 vector) { return Vec2{vector.y, vector.x} * unit; };
    scene.world.size = turned(scene.world.size);
    scene.world.gravity = turned(scene.world.gravity);
    for (Body& body : scene.bodies) {
      body.position = turned(body.position);
      body.radius *= unit;
    }
    EXPECT_TRUE(is_elastic_pile(scene)) << unit;
  }
}

TEST(ElasticPile, NeedsGravityAndNoLoss) {
  Scene scene = pit(10, 10);
  scene.world.gravity = {};
  EXPECT_FALSE(is_elastic_pile(scene));
  scene = pit(10, 10);
  scene.world.restitution = 0.9;
  EXPECT_FALSE(is_elastic_pile(scene));
  scene = pit(10, 10);
  for (Body& body : scene.bodies) body.collides = false;
  EXPECT_FALSE(is_elastic_pile(scene));
}

TEST(ElasticPile, IsNotOneBallOrOneLayer) {
  EXPECT_FALSE(is_elastic_pile(pit(1, 1)));
  EXPECT_FALSE(is_elastic_pile(pit(40, 1)));
}

TEST(ElasticPile, IsNotAGasThatGravityBarelyThins) {
  Scene hot = pit(10, 10);
  // Enough to rise by 20 m, where the pile would be 1.4 m deep.
  for (Body& body : hot.bodies) body.velocity = {20, 0};
  EXPECT_FALSE(is_elastic_pile(hot));

  Scene dropped = pit(10, 10);
  for (Body& body : dropped.bodies) body.position.y += 7;
  EXPECT_FALSE(is_elastic_pile(dropped));

  Scene dense = generate_gas({.count = 1024, .area_fraction = 0.7});
  dense.world.gravity = {0, -0.001};
  EXPECT_FALSE(is_elastic_pile(dense));
}

TEST(ElasticPile, NeedsAFloorAndSides) {
  Scene scene = pit(10, 10);
  const double width = scene.world.size.x;
  scene.world.boundary = Boundary::open;
  EXPECT_FALSE(is_elastic_pile(scene));
  scene.bodies.push_back(segment({0, 0}, {width, 0}));
  EXPECT_FALSE(is_elastic_pile(scene));

  Scene wrapped = scene;
  wrapped.world.boundary = Boundary::wrap;
  EXPECT_TRUE(is_elastic_pile(wrapped));

  scene.bodies.push_back(segment({0, 0}, {0, 5}));
  scene.bodies.push_back(segment({width, 0}, {width, 5}));
  EXPECT_TRUE(is_elastic_pile(scene));
}

}  // namespace
}  // namespace carom
