#include "core/response/touch.hpp"

#include <algorithm>

namespace carom {
namespace {

/// How many slops away a thing may be and still matter to the choice of an arc.
constexpr double kNearSlops = 12;

}  // namespace

Touch touch_of(const Stage& stage, BodyId body, Vec2 position, BodyId other, double offset) {
  const Body& own = stage.body(body);
  const auto finish = [&](Touch touch, const auto& material) {
    touch.separation = touch.obstacle.separation(touch.point);
    touch.slop = std::max(touch.slop, stage.slop(body, position));
    touch.restitution = std::min(own.restitution, material.restitution);
    touch.friction = std::max(own.friction, material.friction);
    return touch;
  };
  if (is_wall(other)) {
    return finish({other, Obstacle(own, other, stage.world().size), position}, stage.world());
  }
  const BodyState state = stage.arcs.state_at(other, offset);
  const Obstacle obstacle(own, stage.body(other));
  const Vec2 image = nearest_image(stage.world(), obstacle, position - state.position);
  return finish({.other = other,
                 .obstacle = obstacle,
                 .point = (position - state.position) + image,
                 .other_velocity = state.velocity,
                 .across_seam = image != Vec2{},
                 .slop = stage.slop(other, state.position)},
                stage.body(other));
}

std::vector<Touch> touches_of(const Stage& stage, const Neighbours& neighbours, BodyId body,
                              double offset, Among among, double range) {
  std::vector<Touch> touches;
  if (!is_solid(stage.body(body))) return touches;
  const Vec2 position = stage.arcs.state_at(body, offset).position;
  const auto add = [&](BodyId other) {
    const Touch touch = touch_of(stage, body, position, other, offset);
    if (touch.separation.gap <= range + kNearSlops * touch.slop) touches.push_back(touch);
  };
  for (const BodyId other : neighbours.of(body)) {
    if (among == Among::all || stage.is_fixed(other)) add(other);
  }
  const World& world = stage.world();
  if (world.boundary == Boundary::walls) {
    const Vec2 half = half_extent(stage.body(body));
    const double near = range + 2 * kNearSlops * stage.slop(body, position);
    for (BodyId wall = kLeftWall; wall <= kTopWall; ++wall) {
      const int axis = wall_axis(wall);
      const double distance =
          is_far_wall(wall) ? world.size[axis] - position[axis] : position[axis];
      if (distance - half[axis] <= near) add(wall);
    }
  }
  std::ranges::sort(touches, {}, &Touch::other);
  return touches;
}

}  // namespace carom
