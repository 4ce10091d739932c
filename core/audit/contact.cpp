#include "core/audit/contact.hpp"

#include <cmath>

#include "core/contact/geometry.hpp"

namespace carom {
namespace {

Vec2 point_of(const Scene& scene, const ReplayedEvent& replayed) {
  const Event& event = replayed.event;
  Vec2 point = replayed.first_before.position;
  if (!is_contact(event.kind)) return point;
  if (is_wall(event.second)) {
    const int axis = wall_axis(event.second);
    point[axis] = is_far_wall(event.second) ? scene.world.size[axis] : 0;
    return point;
  }
  const Body& first = scene.bodies[event.first];
  const Body& second = scene.bodies[event.second];
  const Vec2 other = replayed.second_before.position;
  if (scene.world.boundary != Boundary::wrap) return contact_point(first, point, second, other);

  point += nearest_image(scene.world, Obstacle(first, second), point - other);
  const Vec2 middle = scene.world.size / 2;
  return middle + nearest_image(scene.world, contact_point(first, point, second, other) - middle);
}

// Where the event holds the change, it is taken from there: the difference of two velocities would
// lose the digits of a heavy body's.
Vec2 impulse_of(const Scene& scene, const ReplayedEvent& replayed) {
  const Event& event = replayed.event;
  const double mass = scene.bodies[event.first].mass;
  if (event.kind == EventKind::bounce) {
    const Body& other = scene.bodies[event.second];
    const double share = other.fixed ? 1 : other.mass / (mass + other.mass);
    const Vec2 apart = replayed.second_before.position - replayed.first_before.position;
    return apart * (-event.change.x * share) * mass;
  }
  if (event.kind == EventKind::reflect || event.kind >= EventKind::wrap) {
    return (replayed.first_after.velocity - replayed.first_before.velocity) * mass;
  }
  return event.change * mass;
}

}  // namespace

EventContact contact_of(const Scene& scene, const ReplayedEvent& event) {
  return {point_of(scene, event), impulse_of(scene, event)};
}

Vec2 nearest_image(const World& world, Vec2 apart) {
  if (world.boundary != Boundary::wrap) return apart;
  for (const int axis : {0, 1}) {
    apart[axis] -= world.size[axis] * std::floor(apart[axis] / world.size[axis] + 0.5);
  }
  return apart;
}

}  // namespace carom
