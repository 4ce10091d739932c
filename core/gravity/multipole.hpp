#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "core/gravity/block.hpp"

namespace carom {

/// How exact the multipole method is.
struct MultipolePlan {
  double relative_error;
  int order;  ///< The error of a distant cell's force falls as opening^order.
  /// Two cells of one size are distant if their radii together are at most this times their
  /// distance.
  double opening;
  std::size_t leaf_size;
  std::size_t least_count;  ///< With fewer particles the direct sum is quicker.
};

/// The quickest plan that keeps the error, or the most exact there is.
[[nodiscard]] MultipolePlan plan_multipole(double relative_error);

enum class Quantity : std::uint8_t { forces, potentials };

/// Is given each particle once, in a block with its finished sums, on any thread.
using BlockSink = std::function<void(const Block&)>;

/// The fast multipole method, in time about linear in the number of particles. It reorders them.
void sum_by_multipoles(std::span<Particle> particles, double softening, const MultipolePlan& plan,
                       Quantity quantity, const BlockSink& sink);

}  // namespace carom
