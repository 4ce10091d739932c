#pragma once

#include <array>

#include "core/history/arcs.hpp"

// What the arcs imply of a collision whose pair is known, so that a trace need not store it.
//
// These formulas are part of the trace format (docs/trace-format.md), and frozen with it. They give
// the bits of the engine's own for discs, but they are a copy on purpose: the engine may change,
// and a trace then stores the values that differ.

namespace carom {

/// The arcs of a scene at time 0, as the functions below need them: with the radius of every body
/// in the `signed_radius` of its line.
[[nodiscard]] Arcs arcs_with_radii(const Scene& scene);

/// Takes in the bodies that have been added to the scene of such arcs.
void grow_with_radii(Arcs& arcs, const Scene& scene);

/// The offset at which a body on a line reaches a wall, or its centre a seam, on the grid of
/// `span`; not finite if it never does. pair_batch.hpp has the same for two discs.
[[nodiscard]] double implied_crossing(const Scene& scene, const Arcs& arcs, BodyId body, Wall wall,
                                      double span);

/// The `push` of an elastic bounce, for bodies that have been advanced to it.
[[nodiscard]] inline double implied_push(const Arcs& arcs, BodyId first, BodyId second) {
  const Vec2 apart = arcs.line(first).position - arcs.line(second).position;
  const Vec2 relative = arcs.line(first).velocity - arcs.line(second).velocity;
  return -2 * dot(apart, relative) / length_squared(apart);
}

struct ImpliedImpact {
  Vec2 velocity_change{};
  std::array<double, 2> spins{};
};

/// The impact of two discs, or of a body and a wall, with restitution and friction, for bodies that
/// have been advanced to it. All zeros for any other pair.
[[nodiscard]] ImpliedImpact implied_impact(const Scene& scene, const Arcs& arcs, BodyId first,
                                           Partner partner);

}  // namespace carom
