#pragma once

#include "core/history/replay.hpp"

namespace carom {

/// What an event did, as users think of it.
struct EventContact {
  Vec2 point{};    ///< Where the two touch; for an event of one body, its centre.
  Vec2 impulse{};  ///< The momentum that the first body gains, and the second loses.
};

[[nodiscard]] EventContact contact_of(const Scene& scene, const ReplayedEvent& event);

/// The shortest of the vectors that `apart` stands for in a wrapped world; in any other, `apart`.
[[nodiscard]] Vec2 nearest_image(const World& world, Vec2 apart);

}  // namespace carom
