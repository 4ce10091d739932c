#pragma once

#include <cmath>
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

/// Where a fixed body lies. A slanting segment fills little of its bounds.
struct Outline {
  Bounds bounds{};
  Vec2 along{};  ///< Of a segment, from one end to the other; else zero.

  [[nodiscard]] bool meets(const Bounds& other) const {
    const Vec2 half = (other.high - other.low) / 2;
    const Vec2 apart = (other.low + half) - (bounds.low + bounds.high) / 2;
    return bounds.meets(other) &&
           std::abs(cross(along, apart)) <= std::abs(along.x) * half.y + std::abs(along.y) * half.x;
  }
};

/// Calls `visit` with the indices of each two rectangles that meet, and of each rectangle and each
/// outline that meets it, until it returns false. Returns whether it never did. The outlines are
/// numbered on from the rectangles. All must be finite, and may be of any mix of sizes.
bool visit_meeting_pairs(std::span<const Bounds> rectangles, std::span<const Outline> outlines,
                         const std::function<bool(std::uint32_t, std::uint32_t)>& visit);

}  // namespace carom
