#pragma once

#include <cstdint>

#include "core/numbers/vec2.hpp"

namespace carom {

/// Seeded random numbers that are the same on every platform, which those of <random>'s
/// distributions and of libm are not. SplitMix64 (Steele, Lea and Flood, 2014).
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  [[nodiscard]] std::uint64_t bits();

  /// In [low, high).
  [[nodiscard]] double uniform(double low = 0, double high = 1);

  /// Between 1 and `ratio`, evenly in the logarithm.
  [[nodiscard]] double log_uniform(double ratio);

  /// A unit vector.
  [[nodiscard]] Vec2 direction();

  /// Two independent normal numbers of mean 0 and variance 1.
  [[nodiscard]] Vec2 normal_pair();

  /// With a mean of 1.
  [[nodiscard]] double exponential();

 private:
  std::uint64_t state_;
};

}  // namespace carom
