#include "core/gravity/field.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <memory>

#include "core/base/parallel.hpp"
#include "core/gravity/block.hpp"
#include "core/gravity/multipole.hpp"
#include "core/gravity/pairs.hpp"
#include "core/gravity/units.hpp"
#include "core/numbers/compensated.hpp"

namespace carom {
namespace {

constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

/// Up to this many bodies the potential is the direct sum.
constexpr std::size_t kMostForDirectPotential = 20'000;
constexpr double kPotentialError = 1e-10;

/// Below this many bodies, waking a thread costs more than it saves.
constexpr std::size_t kLeastForThreads = 384;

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

 private:
  std::size_t count_;
  std::unique_ptr<Particle[]> particles_;
  double softening_ = 0;
  int length_exponent_ = 0;
  int strength_exponent_ = 0;
  bool finite_ = true;
};

/// Every pair in turn. A potential takes each pair once, so it is half of the multipole method's.
void sum_directly(std::span<const Particle> particles, double softening, Quantity quantity,
                  const BlockSink& sink) {
  const auto sum_block = [&](std::size_t number) {
    const std::size_t first = number * Block::kCapacity;
    Block block(particles.subspan(first, std::min(Block::kCapacity, particles.size() - first)));
    const std::array others{particles.first(first), particles.subspan(first + block.size())};
    if (quantity == Quantity::forces) {
      add_pair_forces(block, others, softening);
    } else {
      add_pair_potentials(block, std::span(others).first(1), softening, 0.5);
    }
    sink(block);
  };
  const std::size_t blocks = (particles.size() + Block::kCapacity - 1) / Block::kCapacity;
  if (particles.size() >= kLeastForThreads) {
    parallel_for(blocks, sum_block);
  } else {
    for (std::size_t number = 0; number < blocks; ++number) sum_block(number);
  }
}

/// By the direct sum for fewer than `plan.least_count` bodies.
double potential_by(const Sources& sources, const MultipolePlan& plan) {
  const std::size_t count = sources.positions.size();
  ScaledSources scaled(sources);
  if (!scaled.are_finite()) return kNotANumber;
  std::vector<double> energies(count);
  const BlockSink keep = [&](const Block& block) {
    for (std::size_t i = 0; i < block.size(); ++i) {
      energies[block.particles[i].index()] = block.particles[i].strength * block.potential[i];
    }
  };
  const bool direct = count < plan.least_count;
  if (direct) {
    sum_directly(scaled.particles(), scaled.softening(), Quantity::potentials, keep);
  } else {
    sum_by_multipoles(scaled.particles(), scaled.softening(), plan, Quantity::potentials, keep);
  }
  DoubleDouble sum;
  for (const double energy : energies) sum = sum + -energy;
  return scaled.unscaled(direct ? sum.high : sum.high / 2, 2, 1);
}

}  // namespace

Field gravity_field(const Sources& sources, double relative_error) {
  const std::size_t count = sources.positions.size();
  ScaledSources scaled(sources);
  if (!scaled.are_finite()) {
    return {std::vector(count, Vec2{kNotANumber, kNotANumber}), std::vector(count, kNotANumber)};
  }
  Field field{std::vector<Vec2>(count), std::vector<double>(count)};
  const double acceleration_unit = scaled.unscaled(1, 1, 2);
  const double gradient_unit = scaled.unscaled(1, 1, 3);
  const BlockSink keep = [&](const Block& block) {
    for (std::size_t i = 0; i < block.size(); ++i) {
      const std::size_t body = block.particles[i].index();
      field.accelerations[body] =
          Vec2{block.acceleration_x[i], block.acceleration_y[i]} * acceleration_unit;
      field.gradients[body] = block.gradient[i] * gradient_unit;
    }
  };
  const MultipolePlan plan = plan_multipole(relative_error);
  if (count < plan.least_count) {
    sum_directly(scaled.particles(), scaled.softening(), Quantity::forces, keep);
  } else {
    sum_by_multipoles(scaled.particles(), scaled.softening(), plan, Quantity::forces, keep);
  }
  return field;
}

double gravity_potential(const Sources& sources) {
  MultipolePlan plan = plan_multipole(kPotentialError);
  plan.least_count = kMostForDirectPotential + 1;
  return potential_by(sources, plan);
}

double gravity_potential(const Sources& sources, double relative_error) {
  return potential_by(sources, plan_multipole(relative_error));
}

}  // namespace carom
