#pragma once

#include "core/scene/scene.hpp"

namespace carom {

/// Whether uniform gravity presses the bodies of a valid scene into a pile that cannot lose energy.
/// Such a pile never settles, and collides ever more often the less energy it has. This is an
/// estimate, good for advice: a pile is several bodies that would lie more than one deep, with too
/// little energy to rise much above that depth as a gas.
[[nodiscard]] bool is_elastic_pile(const Scene& scene);

}  // namespace carom
