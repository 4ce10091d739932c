#include "core/schedule/spatial_order.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/numbers/compensated.hpp"

namespace carom {
namespace {

/// Puts a zero between each two of the low 16 bits.
std::uint64_t spread_bits(std::uint64_t bits) {
  bits = (bits | bits << 8) & 0x00FF00FF;
  bits = (bits | bits << 4) & 0x0F0F0F0F;
  bits = (bits | bits << 2) & 0x33333333;
  return (bits | bits << 1) & 0x55555555;
}

}  // namespace

std::vector<std::uint32_t> spatial_order(std::span<const Vec2> points) {
  Vec2 low{kInfinity, kInfinity};
  Vec2 high = -low;
  for (const Vec2 point : points) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  const double width = max_norm(high - low);
  std::vector<std::uint64_t> keys(points.size());  // The place on the curve, then the index.
  for (std::uint32_t index = 0; index < points.size(); ++index) {
    const Vec2 cell = width > 0 ? (points[index] - low) / width * 65535 : Vec2{};
    const std::uint64_t place = spread_bits(static_cast<std::uint32_t>(cell.x)) |
                                spread_bits(static_cast<std::uint32_t>(cell.y)) << 1;
    keys[index] = place << 32 | index;
  }
  std::vector<std::uint64_t> sorted(keys.size());
  for (int shift = 32; shift < 64; shift += 11) {  // A radix sort.
    const auto digit = [shift](std::uint64_t key) { return key >> shift & 2047; };
    std::array<std::uint32_t, 2048> starts{};
    for (const std::uint64_t key : keys) ++starts[digit(key)];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const std::uint64_t key : keys) sorted[starts[digit(key)]++] = key;
    keys.swap(sorted);
  }
  std::vector<std::uint32_t> order(keys.size());
  std::ranges::transform(keys, order.begin(),
                         [](std::uint64_t key) { return static_cast<std::uint32_t>(key); });
  return order;
}

}  // namespace carom
