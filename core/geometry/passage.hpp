#pragma once

#include <span>

#include "core/geometry/curve_contact.hpp"

// Paths that may go into an obstacle and come out again: through a sensor, or a one-way body.

namespace carom {

/// The first t at which `path` is more than `margin` outside `obstacle`, or infinity if that is not
/// by `horizon`. It is inside as long as it is so with any of `shifts` added.
[[nodiscard]] double curve_exit(const Curve& path, const Obstacle& obstacle, double margin,
                                double horizon, std::span<const Vec2> shifts);

/// Whether a one-way body stops what stands to it so: from above, and sunk in by at most `depth`.
[[nodiscard]] inline bool is_on_top(const Separation& separation, double depth) {
  return separation.normal.y > 0 && separation.gap >= -depth;
}

/// `curve_contact` with a one-way body. Whatever is not on top of it passes, until it is clear.
[[nodiscard]] double one_way_contact(Curve path, const Obstacle& obstacle, ContactSearch search,
                                     double depth);

}  // namespace carom
