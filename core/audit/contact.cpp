#include "core/audit/contact.hpp"

#include <cmath>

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
  const Vec2 apart = nearest_image(scene.world, replayed.second_before.position - point);
  return point + apart * (scene.bodies[event.first].radius / length(apart));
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
