#include "tools/fast_number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

/// The eight digits of a number below 10^8, as bytes in the order of text. It divides all halves at
/// once, then all quarters and all eighths.
std::uint64_t eight_digits(std::uint64_t number) {
  const std::uint64_t halves = number / 10'000 | number % 10'000 << 32;
  const std::uint64_t hundreds = (halves * 10'486 >> 20) & 0x0000'007F'0000'007F;
  const std::uint64_t quarters = hundreds | (halves - 100 * hundreds) << 16;
  const std::uint64_t tens = (quarters * 103 >> 10) & 0x000F'000F'000F'000F;
  return (tens | (quarters - 10 * tens) << 8) + 0x3030'3030'3030'3030;
}

}  // namespace

char* put_number(char* out, double number) {
  const double size = std::abs(number);
  if (!(size >= 1e-5 && size < 1e15) ||
      size == static_cast<double>(static_cast<std::int64_t>(size))) {
    return std::ranges::copy(number_text(number), out).out;
  }
  // fmt finds the fewest digits. Its own layout of them has branches that cannot be predicted.
  const auto [digits, exponent] = fmt::detail::dragonbox::to_decimal(size);
  constexpr std::uint64_t kEight = 100'000'000;
  constexpr int kPadded = 24;
  const std::array<std::uint64_t, 6> words{
      0x3030'3030'3030'3030 + (digits / (kEight * kEight) << 56),
      eight_digits(digits / kEight % kEight), eight_digits(digits % kEight)};
  const char* const end = reinterpret_cast<const char*>(words.data()) + kPadded;
  const int decimals = -exponent;
  const int whole = std::max(fmt::detail::count_digits(digits) - decimals, 1);
  *out = '-';
  out += number < 0 ? 1 : 0;
  std::memcpy(out, end - decimals - whole, 16);
  out[whole] = '.';
  std::memcpy(out + whole + 1, end - decimals, kPadded);
  return out + whole + 1 + decimals;
}

}  // namespace carom
