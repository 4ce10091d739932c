#pragma once

#include <span>
#include <vector>

#include "core/history/arcs.hpp"

namespace carom {

/// The indices of the bodies along a Z-shaped curve, so that neighbours in space are mostly
/// neighbours in memory.
[[nodiscard]] std::vector<BodyId> spatial_order(std::span<const Line> lines);

}  // namespace carom
