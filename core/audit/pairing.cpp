#include "core/audit/pairing.hpp"

#include <algorithm>

#include "core/scene/contact_bounds.hpp"

namespace carom {

Pairing pairing_of(const Scene& scene, BodyId body, Partner other) {
  const World& world = scene.world;
  const Body& first = scene.bodies[body];
  const auto lever = [&](const Body& it) { return turns(world, it) ? it.radius : 0; };
  const auto paired_with = [&](const auto& second, double second_lever) {
    const auto [least, most] = std::minmax({lever(first), second_lever});
    const double resistance = std::max(first.rolling_resistance, second.rolling_resistance);
    return Pairing{.restitution = std::min(first.restitution, second.restitution),
                   .friction = std::max(first.friction, second.friction),
                   .rolling = resistance * (least > 0 ? least : most),
                   .levers = {lever(first), second_lever}};
  };
  if (other.is_wall()) return paired_with(world, 0);
  const Body& second = scene.bodies[other.body()];
  return paired_with(second, lever(second));
}

Pairing pairing_of(const Scene& scene, const Holds& holds, BodyId body, Partner other) {
  Pairing pairing = pairing_of(scene, body, other);
  if (holds.runners() > 0 &&
      (holds.run(body) != 0 || (!other.is_wall() && holds.run(other.body()) != 0))) {
    pairing.friction = 0;
    pairing.rolling = 0;
  }
  return pairing;
}

double size_of_pair(const Scene& scene, double typical, BodyId body, Partner other) {
  const double size = contact_size(scene.bodies[body], typical);
  return other.is_wall() ? size : std::min(size, contact_size(scene.bodies[other.body()], typical));
}

}  // namespace carom
