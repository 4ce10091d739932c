#include "core/audit/contact.hpp"

#include <cmath>

#include "core/geometry/obstacle.hpp"

namespace carom {
namespace {

Vec2 point_of(const Scene& scene, const ReplayedEvent& replayed) {
  const Event& event = replayed.event;
  Vec2 point = replayed.first_before.position;
  const std::optional<Partner> partner = event.partner();
  if (!partner) return point;
  if (partner->is_wall()) {
    const int axis = axis_of(partner->wall());
    point[axis] = is_far(partner->wall()) ? scene.world.size[axis] : 0;
    return point;
  }
  const Body& first = scene.bodies[event.first];
  const Body& second = scene.bodies[partner->body()];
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
  if (const auto* bounce = event.as<Bounce>()) {
    const Body& other = scene.bodies[bounce->second];
    const double share = other.fixed ? 1 : other.mass / (mass + other.mass);
    const Vec2 apart = replayed.second_before.position - replayed.first_before.position;
    return apart * (-bounce->push * share) * mass;
  }
  const Vec2 difference = replayed.first_after.velocity - replayed.first_before.velocity;
  return event.velocity_change().value_or(difference) * mass;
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
