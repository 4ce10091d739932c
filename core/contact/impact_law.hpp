#pragma once

#include <algorithm>

#include "core/numbers/vec2.hpp"

namespace carom {

/// The speed along the normal at which a pair parts that met at `approach`.
[[nodiscard]] inline double rebound_speed(double approach, double restitution, double soft_speed) {
  return restitution * approach * (approach < soft_speed ? approach / soft_speed : 1);
}

/// The change of relative velocity for a given change of its normal part, with Coulomb's friction.
[[nodiscard]] inline Vec2 relative_change(Vec2 normal, double friction, Vec2 relative,
                                          double normal_change) {
  const double slip = cross(normal, relative);
  const double grip = friction * normal_change;
  return normal * normal_change - perpendicular(normal) * std::clamp(slip, -grip, grip);
}

}  // namespace carom
