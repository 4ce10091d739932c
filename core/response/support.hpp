#pragma once

#include <span>

#include "core/response/course.hpp"
#include "core/response/touch.hpp"

namespace carom {

/// A body at the instant at which its arc is chosen.
struct Situation {
  Vec2 velocity{};
  Forces forces{};
  std::span<const Touch> touches{};  ///< The fixed things that it touches.
  double landing_speed = 0;          ///< Leaving a surface no faster than this, it stays on it.
  double horizon = 0;                ///< How much of the epoch is left.
  double tick = 0;
};

/// Whether the body flies, slides on one of the things that it touches, or rests.
[[nodiscard]] Course choose_course(const Situation& situation);

/// The velocity of a body that runs at `target` along x: up or down the ground that it is on, and
/// not into a wall. Sets `blocked` if a wall holds it back.
[[nodiscard]] Vec2 running_velocity(const Situation& situation, double target, bool& blocked);

/// The least upward share of the normal of ground that can be run on and jumped from: 60 degrees.
inline constexpr double kGroundNormal = 0.5;

}  // namespace carom
