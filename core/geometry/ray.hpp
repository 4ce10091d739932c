#pragma once

#include <optional>

#include "core/scene/scene.hpp"

namespace carom {

/// Where a ray meets a surface.
struct RayHit {
  double distance = 0;
  Vec2 normal{};  ///< Of length 1, out of the surface.
};

/// Where a ray first enters a body, if it does. `origin` is seen from the body's centre, and
/// `direction` has length 1. A ray that starts inside a body does not hit it.
[[nodiscard]] std::optional<RayHit> ray_hit(const Body& body, Vec2 origin, Vec2 direction);

}  // namespace carom
