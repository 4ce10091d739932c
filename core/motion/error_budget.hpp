#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/numbers/compensated.hpp"
#include "core/numbers/rough.hpp"
#include "core/numbers/vec2.hpp"
#include "core/state/bodies.hpp"

namespace carom {

/// No method can keep a tighter tolerance in doubles.
inline constexpr double kLeastTolerance = 1e-17;

/// The errors that one arc of one body may add.
struct Allowance {
  double position = 0;
  double velocity = 0;
  double least = 0;    ///< A smaller error of velocity than this is lost in rounding.
  double longest = 0;  ///< Over a longer step, the rounding of the forces would be too much.

  /// The error of velocity that keeps all three, from a term of this power and over this step.
  [[nodiscard]] double over(double step, double power) const {
    return std::max(least, std::min(velocity, power * position / step));
  }

  /// The error of velocity that the rounding of one term may add over a step.
  [[nodiscard]] double rounding(double step) const { return over(step, 2) / 16; }
};

/// What the tolerance means, for every method and at any number of bodies.
class ErrorBudget {
 public:
  ErrorBudget(const Bodies& bodies, double tolerance);

  [[nodiscard]] double tolerance() const { return tolerance_; }
  void set_tolerance(double tolerance);

  /// The error that a step may add to a position.
  [[nodiscard]] double position() const { return tolerance_ * length_; }

  /// The error that a step may add to a velocity, over the body's speed.
  [[nodiscard]] double velocity_share() const { return share_; }

  /// G times the mass; 0 for a body that is not in the world.
  [[nodiscard]] double strength(BodyId body) const { return strengths_[body]; }
  [[nodiscard]] std::span<const double> strengths() const { return strengths_; }

  /// Below 1 in a close pass: some other body is then within this share of the typical spacing.
  /// `gradient` is the sum of |strength| / r^3 over the other bodies.
  [[nodiscard]] double nearness(BodyId body, double gradient) const {
    return nearness(body, gradient, spacing_);
  }

  [[nodiscard]] Allowance allowance(BodyId body, Vec2 velocity, double gradient) const;

 private:
  [[nodiscard]] double nearness(BodyId body, double gradient, double length) const;

  double tolerance_;
  double length_;
  double spacing_;  ///< At least `length_`.
  double share_;
  double fall_speed_squared_;  ///< That uniform gravity gives over the typical length.
  std::vector<double> strengths_;
  DoubleDouble total_strength_;  ///< The sum of their magnitudes.
};

/// `term` as a multiple of a power of two that is at most `quantum`, which makes it compress.
[[nodiscard]] inline Vec2 rounded_term(Vec2 term, double quantum) {
  const double multiple = power_of_two_below(std::clamp(quantum, 0x1p-1000, 0x1p900));
  return {round_to_multiple(term.x, multiple), round_to_multiple(term.y, multiple)};
}

}  // namespace carom
