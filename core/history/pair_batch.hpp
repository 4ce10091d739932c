#pragma once

#include <array>
#include <cstddef>

#include "core/history/arcs.hpp"

namespace carom {

/// Consecutive events that share no body. One event's arithmetic is a long chain of dependent
/// steps, so these are taken side by side: all their offsets, then all moves, then all changes.
struct PairBatch {
  static constexpr std::size_t kCapacity = 32;

  std::size_t size = 0;
  // Past `size`, these two still hold bodies of the scene.
  std::array<BodyId, kCapacity> firsts{};
  std::array<BodyId, kCapacity> seconds{};  ///< The first once more, where an event has no other.
  alignas(64) std::array<double, kCapacity> offsets{};
};

/// Sets each offset to that at which the two meet, on the grid of `span`, if they are discs that
/// fall alike; it is not finite if they never do. This is a formula of the format, as in
/// implied.hpp.
void imply_meetings(const World& world, const Arcs& arcs, double span, PairBatch& batch);

/// `Arcs::advance` of each body that is not fixed to its event's offset.
void advance_all(Arcs& arcs, const PairBatch& batch);

}  // namespace carom
