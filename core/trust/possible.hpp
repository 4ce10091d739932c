#pragma once

#include <vector>

#include "core/scene/scene.hpp"

namespace carom {

/// What the laws of a scene rule out, however chaotic it is.
class Possible {
 public:
  /// `scene` must be valid, and outlive this.
  explicit Possible(const Scene& scene);

  /// How far a body at `position` is past the walls; 0 or less if it may be there.
  [[nodiscard]] double past_walls(BodyId body, Vec2 position) const;

  /// The speed of a body that has all the energy there can be by `time`. Infinite where energy has
  /// no bound: with masses that can come arbitrarily close, negative ones, or runs and jumps.
  [[nodiscard]] double top_speed(BodyId body, double time) const;

 private:
  const Scene& scene_;
  // The square root of twice the kinetic energy, which kicks and falling raise linearly.
  double impetus_ = 0;  ///< Its bound, were it not for falling.
  double growth_ = 0;   ///< What falling adds to that each second at most.
  double most_ = 0;     ///< Its bound once all have fallen to the walls.
};

}  // namespace carom
