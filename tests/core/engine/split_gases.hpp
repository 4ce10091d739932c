#pragma once

#include <algorithm>

#include "core/scene/generate.hpp"
#include "tests/core/engine/runs.hpp"

// Gases that are hard to run in parts, and small enough to be quick once a split is forced.

namespace carom::test {

/// A speck that flies through the whole gas many times a second, in a lane of its own at first.
inline Scene gas_with_bullet(Boundary boundary) {
  Scene scene = generate_gas({.count = 2000, .area_fraction = 0.2, .boundary = boundary});
  const double lane = scene.world.size.y / 2;
  std::erase_if(scene.bodies,
                [&](const Body& body) { return std::abs(body.position.y - lane) < 0.7; });
  scene.bodies.push_back(disc({1, lane}, {400, 0.5}, 0.05, 0.05));
  return scene;
}

/// A disc of 24 times the others' size in the middle, where any even number of tiles meet.
inline Scene gas_with_giant() {
  Scene scene = generate_gas({.count = 2500, .area_fraction = 0.4});
  const Body giant = disc(scene.world.size / 2, {0.5, 0.2}, 12, 30);
  std::erase_if(scene.bodies, [&](const Body& body) {
    return length(body.position - giant.position) < giant.radius + body.radius + 0.01;
  });
  scene.bodies.push_back(giant);
  return scene;
}

}  // namespace carom::test
