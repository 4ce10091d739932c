#pragma once

#include <cstdint>
#include <span>

#include "format/trace/bytes.hpp"

namespace carom {

/// How 64-bit values are split into byte planes. Plane k holds byte k of every value. A plane whose
/// bytes are all equal is not stored, so zeros and constants cost no time in the compressor.
struct PlaneLayout {
  std::uint8_t stored = 0;  ///< Bit k is set if plane k is stored.
  std::uint64_t fill = 0;   ///< The bytes of the other planes.

  /// The bytes that the stored planes of `count` values take.
  [[nodiscard]] std::size_t size(std::size_t count) const { return std::popcount(stored) * count; }
};

[[nodiscard]] PlaneLayout plane_layout(std::span<const std::uint64_t> values);

/// In both, `planes` has `layout.size(values.size())` bytes.
void split_planes(std::span<const std::uint64_t> values, PlaneLayout layout,
                  std::span<std::uint8_t> planes);
void join_planes(ByteView planes, PlaneLayout layout, std::span<std::uint64_t> values);

}  // namespace carom
