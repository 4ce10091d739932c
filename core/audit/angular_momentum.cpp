#include "core/audit/angular_momentum.hpp"

#include <algorithm>

namespace carom {

TorqueSource torque_source(const Scene& scene) {
  const World& world = scene.world;
  const auto any = [&scene](auto test) { return std::ranges::any_of(scene.bodies, test); };
  const bool is_bounded =
      world.boundary == Boundary::wrap || (world.boundary == Boundary::walls && any(is_solid));
  if (is_bounded || any([](const Body& body) { return body.fixed; }) || world.gravity != Vec2{} ||
      world.drag > 0 || world.deceleration > 0 || is_driven(scene)) {
    return TorqueSource::outside;
  }
  const auto absorbs_torque = [&world](const Body& body) {
    return is_solid(body) && (body.shape == Shape::box || (!world.rotation && body.friction > 0));
  };
  return any(absorbs_torque) ? TorqueSource::contacts : TorqueSource::none;
}

}  // namespace carom
