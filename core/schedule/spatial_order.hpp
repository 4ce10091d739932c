#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/numbers/vec2.hpp"

namespace carom {

/// The indices of the points along a Z-shaped curve, so that neighbours in space are mostly
/// neighbours in memory.
[[nodiscard]] std::vector<std::uint32_t> spatial_order(std::span<const Vec2> points);

}  // namespace carom
