#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "core/scene/scene.hpp"

namespace carom {

/// Bodies that overlap by less than this fraction of their coordinates are only touching.
inline constexpr double kTouchingRoundings = 4 * std::numeric_limits<double>::epsilon();

/// The same for a scene's start, which may be a printed state that a long run has rounded often.
inline constexpr double kStartRoundings = 256 * std::numeric_limits<double>::epsilon();

struct Overlap {
  BodyId first{};  ///< The lower index.
  BodyId second{};
  double depth = 0;
};

struct OverlapSearch {
  double allowance = 0;  ///< A depth that does not count, on top of the roundings.
  std::size_t limit = std::numeric_limits<std::size_t>::max();  ///< Of the pairs returned.
  double roundings = kTouchingRoundings;  ///< The fraction of the coordinates that does not count.
};

/// The pairs of bodies that start the run, can collide and overlap by more than a few roundings of
/// their coordinates, also across the seams of a wrapped world. Sorted by index; where there are
/// more than the limit, the same ones each time. `centres` is finite and has one for each body, or
/// is empty for the starting positions; only those of dynamic bodies are read. The cost is near
/// linear, however sizes and places are spread.
[[nodiscard]] std::vector<Overlap> find_overlaps(const World& world,
                                                 const std::vector<Body>& bodies,
                                                 std::span<const Vec2> centres = {},
                                                 OverlapSearch search = {});

/// How far a body starts inside a wall; 0 if that is mere rounding, or the wall does not stop it.
[[nodiscard]] double depth_in_wall(const World& world, const Body& body, Wall wall);

}  // namespace carom
