#pragma once

#include "core/geometry/obstacle.hpp"
#include "core/history/arcs.hpp"
#include "core/state/support.hpp"

namespace carom {

/// An arc that a body may take from some instant on.
struct NextArc {
  Support support{};  ///< Its `arc_end` is not set yet; see `duration`.
  double duration = kInfinity;
  Vec2 velocity{};
  Terms terms{};
};

/// What acts on a body, apart from the things that it touches.
struct Forces {
  Vec2 pull{};
  double drag = 0;
  bool driven = false;  ///< A held `run` keeps its speed along x, and it feels no friction.
};

/// A body on the surface of something fixed.
struct Slide {
  const Obstacle* obstacle = nullptr;
  Separation separation{};  ///< Says which face or corner.
  Vec2 point{};
  double sense = 1;  ///< 1 anticlockwise around the obstacle, or -1.
  double speed = 0;  ///< Not negative. At 0, the pull must overcome friction.
  double friction = 0;
};

/// A surface lets go when it bears less than this share of the weight.
inline constexpr double kLeastBearing = 1e-9;

[[nodiscard]] NextArc flight(Vec2 velocity, const Forces& forces);

/// The arc along the surface, until the body stops, leaves it or reaches the end of the face or
/// corner, if that is within `horizon`.
[[nodiscard]] NextArc slide_along(const Slide& slide, const Forces& forces, double horizon);

/// How long an `arc` around a corner stays on the corner of `slide`, within its own duration.
[[nodiscard]] double time_on_corner(const NextArc& arc, const Slide& slide);

}  // namespace carom
