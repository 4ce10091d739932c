#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

// Step sizes need logarithms and roots only roughly, but with the same bits everywhere, which libm
// does not promise. These read them off the bits of a double.

namespace carom {

/// log2 of a number that is not negative, at most 0.09 too low. About -1023 for 0, 1024 for
/// infinity.
[[nodiscard]] inline double rough_log2(double number) {
  return static_cast<double>(std::bit_cast<std::int64_t>(number)) * 0x1p-52 - 1023;
}

/// 2 to the given power, at most 7% too high. Saturates at 2^-1000 and 2^1000.
[[nodiscard]] inline double rough_exp2(double power) {
  const double bounded = power < -1000 ? -1000 : power < 1000 ? power : 1000;
  return std::bit_cast<double>(static_cast<std::int64_t>((bounded + 1023) * 0x1p52));
}

/// The `degree`-th root of a number that is not negative, within 7%.
[[nodiscard]] inline double rough_root(double number, int degree) {
  return rough_exp2(rough_log2(number) / degree);
}

/// The largest power of two not above a positive normal number.
[[nodiscard]] inline double power_of_two_below(double number) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(number) & (std::uint64_t{0x7FF} << 52));
}

/// The smallest power of two not below a positive normal number.
[[nodiscard]] inline double power_of_two_above(double number) {
  const double below = power_of_two_below(number);
  return below == number ? number : 2 * below;
}

/// `number` rounded to a multiple of `step`, a power of two, so that it compresses well.
[[nodiscard]] inline double round_to_multiple(double number, double step) {
  const double shifter = 0x1.8p52 * step;
  return std::abs(number) < 0x1p51 * step ? (number + shifter) - shifter : number;
}

}  // namespace carom
