#pragma once

#include <optional>
#include <span>

#include "core/scene/scene.hpp"

namespace carom {

/// The body that a click at `point` means: the smallest one under it, or else the nearest within
/// `reach`, so that a point mass or a speck can be hit. In a wrapped world, the part of a body that
/// shows on the opposite side counts too.
[[nodiscard]] std::optional<BodyId> pick_body(const Scene& scene, std::span<const BodyState> states,
                                              Vec2 point, double reach);

}  // namespace carom
