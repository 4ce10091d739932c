#include "core/numbers/random.hpp"

#include <cmath>
#include <numbers>

namespace carom {
namespace {

/// The natural logarithm, from the series of atanh.
double portable_log(double x) {
  int exponent = 0;
  const double mantissa = std::frexp(x, &exponent);
  const double z = (mantissa - 1) / (mantissa + 1);
  double sum = 0;
  for (int k = 33; k >= 1; k -= 2) sum = sum * z * z + 1.0 / k;
  return 2 * z * sum + exponent * std::numbers::ln2;
}

double portable_exp(double x) {
  const double twos = std::floor(x / std::numbers::ln2);
  const double rest = x - twos * std::numbers::ln2;
  double sum = 1;
  for (int k = 18; k >= 1; --k) sum = 1 + sum * rest / k;
  return std::ldexp(sum, static_cast<int>(twos));
}

}  // namespace

std::uint64_t Random::bits() {
  std::uint64_t z = state_ += 0x9E3779B97F4A7C15ULL;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ULL;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EBULL;
  return z ^ (z >> 31);
}

double Random::uniform(double low, double high) {
  return low + (high - low) * (static_cast<double>(bits() >> 11) * 0x1p-53);
}

double Random::log_uniform(double ratio) { return portable_exp(uniform() * portable_log(ratio)); }

Vec2 Random::direction() {
  while (true) {
    const Vec2 point{uniform(-1, 1), uniform(-1, 1)};
    const double distance = length(point);
    if (distance > 0.01 && distance <= 1) return point / distance;
  }
}

Vec2 Random::normal_pair() {
  const double size = std::sqrt(2 * exponential());
  return size * direction();
}

double Random::exponential() { return std::abs(portable_log(1 - uniform())); }

}  // namespace carom
