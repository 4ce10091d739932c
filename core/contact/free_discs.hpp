#pragma once

#include <cmath>

#include "core/contact/impact_law.hpp"
#include "core/geometry/time_grid.hpp"
#include "core/state/bodies.hpp"
#include "core/state/change.hpp"

namespace carom {

/// What `Collisions::resolve` comes to, bit for bit, for two moving discs that fall alike and are
/// in no pile: nothing presses them together, so there is no hop. Their lines begin now.
///
/// It calls `take(first, contents)` with the event and returns true. It leaves to the general law,
/// and returns false, a graze that is lost in rounding, an approach so slow that it may be
/// inelastic collapse, and discs so large that they may touch on both sides of a torus.
template <class Take>
[[nodiscard]] bool collide_free_discs(const Bodies& bodies, Slot a, Slot b, double elastic_share,
                                      Take take) {
  const World& world = bodies.world();
  const Material material = combine(bodies.material(a), bodies.material(b));
  const bool elastic = !(material.restitution < 1 || world.soft_speed > 0);
  const Line& line_a = bodies.line(a);
  const Line& line_b = bodies.line(b);
  Vec2 apart = line_a.position - line_b.position;
  Vec2 relative = line_a.velocity - line_b.velocity;

  bool across_seam = false;
  if (world.boundary == Boundary::wrap) {
    const double reach = std::abs(line_a.signed_radius + line_b.signed_radius);
    if (!(reach < 0.49 * std::min(world.size.x, world.size.y))) return false;
    for (const int axis : {0, 1}) {
      if (2 * std::abs(apart[axis]) <= world.size[axis]) continue;
      apart[axis] -= std::copysign(world.size[axis], apart[axis]);
      across_seam = true;
    }
  }

  const double speed_a = max_norm(line_a.velocity);
  const double speed_b = max_norm(line_b.velocity);
  const double closing = dot(apart, relative);
  if (!(closing < -(std::abs(apart.x) + std::abs(apart.y)) * speed_noise(speed_a, speed_b))) {
    return false;
  }
  const bool can_bounce = !(material.friction > 0 || across_seam);
  const auto bounce = [&] {
    take(a, SlotBounce{b, -2 * closing / length_squared(apart)});
    return true;
  };
  if (elastic && can_bounce) return bounce();

  // An impact belongs to the lower index. A branch on that could not be predicted.
  const std::uint32_t swapped = bodies.id_of(b) < bodies.id_of(a) ? 1 : 0;
  const std::uint32_t swap = (number_of(a) ^ number_of(b)) & (0U - swapped);
  const Slot first{number_of(a) ^ swap};
  const Slot second{number_of(b) ^ swap};
  const double sign = 1 - 2 * static_cast<double>(swapped);
  const Vec2 outward = apart * sign + Vec2{};  // Adding 0 leaves no -0, as in the general law.
  relative = relative * sign + Vec2{};

  const Vec2 normal = outward / length(outward);
  const double approach = -dot(normal, relative);
  const double speeds = std::max({bodies.frame().typical_speed, speed_a, speed_b});
  if (!elastic && approach < elastic_share * speeds) return false;
  const double speed = rebound_speed(approach, material.restitution, world.soft_speed);
  if (speed == approach && can_bounce) return bounce();
  const double inertia = bodies.arcs().mass(second);
  const Vec2 change = relative_change(normal, material.friction, relative, speed + approach);
  take(first, SlotImpact{second, ImpactLaw::pair,
                         change * (inertia / (inertia + bodies.arcs().mass(first)))});
  return true;
}

/// Whether `Collisions::resolve` comes to a `Reflection` for a disc that flies straight, is in no
/// pile, and has met a wall. Where it says no, the general law may still give one.
[[nodiscard]] inline bool is_reflected(const Bodies& bodies, Slot disc, Wall wall) {
  const World& world = bodies.world();
  const Vec2 velocity = bodies.line(disc).velocity;
  const double approach = is_far(wall) ? velocity[axis_of(wall)] : -velocity[axis_of(wall)];
  return combine(bodies.material(disc), {world.restitution, world.friction}) == Material{} &&
         world.soft_speed == 0 && approach > speed_noise(max_norm(velocity), 0);
}

}  // namespace carom
