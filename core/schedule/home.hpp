#pragma once

#include <cstddef>
#include <span>

#include "core/scene/scene.hpp"

namespace carom {

/// The place that a body's neighbours were last listed for.
struct alignas(32) Home {
  Vec2 centre{};
  double reach = 0;  ///< The body stays within this circle, with a margin, while it is in its skin.
  double skin = 0;   ///< How far it may stray from `centre`; 0 if it is fixed or not solid.
};

/// Sorts bodies by whether their homes overlap a given one. The test is symmetric in the two homes,
/// bit for bit.
struct HomeSieve {
  /// It takes up to this many bodies at a time. So it reads `ids` on to a multiple of this, where
  /// it must find indices of any homes, and may write this many more than it keeps.
  static constexpr std::size_t kBatch = 8;

  enum class Keep : bool { apart, overlapping };

  /// Copies the bodies that pass to `kept`, which may be the start of `ids`.
  [[nodiscard]] std::span<const BodyId> sift(std::span<const BodyId> ids, Keep keep,
                                             const Home& home, BodyId* kept) const;

  const Home* homes = nullptr;
  Vec2 period{};  ///< The size of a world that wraps, else infinite.
};

}  // namespace carom
