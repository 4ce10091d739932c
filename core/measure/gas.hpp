#pragma once

#include "core/measure/measure.hpp"
#include "core/measure/playhead.hpp"

// The gas of a scene is all the bodies that forces move.

namespace carom {

/// Throws InputError with the reason, unless the quantity has a meaning in the scene.
void require_measurable(const Scene& scene, Quantity quantity);

/// Whether no wall and no other body holds the gas back. Its motion as a whole is then no heat, and
/// takes up the freedom of one body.
[[nodiscard]] bool is_adrift(const Scene& scene);

/// The heat of the gas at one time.
struct Heat {
  /// kT, or not-a-number if the gas has no freedom.
  [[nodiscard]] double temperature() const;

  double bodies = 0;
  double free_bodies = 0;  ///< Each has two degrees of freedom.
  double energy = 0;       ///< Kinetic, without that of spins and of a drift.
};

[[nodiscard]] Heat heat_of(const Playhead& run, bool is_adrift);

}  // namespace carom
