#include "core/geometry/ray.hpp"

#include <algorithm>
#include <cmath>

#include "core/numbers/compensated.hpp"

namespace carom {
namespace {

std::optional<RayHit> disc_hit(double radius, Vec2 origin, Vec2 direction) {
  const double miss = cross(direction, origin);
  const double squared = (radius - miss) * (radius + miss);
  if (!(squared > 0)) return std::nullopt;
  const double half_chord = std::sqrt(squared);
  return RayHit{-dot(origin, direction) - half_chord,
                (perpendicular(direction) * miss - direction * half_chord) / radius};
}

std::optional<RayHit> box_hit(Vec2 half, Vec2 origin, Vec2 direction) {
  RayHit entry{-kInfinity};
  double exit = kInfinity;
  for (const int axis : {0, 1}) {
    if (direction[axis] == 0) {
      if (std::abs(origin[axis]) >= half[axis]) return std::nullopt;
      continue;
    }
    const double far = std::copysign(half[axis], direction[axis]);
    exit = std::min(exit, (far - origin[axis]) / direction[axis]);
    if (const double distance = (-far - origin[axis]) / direction[axis];
        distance > entry.distance) {
      entry = {distance};
      entry.normal[axis] = direction[axis] > 0 ? -1 : 1;
    }
  }
  return entry.distance <= exit ? std::optional(entry) : std::nullopt;
}

std::optional<RayHit> segment_hit(Vec2 half, Vec2 origin, Vec2 direction) {
  const double turn = cross(half, direction);
  if (turn == 0 || std::abs(cross(origin, direction)) > std::abs(turn)) return std::nullopt;
  return RayHit{cross(origin, half) / turn,
                perpendicular(half) / std::copysign(length(half), -turn) + Vec2{}};
}

}  // namespace

std::optional<RayHit> ray_hit(const Body& body, Vec2 origin, Vec2 direction) {
  const std::optional<RayHit> hit =
      body.shape == Shape::disc  ? disc_hit(body.radius, origin, direction)
      : body.shape == Shape::box ? box_hit(body.size / 2, origin, direction)
                                 : segment_hit((body.to - body.from) / 2, origin, direction);
  return hit && hit->distance >= 0 ? hit : std::nullopt;
}

}  // namespace carom
