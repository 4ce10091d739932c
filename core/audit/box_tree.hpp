#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "core/numbers/vec2.hpp"

namespace carom {

/// An axis-aligned rectangle.
struct Bounds {
  Vec2 low{};
  Vec2 high{};

  [[nodiscard]] bool meets(const Bounds& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
           other.low.y <= high.y;
  }
  void include(const Bounds& other) {
    low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y)};
    high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y)};
  }
  [[nodiscard]] Bounds grown(Vec2 margin) const { return {low - margin, high + margin}; }
  [[nodiscard]] Bounds moved(Vec2 shift) const { return {low + shift, high + shift}; }
};

/// Calls `visit` with the indices of each two rectangles that meet, until it returns false, and
/// returns whether it never did. They must be finite, and may be of any mix of sizes.
bool visit_meeting_pairs(std::span<const Bounds> rectangles,
                         const std::function<bool(std::uint32_t, std::uint32_t)>& visit);

}  // namespace carom
