#pragma once

#include <vector>

#include "core/scene/scene.hpp"

namespace carom::bench {

/// Where the bodies of `scene` are at `until` under their unsoftened gravity alone, to about a
/// rounding of the coordinates unless the motion is chaotic. It shares no code with the engine or
/// with a peer: it extrapolates leapfrog to a step of zero, with the state in long double.
[[nodiscard]] std::vector<Vec2> reference_positions(const Scene& scene, double until);

}  // namespace carom::bench
