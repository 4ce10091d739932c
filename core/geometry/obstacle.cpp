#include "core/geometry/obstacle.hpp"

#include <algorithm>

#include "core/numbers/compensated.hpp"

namespace carom {
namespace {

/// From a segment's centre to its upper end; zero for other shapes.
Vec2 half_span(const Body& body) {
  if (body.shape != Shape::segment) return {};
  const Vec2 half = (body.to - body.from) / 2;
  return half.y < 0 ? -half : half;
}

double sign(double number) { return number < 0 ? -1 : 1; }

}  // namespace

Obstacle::Obstacle(const Body& first, const Body& second) : radius_(first.radius + second.radius) {
  if (first.shape == Shape::disc && second.shape == Shape::disc) return;
  const auto box_half = [](const Body& body) {
    return body.shape == Shape::box ? body.size / 2 : Vec2{};
  };
  Vec2 box = box_half(first) + box_half(second);
  Vec2 slant = half_span(first) + half_span(second);
  if (slant.x == 0 || slant.y == 0) {
    box += {std::abs(slant.x), slant.y};
    slant = {};
  }
  // The polygon is the sum of up to three line segments. Taken by angle, they are half its faces.
  std::array<Vec2, 3> sides;
  int count = 0;
  if (box.x > 0) sides[count++] = {box.x, 0};
  if (slant.x > 0) sides[count++] = slant;
  if (box.y > 0) sides[count++] = {0, box.y};
  if (slant.x < 0) sides[count++] = slant;
  faces_ = 2 * count;
  for (int k = 0; k < count; ++k) {
    Vec2 point{};
    for (int side = 0; side < count; ++side) point += side < k ? sides[side] : -sides[side];
    corners_[k] = point;
    corners_[k + count] = -point;
    normals_[k + count] = perpendicular(sides[k]) / length(sides[k]);
    normals_[k] = -normals_[k + count];
  }
}

Obstacle::Obstacle(Vec2 half_extent, Wall wall, Vec2 world_size) : faces_(1) {
  const int axis = axis_of(wall);
  const double half = half_extent[axis];
  corners_[0][axis] = is_far(wall) ? world_size[axis] - half : half;
  normals_[0][axis] = is_far(wall) ? -1 : 1;
}

Separation Obstacle::from_corner(Vec2 point, int index) const {
  Separation separation = separation_from_corner(point - corner(index), radius_);
  separation.feature = index;
  return separation;
}

Separation Obstacle::separation(Vec2 point) const {
  if (is_disc()) return from_corner(point, 0);
  int face = 0;
  double height = -kInfinity;
  double runner_up = -kInfinity;
  for (int k = 0; k < faces_; ++k) {
    const double above = dot(normals_[k], point - corners_[k]);
    runner_up = std::max(runner_up, std::min(above, height));
    if (above > height) {
      height = above;
      face = k;
    }
  }
  if (radius_ > 0) {
    const Vec2 along = perpendicular(normals_[face]);
    if (dot(along, point - corners_[face]) < 0) return from_corner(point, face);
    if (dot(along, point - corner(face + 1)) > 0) return from_corner(point, wrap(face + 1));
  }
  return {.gap = height - radius_,
          .normal = normals_[face],
          .feature = face,
          .to_edge = radius_ > 0 ? kInfinity : height - runner_up};
}

Vec2 nearest_image(const World& world, const Obstacle& obstacle, Vec2 apart) {
  if (world.boundary != Boundary::wrap) return {};
  Vec2 best{};
  double least_gap = kInfinity;
  for (const double across : {0.0, -sign(apart.x)}) {
    for (const double up : {0.0, -sign(apart.y)}) {
      const Vec2 image{across * world.size.x, up * world.size.y};
      if (const double gap = obstacle.separation(apart + image).gap; gap < least_gap) {
        least_gap = gap;
        best = image;
      }
    }
  }
  return best;
}

Vec2 contact_point(const Body& first, Vec2 first_position, const Body& second,
                   Vec2 second_position) {
  const Vec2 apart = first_position - second_position;
  const Vec2 normal = first.shape == Shape::disc && second.shape == Shape::disc
                          ? separation_from_corner(apart, 0).normal
                          : Obstacle(first, second).separation(apart).normal;
  if (first.shape == Shape::disc) return first_position - normal * first.radius;
  if (second.shape == Shape::disc) return second_position + normal * second.radius;
  const Vec2 first_half = half_extent(first);
  const Vec2 second_half = half_extent(second);
  if (normal.x != 0 && normal.y != 0) {  // A box's corner on a slanting segment.
    return first_position - Vec2{sign(normal.x) * first_half.x, sign(normal.y) * first_half.y};
  }
  if (const Vec2 slant = half_span(second); dot(slant, normal) != 0) {
    return second_position + slant * sign(dot(slant, normal));
  }
  Vec2 middle{};
  for (const int axis : {0, 1}) {
    const double low = std::max(first_position[axis] - first_half[axis],
                                second_position[axis] - second_half[axis]);
    const double high = std::min(first_position[axis] + first_half[axis],
                                 second_position[axis] + second_half[axis]);
    middle[axis] = (low + high) / 2;
  }
  return middle;
}

}  // namespace carom
