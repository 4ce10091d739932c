#pragma once

#include <span>

#include "core/scene/scene.hpp"
#include "viewer/state/camera.hpp"

namespace carom {

/// The sizes and speeds at which a scene is best watched, judged from its start alone.
struct Scales {
  Rectangle view{};     ///< What to show first.
  double speed = 1;     ///< Of a typical body, including what gravity will give it. Positive.
  double mass = 1;      ///< The median magnitude. Positive.
  double pace = 1;      ///< Simulated seconds a second of playback.
  double trail = 1;     ///< The length of a trail, in simulated seconds.
  double arrow = 1;     ///< A velocity arrow shows the way of this many simulated seconds.
  bool orbits = false;  ///< There are few bodies, and mutual gravity bends their paths.
};

[[nodiscard]] Scales scales_of(const Scene& scene);

/// The world if it has sides; else the smallest rectangle around every body in `states`.
[[nodiscard]] Rectangle bounds_of_all(const Scene& scene, std::span<const BodyState> states);

/// The largest of 1, 2 and 5 times a power of ten that is not above `number`, which is positive.
[[nodiscard]] double round_number_below(double number);

}  // namespace carom
