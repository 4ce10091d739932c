#pragma once

#include <span>

#include "core/gravity/block.hpp"

namespace carom {

/// Runs of particles that act on a block. None of them is a member of it.
using Runs = std::span<const std::span<const Particle>>;

/// Adds the acceleration and gradient due to a block's own members and to `others`, pair by pair
/// and good to rounding.
void add_pair_forces(Block& block, Runs others, double softening);

/// Adds their potential likewise, with that of the block's own members times `own_share`.
void add_pair_potentials(Block& block, Runs others, double softening, double own_share);

/// The least `relative_error` that single precision can keep.
inline constexpr double kLeastSingleError = 2e-5;

/// Bounds on a block and the particles that act on it, which bring them into the range of floats.
struct BlockBounds {
  Vec2 centre;
  double radius;              ///< Of the block, about the centre.
  double reach;               ///< Of all the particles, about the centre.
  double strength;            ///< The sum of the magnitudes of all the particles.
  bool has_negative = false;  ///< Some particle's strength may be below 0.
};

/// As `add_pair_forces` in single precision, several times as fast. Returns false and adds nothing
/// if some pair is too close for floats to keep `relative_error`. No run is longer than a block.
[[nodiscard]] bool try_add_single_pair_forces(Block& block, Runs others, double softening,
                                              const BlockBounds& bounds, double relative_error);

}  // namespace carom
