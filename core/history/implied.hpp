#pragma once

#include <algorithm>
#include <array>
#include <cmath>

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

/// The shortest of the vectors between two places that the world counts as the same as `apart`.
[[nodiscard]] inline Vec2 across_seams(const World& world, Vec2 apart) {
  if (world.boundary != Boundary::wrap) return apart;
  for (const int axis : {0, 1}) {
    if (2 * std::abs(apart[axis]) > world.size[axis]) {
      apart[axis] -= std::copysign(world.size[axis], apart[axis]);
    }
  }
  return apart;
}

/// The offset at which two discs that fall alike meet, on the grid of `span`; not finite if never.
[[nodiscard]] inline double implied_meeting(const World& world, const Arcs& arcs, BodyId first,
                                            BodyId second, double span) {
  const Line& a = arcs.line(first);
  const Line& b = arcs.line(second);
  const Vec2 term = arcs.terms(first).empty() ? Vec2{} : arcs.terms(first).front();
  const double start = std::max(a.since, b.since);
  const double a_age = start - a.since;
  const double b_age = start - b.since;
  const Vec2 a_gain = term * a_age;
  const Vec2 b_gain = term * b_age;
  const Vec2 apart = across_seams(world, b.position - a.position) +
                     ((b.velocity + b_gain) * b_age - (a.velocity + a_gain) * a_age);
  const Vec2 velocity = (b.velocity + 2 * b_gain) - (a.velocity + 2 * a_gain);
  const double reach = a.signed_radius + b.signed_radius;
  const double closing = dot(apart, velocity);
  const double miss = cross(apart, velocity);
  const double discriminant = length_squared(velocity) * (reach * reach) - miss * miss;
  if (!(closing < 0 && discriminant > 0)) return kInfinity;
  const double wait = (length_squared(apart) - reach * reach) / (std::sqrt(discriminant) - closing);
  return ((start + wait) + span) - span;
}

/// Likewise for a body on a line and a wall, or its centre and a seam.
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
