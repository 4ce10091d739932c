#pragma once

#include <span>

#include "core/scene/scene.hpp"
#include "viewer/state/camera.hpp"

namespace carom {

/// The sizes and speeds at which a scene is best watched, judged from its start alone.
struct ViewScales {
  Rectangle view{};    ///< What to show first.
  bool close = false;  ///< That is the bodies alone, since they fill little of the world.
  double speed = 1;    ///< Of a typical body, including what gravity will give it. Positive.
  double mass = 1;     ///< The median magnitude. Positive.
  double creep = 0;  ///< Falling by its own size gives a body this speed. Less is as good as rest.
  double pace = 1;   ///< Simulated seconds a second of playback.
  double trail = 1;  ///< The length of a trail, in simulated seconds.
  double arrow = 1;  ///< A velocity arrow shows the way of this many simulated seconds.
  bool orbits = false;  ///< There are few bodies, and mutual gravity bends their paths.
};

[[nodiscard]] ViewScales scales_of(const Scene& scene);

/// The speed at which colours and the histogram end. It is a few times the scene's typical speed,
/// but follows a crowd that has cooled or heated, so that its speeds are still told apart.
[[nodiscard]] double top_speed(const Scene& scene, const ViewScales& scales,
                               std::span<const BodyState> states);

/// A negative mass counts by its magnitude: it stirs the others as much.
[[nodiscard]] double total_mass(const Scene& scene);

/// The largest of 1, 2 and 5 times a power of ten that is not above `number`, which is positive.
[[nodiscard]] double round_number_below(double number);

}  // namespace carom
