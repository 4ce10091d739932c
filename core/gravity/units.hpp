#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace carom {

/// In units where a scene's size is about 1, bodies whose squared distance is below this are at one
/// point. It keeps 1 / r^3 within the range of doubles.
inline constexpr double kLeastDistanceSquared = 0x1p-600;

/// The exponent of the largest power of two not above `size`, kept within +-1000.
[[nodiscard]] constexpr int exponent_of(double size) {
  const auto biased = static_cast<int>(std::bit_cast<std::uint64_t>(size) >> 52U & 0x7FFU);
  return std::clamp(biased - 1023, -1000, 1000);
}

/// 2 to a power within +-1022. Scaling by it changes no digit.
[[nodiscard]] constexpr double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52U);
}

}  // namespace carom
