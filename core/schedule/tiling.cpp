#include "core/schedule/tiling.hpp"

#include <cassert>
#include <cmath>

namespace carom {
namespace {

/// The coordinate of this rank, with all lower ones put before it.
double select(std::span<Vec2> sample, int axis, std::size_t rank) {
  std::ranges::nth_element(sample, sample.begin() + static_cast<std::ptrdiff_t>(rank), {},
                           [axis](Vec2 point) { return point[axis]; });
  return sample[rank][axis];
}

/// From the middle half along each axis, so that strays do not count.
Vec2 extent_of(std::span<Vec2> sample) {
  Vec2 extent{};
  for (const int axis : {0, 1}) {
    const double low = select(sample, axis, sample.size() / 4);
    extent[axis] = 2 * (select(sample, axis, sample.size() * 3 / 4) - low);
  }
  return extent;
}

void cut(std::span<Vec2> sample, double weight, std::size_t count, const Region& bounds,
         std::vector<Tile>& tiles) {
  const Vec2 extent = extent_of(sample);
  if (count == 1) {
    const double bodies = weight * static_cast<double>(sample.size());
    const double spacing =
        std::max(std::sqrt(extent.x * extent.y / bodies), max_norm(extent) / bodies);
    tiles.push_back({bounds, bounds, spacing});
    return;
  }
  const int axis = extent.x >= extent.y ? 0 : 1;
  const std::size_t lower_count = count / 2;
  const std::size_t lower_size = sample.size() * lower_count / count;
  Region lower = bounds;
  Region upper = bounds;
  lower.high[axis] = upper.low[axis] = select(sample, axis, lower_size);
  cut(sample.first(lower_size), weight, lower_count, lower, tiles);
  cut(sample.subspan(lower_size), weight, count - lower_count, upper, tiles);
}

}  // namespace

std::vector<Tile> cut_into_tiles(const World& world, std::span<Vec2> sample, double weight,
                                 std::uint32_t count) {
  assert(count > 0 && sample.size() >= count);
  std::vector<Tile> tiles;
  cut(sample, weight, count, {kNowhere.high, kNowhere.low}, tiles);
  if (world.boundary != Boundary::wrap) return tiles;
  for (Tile& tile : tiles) {
    for (const int axis : {0, 1}) {
      tile.area.low[axis] = std::max(tile.area.low[axis], 0.0);
      tile.area.high[axis] = std::min(tile.area.high[axis], world.size[axis]);
    }
  }
  return tiles;
}

}  // namespace carom
