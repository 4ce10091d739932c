#include "bench/table/box2d_run.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <box2d/box2d.h>

#include "bench/table/process.hpp"

namespace carom::bench {
namespace {

b2Vec2 narrowed(Vec2 vector) {
  return {static_cast<float>(vector.x), static_cast<float>(vector.y)};
}

void add_fixture(b2Body& body, const b2Shape& shape, double friction, double restitution) {
  b2FixtureDef fixture;
  fixture.shape = &shape;
  fixture.friction = static_cast<float>(friction);
  fixture.restitution = static_cast<float>(restitution);
  body.CreateFixture(&fixture);
}

void add_walls(b2World& peer, const World& world) {
  const b2BodyDef definition;
  b2Body& walls = *peer.CreateBody(&definition);
  const std::array<Vec2, 4> corners{{{}, {world.size.x, 0}, world.size, {0, world.size.y}}};
  for (std::size_t k = 0; k < corners.size(); ++k) {
    b2EdgeShape edge;
    edge.SetTwoSided(narrowed(corners[k]), narrowed(corners[(k + 1) % corners.size()]));
    add_fixture(walls, edge, world.friction, world.restitution);
  }
}

const b2Body* add_body(b2World& peer, const World& world, const Body& body) {
  b2BodyDef definition;
  definition.type = b2_dynamicBody;
  definition.position = narrowed(body.position);
  definition.linearVelocity = narrowed(body.velocity);
  definition.fixedRotation = !turns(world, body);
  b2Body& added = *peer.CreateBody(&definition);
  if (body.shape == Shape::disc) {
    b2CircleShape circle;
    circle.m_radius = static_cast<float>(body.radius);
    add_fixture(added, circle, body.friction, body.restitution);
  } else {
    b2PolygonShape box;
    const b2Vec2 half = narrowed(half_extent(body));
    box.SetAsBox(half.x, half.y);
    add_fixture(added, box, body.friction, body.restitution);
  }
  const b2MassData mass{
      static_cast<float>(body.mass), {0, 0}, static_cast<float>(moment_of_inertia(body))};
  added.SetMassData(&mass);
  return &added;
}

}  // namespace

double run_in_box2d(const Scene& scene, double until,
                    const std::function<void(std::span<const Vec2>)>& after_step) {
  b2World peer(narrowed(scene.world.gravity));
  add_walls(peer, scene.world);
  std::vector<const b2Body*> bodies(scene.bodies.size());
  std::ranges::transform(scene.bodies, bodies.begin(),
                         [&](const Body& body) { return add_body(peer, scene.world, body); });
  std::vector<Vec2> centres(bodies.size());
  double seconds = 0;
  for (int step = 0; step < until * kBox2dRate; ++step) {
    const double started = seconds_now();
    peer.Step(1.0F / kBox2dRate, 8, 3);
    seconds += seconds_now() - started;
    std::ranges::transform(bodies, centres.begin(), [](const b2Body* body) {
      return Vec2{body->GetPosition().x, body->GetPosition().y};
    });
    after_step(centres);
  }
  return seconds;
}

}  // namespace carom::bench
