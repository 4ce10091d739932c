#pragma once

#include "core/scene/scene.hpp"

namespace carom {

/// The distance from a point to a body that is where its scene puts it; below 0 inside it.
[[nodiscard]] double distance_to(Vec2 point, const Body& body);

/// How far two bodies with these centres must move to be apart; 0 or less if they are. A segment
/// lies where its ends say. Two segments never overlap.
[[nodiscard]] double penetration(const Body& a, Vec2 centre_a, const Body& b, Vec2 centre_b);

}  // namespace carom
