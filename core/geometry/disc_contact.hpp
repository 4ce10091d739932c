#pragma once

#include <algorithm>
#include <cmath>

#include "core/geometry/time_grid.hpp"
#include "core/history/arcs.hpp"

// The contacts that have a closed form: of discs that fall alike, which is to say with the same
// acceleration or none. Each is a pure function of the arcs, not of when it is asked.

namespace carom {

/// Whether two discs approach each other, where `apart` leads from `a` to `b`.
[[nodiscard]] inline bool approaching(Vec2 apart, Vec2 a_velocity, Vec2 b_velocity) {
  return dot(apart, b_velocity - a_velocity) <
         -max_norm(apart) * speed_noise(max_norm(a_velocity), max_norm(b_velocity));
}

/// The offset at which two discs touch while closing, or infinity, if at the offset `start` the
/// second is `apart` from the first and neither accelerates relative to the other. A pair that
/// overlaps and approaches collides at `start`.
[[nodiscard]] inline double steady_contact(double start, Vec2 apart, Vec2 a_velocity,
                                           Vec2 b_velocity, double reach, TimeGrid grid) {
  const Vec2 velocity = b_velocity - a_velocity;
  const double closing = dot(apart, velocity);
  // The textbook discriminant cancels to nothing for small discs far apart; this form does not.
  const double miss = cross(apart, velocity);
  const double discriminant = length_squared(velocity) * (reach * reach) - miss * miss;
  if (!(std::min(-closing, discriminant) > 0)) return kInfinity;
  const double wait = (length_squared(apart) - reach * reach) / (std::sqrt(discriminant) - closing);
  const double offset = grid.round(start + wait);
  if (offset > start) return offset;
  return approaching(apart, a_velocity, b_velocity) ? start : kInfinity;
}

/// The contact of two discs whose radii add up to `reach`, with `term` times t^2 added to both
/// lines. `image` is added to the position of `b`. Swapping the discs, and negating `image`, gives
/// the same bits.
[[nodiscard]] inline double disc_contact(const Line& a, const Line& b, double reach, Vec2 term,
                                         TimeGrid grid, Vec2 image = {}) {
  const double start = std::max(a.since, b.since);
  const Vec2 a_gain = term * (start - a.since);
  const Vec2 b_gain = term * (start - b.since);
  const Vec2 apart =
      ((b.position - a.position) + image) +
      ((b.velocity + b_gain) * (start - b.since) - (a.velocity + a_gain) * (start - a.since));
  return steady_contact(start, apart, a.velocity + 2 * a_gain, b.velocity + 2 * b_gain, reach,
                        grid);
}

/// The offset at which a centre, moving along `axis`, reaches `low` or `high`; or infinity.
[[nodiscard]] inline double line_crossing(const Line& line, int axis, double low, double high,
                                          TimeGrid grid) {
  const double speed = line.velocity[axis];
  if (speed == 0) return kInfinity;
  const double distance = ((speed > 0 ? high : low) - line.position[axis]) - line.residue[axis];
  return std::max(line.since, grid.round(line.since + std::max(0.0, distance / speed)));
}

/// Whether the signed radii of two lines show that they are discs that fall alike.
[[nodiscard]] inline bool fall_alike(const Line& a, const Line& b) {
  return (a.signed_radius > 0 && b.signed_radius > 0) ||
         (a.signed_radius < 0 && b.signed_radius < 0);
}

/// A time for which a point that is `strayed` from the centre of a circle stays inside it, if its
/// acceleration is at most `acceleration`. Without acceleration, it is the time to leave.
[[nodiscard]] inline double time_inside(Vec2 strayed, Vec2 velocity, double acceleration,
                                        double radius) {
  // The path keeps within d = acceleration t^2 / 2 of its tangent, and the tangent is within
  // radius - d of the centre while its squared distance is at most radius^2 - 2 radius d.
  const double square = length_squared(velocity) + radius * acceleration;
  if (!(square > 0 && radius < kInfinity)) return kInfinity;
  const double outward = dot(strayed, velocity);
  const double radius_squared = radius * radius;
  const double room = radius_squared - std::min(radius_squared, length_squared(strayed));
  return (std::sqrt(outward * outward + square * room) - outward) / square;
}

/// What all searches among the discs of one epoch share.
struct DiscSpace {
  const Line* lines = nullptr;  ///< By slot.
  TimeGrid grid{};
  Vec2 fall{};    ///< The term of t^2 of a disc that falls freely.
  Vec2 period{};  ///< The size of a wrapped world; else zero.
};

/// What a search among the neighbours of a disc has found.
struct DiscContact {
  double offset = kInfinity;
  std::uint32_t code = 0;  ///< The number of the other disc's slot, or what stood for nobody.
  // These two are flags, set if not 0. Making them `bool` would lengthen the search's last step.
  unsigned tied = 0;         ///< Another is as early, or none ever comes.
  unsigned passed_over = 0;  ///< Some neighbour does not fall alike, and was not tested.
};

/// How many discs a search tests at a time, at most.
inline constexpr std::uint32_t kDiscBatch = 8;

}  // namespace carom
