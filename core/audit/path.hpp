#pragma once

#include <array>
#include <optional>
#include <span>

#include "core/audit/keepout.hpp"
#include "core/history/chunk.hpp"

namespace carom {

/// A polynomial in time with values in the plane.
struct Path {
  std::array<Vec2, kMaxTerms + 2> coefficients{};
  std::size_t degree = 1;

  /// The arc with this position, velocity and higher terms, restated from `delay` after its start.
  Path(Vec2 position, Vec2 velocity, std::span<const Vec2> terms, double delay);

  Path& operator-=(const Path& other);
};

/// A moment at which a path is too deep in an keepout.
struct Intrusion {
  double delay = 0;  ///< From the path's start.
  double depth = 0;
};

/// A moment within `duration` at which the path is deeper than `overlap + leeway` in the keepout,
/// if there is one. It bounds the whole path, so no speed carries a body through between two
/// samples.
[[nodiscard]] std::optional<Intrusion> find_intrusion(const Path& path, double duration,
                                                      const Keepout& keepout, double overlap,
                                                      double leeway);

}  // namespace carom
