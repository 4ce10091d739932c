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
  const Vec2 difference = replayed.first_after.velocity - replayed.first_before.velocity;
  return event.velocity_change().value_or(difference) * mass;
}

/// Nearly all events are bounces, so this spares them the general geometry, with the same bits.
EventContact contact_of_bounce(const Scene& scene, const ReplayedEvent& replayed,
                               const Bounce& bounce) {
  const Body& first = scene.bodies[replayed.event.first];
  const double other_mass = scene.bodies[bounce.second].mass;
  const Vec2 centre = replayed.first_before.position;
  const Vec2 other = replayed.second_before.position;
  const Vec2 point = scene.world.boundary == Boundary::wrap
                         ? point_of(scene, replayed)
                         : centre - separation_from_corner(centre - other, 0).normal * first.radius;
  const double share = other_mass / (first.mass + other_mass);
  return {point, (other - centre) * (-bounce.push * share) * first.mass};
}

}  // namespace

EventContact contact_of(const Scene& scene, const ReplayedEvent& event) {
  if (const auto* bounce = event.event.as<Bounce>())
    return contact_of_bounce(scene, event, *bounce);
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
