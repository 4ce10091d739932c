#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "core/gravity/block.hpp"
#include "core/gravity/cell.hpp"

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

enum class FieldOutput : std::uint8_t { forces, potentials };

/// Is given each particle once, in a block with its finished sums, on any thread.
using BlockSink = std::function<void(const Block&)>;

/// The fast multipole method, in time about linear in the number of particles. It reorders them.
void sum_by_multipoles(std::span<Particle> particles, double softening, const MultipolePlan& plan,
                       FieldOutput quantity, const BlockSink& sink);

/// Is given each leaf once, on any thread: with the forces on it of the cells that are distant, and
/// the other leaves that are not.
using LeafSink =
    std::function<void(const Cell& leaf, const Block&, std::span<const Cell* const> neighbours)>;

/// The method without its sums over pairs, on a tree whose moments are of the plan's order.
void sum_distant_forces(const Cell& root, double softening, const MultipolePlan& plan,
                        const LeafSink& sink);

}  // namespace carom
