#pragma once

#include <optional>
#include <utility>

#include "core/engine/simulator.hpp"
#include "core/geometry/ray.hpp"

// Questions about the bodies of a run as they stand. Their cost goes by the bodies nearby.

namespace carom {

struct Sighting {
  Partner what{};
  Vec2 point{};
  RayHit hit{};
};

/// The first solid body or wall on the way from `from` to `to`, which differ. It goes on across the
/// seams of a wrapped world, and passes a one-way body unless it comes from above. Of two things
/// that are as near it takes the lower index. Throws InputError for a ray that circles a wrapped
/// world too often.
[[nodiscard]] std::optional<Sighting> cast_ray(Simulator& simulator, const Scene& scene, Vec2 from,
                                               Vec2 to);

/// A body that one more would overlap and collide with, and by how much.
[[nodiscard]] std::optional<std::pair<BodyId, double>> body_in_the_way(Simulator& simulator,
                                                                       const Scene& scene,
                                                                       const Body& body);

}  // namespace carom
