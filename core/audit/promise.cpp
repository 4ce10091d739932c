#include "core/audit/promise.hpp"

#include <algorithm>

#include "core/engine/simulator.hpp"
#include "core/scene/contact_bounds.hpp"

namespace carom {

Promise::Promise(const Scene& scene, double tolerance, bool is_engine_1)
    : tolerance_(tolerance), length_(typical_length(scene)), is_engine_1_(is_engine_1) {}

Promise Promise::of(const Scene& scene) {
  // A tighter tolerance shortens the steps, but the terms of each still carry their rounding.
  return {scene, std::max(effective_tolerance(scene), kEpsilon / 4), false};
}

Promise Promise::of_engine_1(const Scene& scene) {
  const double by_default = scene.bodies.size() > 128 ? 1e-10 : 0;
  return {scene, std::max(kEpsilon, scene.world.tolerance.value_or(by_default)), true};
}

Promise Promise::after_contact() const {
  Promise loose = *this;
  if (!is_engine_1_) loose.tolerance_ = std::max(tolerance_, 10 * kContactTolerance);
  return loose;
}

double Promise::speed_error(double speed, double duration) const {
  return std::max(tolerance_ * speed, bounds_velocities() ? 0 : position_error() / duration);
}

}  // namespace carom
