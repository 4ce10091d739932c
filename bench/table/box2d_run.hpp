#pragma once

#include <functional>
#include <span>

#include "core/scene/scene.hpp"

namespace carom::bench {

/// Box2D's steps in a second.
inline constexpr int kBox2dRate = 60;

/// Runs moving discs and boxes between walls in Box2D, at its recommended 8 and 3 iterations, and
/// returns the seconds that its steps took. `after_step` gets the centres, and is not timed.
double run_in_box2d(const Scene& scene, double until,
                    const std::function<void(std::span<const Vec2>)>& after_step);

}  // namespace carom::bench
