#pragma once

#include <vector>

#include "core/history/arcs.hpp"

namespace carom {

/// The slots of the bodies along a Z-shaped curve, so that neighbours in space are mostly
/// neighbours in memory.
[[nodiscard]] std::vector<Slot> spatial_order(const BySlot<Line>& lines);

}  // namespace carom
