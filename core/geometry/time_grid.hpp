#pragma once

#include "core/numbers/compensated.hpp"

namespace carom {

/// The offsets at which the events of one epoch can happen: the multiples of a tick, up to `span`.
/// The difference of two such offsets is exact, so advancing a body loses no time. Only an input,
/// and what it sets off at once, comes between two of them.
struct TimeGrid {
  double span = 1;  ///< A power of two.

  [[nodiscard]] double tick() const { return span * kEpsilon; }

  /// The nearest grid point to an offset in [0, span].
  [[nodiscard]] double round(double offset) const { return (offset + span) - span; }
};

/// A relative speed below this is lost in the rounding of the two velocities. No impulse could
/// reverse it, so it does not count as approaching.
[[nodiscard]] inline double speed_noise(double first_speed, double second_speed) {
  return 8 * kEpsilon * (first_speed + second_speed);
}

}  // namespace carom
