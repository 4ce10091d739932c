#pragma once

#include <cmath>
#include <limits>

namespace carom {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// The spacing of doubles at 1: twice the relative error of one rounding.
inline constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

/// The number `high + low`, where `high` is the double nearest to it: about 32 digits.
struct DoubleDouble {
  double high = 0;
  double low = 0;

  friend constexpr bool operator==(DoubleDouble, DoubleDouble) = default;
};

/// `a + b`, exactly.
[[nodiscard]] constexpr DoubleDouble two_sum(double a, double b) {
  const double sum = a + b;
  const double b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}

/// `a * b`, exactly.
[[nodiscard]] inline DoubleDouble two_product(double a, double b) {
  const double product = a * b;
  return {product, std::fma(a, b, -product)};
}

[[nodiscard]] constexpr DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble sum = two_sum(a.high, b.high);
  return two_sum(sum.high, sum.low + (a.low + b.low));
}
[[nodiscard]] constexpr DoubleDouble operator+(DoubleDouble a, double b) {
  return a + DoubleDouble{b, 0};
}
[[nodiscard]] constexpr DoubleDouble operator-(DoubleDouble a) { return {-a.high, -a.low}; }
[[nodiscard]] constexpr DoubleDouble operator-(DoubleDouble a, DoubleDouble b) { return a + -b; }

/// The smallest double not below `a`.
[[nodiscard]] inline double round_up(DoubleDouble a) {
  return a.low > 0 ? std::nextafter(a.high, kInfinity) : a.high;
}

/// The largest double not above `a`.
[[nodiscard]] inline double round_down(DoubleDouble a) { return -round_up(-a); }

/// The largest double below `a`.
[[nodiscard]] inline double just_before(double a) { return std::nextafter(a, -kInfinity); }

}  // namespace carom
