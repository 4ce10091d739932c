#pragma once

#include <array>
#include <initializer_list>
#include <span>

#include "core/history/arcs.hpp"
#include "core/history/chunk.hpp"

namespace carom {

/// The polynomial path `curve[0] + curve[1] * t + ...`, of at least two coefficients.
class Curve {
 public:
  Curve(std::initializer_list<Vec2> coefficients);

  /// The displacement along an arc from where it began, with t counted from `offset`.
  Curve(const Line& line, std::span<const Vec2> terms, double offset);

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] Vec2 operator[](int power) const { return {xy_[power][0], xy_[power][1]}; }

  void move(Vec2 distance) { set(0, (*this)[0] + distance); }

  /// Counts t from `time` on.
  void shift(double time);

  void subtract(const Curve& other);

  [[nodiscard]] BodyState at(double time) const {
    BodyState state{(*this)[size_ - 1], {}};
    for (int k = size_ - 2; k >= 0; --k) {
      state.velocity = state.velocity * time + state.position;
      state.position = state.position * time + (*this)[k];
    }
    return state;
  }

  /// A bound on the acceleration against the unit vector `direction`, for t in [0, horizon].
  [[nodiscard]] double braking_bound(Vec2 direction, double horizon) const {
    double bound = 0;
    for (int k = size_ - 1; k >= 2; --k) {
      bound = bound * horizon + k * (k - 1) * std::max(0.0, -dot(direction, (*this)[k]));
    }
    return bound;
  }

 private:
  void set(int power, Vec2 value) { xy_[power] = {value.x, value.y}; }

  /// Plain doubles, so that the many that a parabola does not use are not filled with zeros.
  std::array<std::array<double, 2>, kMaxTerms + 2> xy_;
  int size_ = 0;
};

/// The acceleration on an arc with these higher terms, `time` after its start.
[[nodiscard]] Vec2 acceleration_at(std::span<const Vec2> terms, double time);

/// How long a height stays above zero, at least, if it changes at `rate` and its second derivative
/// is never below `-braking`. May be infinite.
[[nodiscard]] inline double safe_time(double height, double rate, double braking) {
  const double root = std::sqrt(rate * rate + 2 * braking * height);
  if (rate < 0) return 2 * height / (root - rate);
  return braking > 0 ? (rate + root) / braking : kInfinity;
}

/// The first t in [0, horizon] at which `coefficients[0] + coefficients[1] * t + ...` falls to
/// zero, or infinity. It may start at zero if it rises from there.
[[nodiscard]] double first_fall(std::span<const double> coefficients, double horizon);

}  // namespace carom
