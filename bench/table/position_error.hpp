#pragma once

#include <span>
#include <vector>

#include "core/scene/scene.hpp"

namespace carom::bench {

/// The tolerance beyond which doubles have nothing more to give.
inline constexpr double kTightestTolerance = 1e-17;

/// The median distance of the first positions of `found` from those of `exact`, but at least one
/// rounding of a coordinate in the middle of `world`, since smaller errors cannot be told apart.
[[nodiscard]] double median_error(std::span<const Vec2> found, std::span<const Vec2> exact,
                                  const World& world);

[[nodiscard]] std::vector<Vec2> positions_of(std::span<const BodyState> states);

}  // namespace carom::bench
