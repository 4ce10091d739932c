#pragma once

#include <array>
#include <span>

#include "core/history/arcs.hpp"
#include "core/history/chunk.hpp"

namespace carom {

/// The polynomial path `terms[0] + terms[1] * t + ...`.
struct Curve {
  std::array<Vec2, kMaxTerms + 2> terms;
  int size = 2;  ///< At least 2.

  /// Becomes a body's displacement from where its arc began, with t counted from `offset`.
  void assign_displacement(const Arcs& arcs, BodyId body, double offset);

  /// Counts t from `time` on.
  void shift(double time);

  void subtract(const Curve& other);

  [[nodiscard]] BodyState at(double time) const {
    BodyState state{terms[size - 1], {}};
    for (int k = size - 2; k >= 0; --k) {
      state.velocity = state.velocity * time + state.position;
      state.position = state.position * time + terms[k];
    }
    return state;
  }

  /// A bound on the acceleration against the unit vector `direction`, for t in [0, horizon].
  [[nodiscard]] double braking_bound(Vec2 direction, double horizon) const {
    double bound = 0;
    for (int k = size - 1; k >= 2; --k) {
      bound = bound * horizon + k * (k - 1) * std::max(0.0, -dot(direction, terms[k]));
    }
    return bound;
  }
};

/// A body's acceleration at `offset`.
[[nodiscard]] Vec2 acceleration_at(const Arcs& arcs, BodyId body, double offset);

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
