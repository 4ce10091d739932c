#pragma once

#include <cmath>

#include "core/contact/impact_law.hpp"
#include "core/geometry/time_grid.hpp"
#include "core/state/bodies.hpp"
#include "core/state/change.hpp"

namespace carom {

/// The speeds along the normal at which two things meet and part.
struct Speeds {
  double approach = 0;
  double rebound = 0;
};

/// What `Impacts` comes to, bit for bit, for two moving discs that fall alike and touch nothing
/// else. Nothing presses them together, but for kicks of up to `kick_speed`. Their lines begin now.
///
/// It calls `take(first, contents, spins)` with the event and returns what that does. For an
/// inelastic one it sets `speeds` first. It leaves to the general law, and returns false, a graze
/// that is lost in rounding, an approach so slow that it may have no rebound, and discs so large
/// that they may touch on both sides of a torus.
template <class Take>
[[nodiscard]] bool collide_free_discs(const Bodies& bodies, Slot a, Slot b, double kick_speed,
                                      Speeds& speeds, Take take) {
  const World& world = bodies.world();
  const Material material = combine(bodies.material(a), bodies.material(b));
  const bool elastic = !(material.restitution < 1 || world.soft_speed > 0);
  const Line& line_a = bodies.line(a);
  const Line& line_b = bodies.line(b);
  const double reach = std::abs(line_a.signed_radius + line_b.signed_radius);
  Vec2 apart = line_a.position - line_b.position;
  Vec2 relative = line_a.velocity - line_b.velocity;

  bool across_seam = false;
  if (world.boundary == Boundary::wrap) {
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
  const double least = 8 * speed_noise(speed_a, speed_b) + kick_speed;
  if (!(closing < -(std::abs(apart.x) + std::abs(apart.y)) * least)) return false;
  const bool can_bounce =
      !(material.friction > 0 || material.rolling_resistance > 0 || across_seam);
  const auto bounce = [&] {
    return take(a, SlotBounce{b, -2 * closing / length_squared(apart)}, std::span<const double>());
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

  const Separation separation = separation_from_corner(outward, reach);
  const double approach = -dot(separation.normal, relative);
  const double rebound = rebound_speed(approach, material.restitution, world.soft_speed);
  const double typical = std::max({bodies.frame().typical_speed, speed_a, speed_b});
  if (!elastic && (approach < kLeastApproach * typical || rebound < least)) return false;
  if (rebound == approach && can_bounce) return bounce();
  speeds = {approach, rebound};

  Joint joint{.normal = separation.normal, .friction = material.friction};
  std::array<Mobility, 2> mobilities{};
  std::array<double, 2> spins{};
  if (world.rotation) {
    joint = contact_joint(separation, material, {bodies.radius(first), bodies.radius(second)});
    mobilities = {mobility_of(bodies, first), mobility_of(bodies, second)};
    spins = {bodies.spin(first), bodies.spin(second)};
  }
  joint.rate = joint.rate_of({relative, spins[0]}, {{}, spins[1]});
  const PairChange change = pair_change(joint, mobilities[0], mobilities[1], rebound + approach);
  const double mass = bodies.arcs().mass(second);
  const bool turns = change.spins[0] != 0 || change.spins[1] != 0;
  return take(first,
              SlotImpact{second, ImpactLaw::pair,
                         change.velocity * (mass / (mass + bodies.arcs().mass(first)))},
              std::span<const double>(change.spins).first(turns ? 2 : 0));
}

/// Whether `Impacts` comes to a `Reflection` for a disc that flies straight, has met a wall and
/// touches nothing else. Where it says no, the general law may still give one.
[[nodiscard]] inline bool is_reflected(const Bodies& bodies, Slot disc, Wall wall,
                                       double kick_speed) {
  const Line& line = bodies.line(disc);
  const int axis = axis_of(wall);
  const double approach = is_far(wall) ? line.velocity[axis] : -line.velocity[axis];
  const double inside =
      is_far(wall) ? bodies.world().size[axis] - line.position[axis] : line.position[axis];
  return combine(bodies.material(disc), bodies.material(wall)) == Material{} &&
         bodies.world().soft_speed == 0 && inside >= line.signed_radius &&
         approach > 8 * speed_noise(max_norm(line.velocity), 0) + kick_speed;
}

}  // namespace carom
