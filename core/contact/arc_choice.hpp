#pragma once

#include <span>

#include "core/contact/contact.hpp"
#include "core/contact/next_arc.hpp"

namespace carom {

/// A body at the instant at which its arc is chosen.
struct Situation {
  Vec2 velocity{};
  Forces forces{};
  std::span<const Contact> contacts{};  ///< The fixed things that it touches.
  double landing_speed = 0;             ///< Leaving a surface no faster than this, it stays on it.
  double horizon = 0;                   ///< How much of the epoch is left.
  double tick = 0;
};

/// Whether the body flies, slides on one of the things that it touches, or rests.
[[nodiscard]] NextArc choose_arc(const Situation& situation);

/// The least upward share of the normal of ground that can be run on and jumped from: 60 degrees.
inline constexpr double kGroundNormal = 0.5;

}  // namespace carom
