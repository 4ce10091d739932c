#include "format/trace/planes.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace carom {
namespace {

constexpr std::size_t kPlanes = 8;
constexpr std::size_t kBlock = 128;

/// Some values, both ways round. Loops over these fixed sizes compile to vector shuffles.
struct Block {
  std::array<std::uint8_t, kBlock * kPlanes> values{};
  std::array<std::array<std::uint8_t, kBlock>, kPlanes> planes{};
};

bool is_stored(PlaneLayout layout, std::size_t plane) { return (layout.stored >> plane & 1U) != 0; }

}  // namespace

PlaneLayout plane_layout(std::span<const std::uint64_t> values) {
  if (values.empty()) return {};
  std::uint64_t varying = 0;
  for (const std::uint64_t value : values) varying |= value ^ values.front();
  PlaneLayout layout{.fill = values.front()};
  for (std::size_t plane = 0; plane < kPlanes; ++plane) {
    const std::uint64_t mask = std::uint64_t{0xFF} << 8 * plane;
    if ((varying & mask) == 0) continue;
    layout.stored |= 1U << plane;
    layout.fill &= ~mask;
  }
  return layout;
}

void split_planes(std::span<const std::uint64_t> values, PlaneLayout layout,
                  std::span<std::uint8_t> planes) {
  Block block;
  for (std::size_t start = 0; start < values.size(); start += kBlock) {
    const std::size_t count = std::min(kBlock, values.size() - start);
    std::memcpy(block.values.data(), &values[start], count * kPlanes);
    for (std::size_t i = 0; i < kBlock; ++i) {
      for (std::size_t k = 0; k < kPlanes; ++k) block.planes[k][i] = block.values[i * kPlanes + k];
    }
    for (std::size_t k = 0, at = start; k < kPlanes; ++k) {
      if (!is_stored(layout, k)) continue;
      std::copy_n(block.planes[k].data(), count, &planes[at]);
      at += values.size();
    }
  }
}

void join_planes(ByteView planes, PlaneLayout layout, std::span<std::uint64_t> values) {
  if (layout.stored == 0) {
    std::ranges::fill(values, layout.fill);
    return;
  }
  Block block;
  for (std::size_t k = 0; k < kPlanes; ++k) {
    block.planes[k].fill(static_cast<std::uint8_t>(layout.fill >> 8 * k));
  }
  for (std::size_t start = 0; start < values.size(); start += kBlock) {
    const std::size_t count = std::min(kBlock, values.size() - start);
    for (std::size_t k = 0, at = start; k < kPlanes; ++k) {
      if (!is_stored(layout, k)) continue;
      std::copy_n(&planes[at], count, block.planes[k].data());
      at += values.size();
    }
    for (std::size_t i = 0; i < kBlock; ++i) {
      for (std::size_t k = 0; k < kPlanes; ++k) block.values[i * kPlanes + k] = block.planes[k][i];
    }
    std::memcpy(&values[start], block.values.data(), count * kPlanes);
  }
}

}  // namespace carom
