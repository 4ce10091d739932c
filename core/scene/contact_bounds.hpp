#pragma once

#include <algorithm>

#include "core/scene/scene.hpp"

// What the engine promises of lasting contact, and `verify` holds it to. docs/contact.md explains.

namespace carom {

/// The length that the bounds of a body are shares of: half its thickness, but no more than the
/// scene's `typical` length. A pair goes by the smaller of its two. A segment has none of its own.
[[nodiscard]] inline double contact_size(const Body& body, double typical) {
  if (body.shape == Shape::segment) return typical;
  const Vec2 half = half_extent(body);
  return std::min({half.x, half.y, typical});
}

/// A bounce that would be lower than this share of the size ends in lasting contact.
inline constexpr double kLandingHeight = 1e-8;

/// A runner reaches its speed within this share of its size.
inline constexpr double kRunUp = 1.0 / 8;

/// In a pile that is stepped, no overlap is deeper than this share of the size.
inline constexpr double kPileOverlap = 0.05;

/// In such a pile, two things may push each other across a gap of up to this share of the typical
/// length, if they would meet within the step.
inline constexpr double kPileRange = 0.05;

/// Such a pile sleeps when its forces balance to within this share of a body's weight.
inline constexpr double kPileImbalance = 1e-3;

/// Under mutual gravity, about the least error that bodies in lasting contact can be held to.
inline constexpr double kContactTolerance = 1e-10;

}  // namespace carom
