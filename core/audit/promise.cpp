#include "core/audit/promise.hpp"

#include <algorithm>

#include "core/engine/simulator.hpp"

namespace carom {

Promise::Promise(const Scene& scene, double tolerance, bool bounds_velocities)
    : tolerance_(tolerance),
      length_(typical_length(scene)),
      bounds_velocities_(bounds_velocities) {}

Promise Promise::of(const Scene& scene) {
  // A tighter tolerance shortens the steps, but the terms of each still carry their rounding.
  return {scene, std::max(effective_tolerance(scene), kEpsilon / 4), true};
}

Promise Promise::of_format_1(const Scene& scene) {
  const double by_default = scene.bodies.size() > 128 ? 1e-10 : 0;
  return {scene, std::max(kEpsilon, scene.world.tolerance.value_or(by_default)), false};
}

double Promise::speed_error(double speed, double duration) const {
  return std::max(tolerance_ * speed, bounds_velocities_ ? 0 : position_error() / duration);
}

}  // namespace carom
