#include "core/gravity/field.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/base/parallel.hpp"
#include "core/gravity/block.hpp"
#include "core/gravity/multipole.hpp"
#include "core/gravity/pairs.hpp"
#include "core/gravity/scaled_sources.hpp"
#include "core/numbers/compensated.hpp"

namespace carom {
namespace {

constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

/// Up to this many bodies the potential is the direct sum.
constexpr std::size_t kMostForDirectPotential = 20'000;
constexpr double kPotentialError = 1e-10;

/// Below this many bodies, waking a thread costs more than it saves.
constexpr std::size_t kLeastForThreads = 384;

/// Every pair in turn. A potential takes each pair once, so it is half of the multipole method's.
void sum_directly(std::span<const Particle> particles, double softening, FieldOutput quantity,
                  const BlockSink& sink) {
  const auto sum_block = [&](std::size_t number) {
    const std::size_t first = number * Block::kCapacity;
    Block block(particles.subspan(first, std::min(Block::kCapacity, particles.size() - first)));
    const std::array others{particles.first(first), particles.subspan(first + block.size())};
    if (quantity == FieldOutput::forces) {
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
    sum_directly(scaled.particles(), scaled.softening(), FieldOutput::potentials, keep);
  } else {
    sum_by_multipoles(scaled.particles(), scaled.softening(), plan, FieldOutput::potentials, keep);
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
  const BlockSink keep = [&](const Block& block) { scaled.copy_forces(block, field); };
  const MultipolePlan plan = plan_multipole(relative_error);
  if (count < plan.least_count) {
    sum_directly(scaled.particles(), scaled.softening(), FieldOutput::forces, keep);
  } else {
    sum_by_multipoles(scaled.particles(), scaled.softening(), plan, FieldOutput::forces, keep);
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
