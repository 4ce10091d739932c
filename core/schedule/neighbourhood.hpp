#pragma once

#include <cstddef>
#include <span>

#include "core/history/slot.hpp"
#include "core/numbers/vec2.hpp"

namespace carom {

/// The circle that a body's neighbours were last listed for.
struct alignas(32) Neighbourhood {
  Vec2 centre{};
  double reach = 0;  ///< The body stays within this circle, with a margin, while it is in its skin.
  double skin = 0;   ///< How far it may stray from `centre`; 0 if it is fixed or not solid.
};

/// Sorts bodies by whether their neighbourhoods overlap a given one. The test is symmetric in the
/// two neighbourhoods, bit for bit.
struct NeighbourhoodSieve {
  /// It takes up to this many bodies at a time. So it reads `bodies` on to a multiple of this,
  /// where it must find any valid slots, and may write this many more than it keeps.
  static constexpr std::size_t kBatch = 8;

  enum class Keep : bool { apart, overlapping };

  /// Copies the bodies that pass to `kept`, which may be the start of `bodies`.
  [[nodiscard]] std::span<const Slot> sift(std::span<const Slot> bodies, Keep keep,
                                           const Neighbourhood& own, Slot* kept) const;

  const Neighbourhood* all = nullptr;  ///< By slot.
  Vec2 period{};                       ///< The size of a world that wraps, else infinite.
};

}  // namespace carom
