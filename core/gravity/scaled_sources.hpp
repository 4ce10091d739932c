#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <span>

#include "core/gravity/block.hpp"
#include "core/gravity/field.hpp"
#include "core/gravity/units.hpp"

namespace carom {

/// The sources in units, both powers of two, where the largest length and strength are about 1.
class ScaledSources {
 public:
  explicit ScaledSources(const Sources& sources)
      : count_(sources.positions.size()),
        particles_(std::make_unique_for_overwrite<Particle[]>(count_)) {
    double length = sources.softening;
    double strength = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      length = std::max(length, max_norm(sources.positions[i]));
      strength = std::max(strength, std::abs(sources.strengths[i]));
      finite_ &= is_finite(sources.positions[i]) && std::isfinite(sources.strengths[i]);
    }
    length_exponent_ = length > 0 ? exponent_of(length) : 0;
    strength_exponent_ = exponent_of(strength);
    const double per_length = power_of_two(-length_exponent_);
    const double per_strength = power_of_two(-strength_exponent_);
    softening_ = sources.softening * per_length;
    for (std::size_t i = 0; i < count_; ++i) {
      particles_[i] = {sources.positions[i] * per_length, sources.strengths[i] * per_strength,
                       static_cast<double>(i)};
    }
  }

  [[nodiscard]] std::span<Particle> particles() { return {particles_.get(), count_}; }
  [[nodiscard]] double softening() const { return softening_; }
  [[nodiscard]] bool are_finite() const { return finite_; }

  /// `value`, of the dimension strength^strengths / length^lengths, in the caller's units.
  [[nodiscard]] double unscaled(double value, int strengths, int lengths) const {
    return std::ldexp(value, strengths * strength_exponent_ - lengths * length_exponent_);
  }

  /// Copies the sums of a block to its bodies' places in `field`.
  void copy_forces(const Block& block, Field& field) const {
    const double acceleration_unit = unscaled(1, 1, 2);
    const double gradient_unit = unscaled(1, 1, 3);
    for (std::size_t i = 0; i < block.size(); ++i) {
      const std::size_t body = block.particles[i].index();
      field.accelerations[body] =
          Vec2{block.acceleration_x[i], block.acceleration_y[i]} * acceleration_unit;
      field.gradients[body] = block.gradient[i] * gradient_unit;
    }
  }

 private:
  std::size_t count_;
  std::unique_ptr<Particle[]> particles_;
  double softening_ = 0;
  int length_exponent_ = 0;
  int strength_exponent_ = 0;
  bool finite_ = true;
};

}  // namespace carom
