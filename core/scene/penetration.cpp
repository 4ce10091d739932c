#include "core/scene/penetration.hpp"

#include <algorithm>

namespace carom {
namespace {

/// The distance from a box at the origin to a point; below 0 inside it.
double distance_to_box(Vec2 point, Vec2 half) {
  const Vec2 gap = absolute(point) - half;
  return gap.x > 0 && gap.y > 0 ? length(gap) : std::max(gap.x, gap.y);
}

double distance_to_segment(Vec2 point, const Body& segment) {
  const Vec2 along = segment.to - segment.from;
  if (dot(point - segment.from, along) <= 0) return length(point - segment.from);
  if (dot(point - segment.to, along) >= 0) return length(point - segment.to);
  return std::abs(cross(along, point - segment.from)) / length(along);
}

/// The least overlap on the three axes that can separate a box from a segment.
double box_in_segment(Vec2 centre, Vec2 half, const Body& segment) {
  const Vec2 depth = half + half_extent(segment) - absolute(centre - segment.position);
  const Vec2 along = segment.to - segment.from;
  const Vec2 normal = perpendicular(along) / length(along);
  const double across = dot(half, absolute(normal)) - std::abs(dot(centre - segment.from, normal));
  return std::min({depth.x, depth.y, across});
}

}  // namespace

double distance_to(Vec2 point, const Body& body) {
  if (body.shape == Shape::disc) return length(point - body.position) - body.radius;
  if (body.shape == Shape::box) return distance_to_box(point - body.position, body.size / 2);
  return distance_to_segment(point, body);
}

double penetration(const Body& a, Vec2 centre_a, const Body& b, Vec2 centre_b) {
  if (a.shape > b.shape) return penetration(b, centre_b, a, centre_a);
  const Vec2 offset = centre_a - centre_b;
  if (a.shape == Shape::disc) {
    if (b.shape == Shape::disc) return a.radius + b.radius - length(offset);
    if (b.shape == Shape::box) return a.radius - distance_to_box(offset, b.size / 2);
    return a.radius - distance_to_segment(centre_a, b);
  }
  if (a.shape == Shape::segment) return 0;
  if (b.shape == Shape::box) return -distance_to_box(offset, (a.size + b.size) / 2);
  return box_in_segment(centre_a, a.size / 2, b);
}

}  // namespace carom
