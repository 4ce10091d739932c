#pragma once

#include <vector>

#include "core/contact/geometry.hpp"
#include "core/engine/stage.hpp"
#include "core/schedule/neighbours.hpp"

namespace carom {

/// How a body stands, at one instant, to another body or a wall.
struct Touch {
  BodyId other = 0;
  Obstacle obstacle;
  Vec2 point{};  ///< The body's position in the obstacle's frame.
  Separation separation{};
  Vec2 other_velocity{};
  bool across_seam = false;
  double slop = 0;
  double restitution = 1;  ///< Of the pair.
  double friction = 0;
};

/// How `body`, at `position`, stands to `other` at `offset`.
[[nodiscard]] Touch touch_of(const Stage& stage, BodyId body, Vec2 position, BodyId other,
                             double offset);

enum class Among : std::uint8_t { fixed, all };

/// The walls and bodies within `range` of `body`, plus a few roundings, in the order of their
/// indices. `range` must be within the margin of the neighbour lists.
[[nodiscard]] std::vector<Touch> touches_of(const Stage& stage, const Neighbours& neighbours,
                                            BodyId body, double offset, Among among,
                                            double range = 0);

}  // namespace carom
