#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/numbers/compensated.hpp"
#include "core/scene/scene.hpp"

namespace carom {

/// The region that holds nothing, and that `joined` starts from.
inline constexpr Region kNowhere{{kInfinity, kInfinity}, {-kInfinity, -kInfinity}};

[[nodiscard]] inline Region region_around(Vec2 centre, Vec2 half) {
  return {centre - half, centre + half};
}

[[nodiscard]] inline Region widened(const Region& region, double margin) {
  return {region.low - Vec2{margin, margin}, region.high + Vec2{margin, margin}};
}

[[nodiscard]] inline Region joined(const Region& a, const Region& b) {
  return {{std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y)},
          {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y)}};
}

/// Whether two regions share a point, or do so across the seams of a world that wraps.
[[nodiscard]] inline bool touch(const World& world, const Region& a, const Region& b) {
  const auto along = [&](int axis) {
    const double least = b.low[axis] - a.high[axis];  // The shifts of `a` with which they would.
    const double most = b.high[axis] - a.low[axis];
    if (least <= 0 && most >= 0) return true;
    const double period = world.size[axis];
    return world.boundary == Boundary::wrap &&
           ((least <= period && most >= period) || (least <= -period && most >= -period));
  };
  return along(0) && along(1);
}

/// A rectangle of the plane.
struct Tile {
  Region bounds{};     ///< Infinite towards the sides of the world.
  Region area{};       ///< The same, but in a world that wraps it ends at the seams.
  double spacing = 0;  ///< The usual distance between the bodies in it.

  /// True of one tile for each point.
  [[nodiscard]] bool owns(Vec2 point) const {
    return point.x >= bounds.low.x && point.x < bounds.high.x && point.y >= bounds.low.y &&
           point.y < bounds.high.y;
  }

  /// Whether no other tile can touch `region`.
  [[nodiscard]] bool encloses(const Region& region) const {
    return region.low.x > area.low.x && region.high.x < area.high.x && region.low.y > area.low.y &&
           region.high.y < area.high.y;
  }
};

/// Cuts the plane into `count` tiles with about equal shares of `sample`, and short borders. Each
/// of its points stands for `weight` bodies. It needs `count` of them at least, and reorders them.
[[nodiscard]] std::vector<Tile> cut_into_tiles(const World& world, std::span<Vec2> sample,
                                               double weight, std::uint32_t count);

}  // namespace carom
