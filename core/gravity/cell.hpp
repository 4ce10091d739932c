#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "core/gravity/block.hpp"

namespace carom {

struct Circle {
  Vec2 centre{};
  double radius = 0;
};

/// A node of the multipole method's binary tree. Only its moments heed the signs of the strengths.
/// All else weighs a particle by its magnitude, and so holds where the strengths cancel.
struct Cell {
  [[nodiscard]] bool is_leaf() const { return halves == nullptr; }

  Circle as_source;      ///< Holds the particles, about their centre of mass.
  double strength = 0;   ///< The sum of the magnitudes.
  double repulsion = 0;  ///< The part of `strength` that is due to negative particles.
  double spread = 0;     ///< The rms distance of the mass from its centre.
  std::unique_ptr<std::array<Cell, 2>> halves;
  std::span<const Particle> particles;
  /// The sums of strength * (-v)^n / n!, with v a particle's offset in radii of `as_source`.
  std::vector<double> moments;
  Circle as_target;  ///< Holds the particles, about the middle of their bounding box.
};

/// A subtree of more particles than this is worth sharing between threads.
inline constexpr std::size_t kParticlesPerTask = 2048;

/// The tree of one or more particles, which it reorders and then refers to. Each cell's bounding
/// box is cut across the middle of its longer side, down to `leaf_size` particles, so the tree
/// follows any clustering. Moments are those of degree below `order`, which is at least 3.
[[nodiscard]] Cell build_tree(std::span<Particle> particles, std::size_t leaf_size, int order);

/// Sums the moments again, about the same centres, after the particles have changed a little.
void renew_moments(Cell& cell, int order);

}  // namespace carom
