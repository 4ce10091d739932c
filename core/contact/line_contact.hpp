#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "core/contact/time_grid.hpp"
#include "core/history/arcs.hpp"

// Contacts of discs on straight arcs. Each is a pure function of the arcs, not of when it is asked.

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

/// The contact of two discs on lines. `image` is added to the position of `b`. Swapping the discs,
/// and negating `image`, gives the same bits.
[[nodiscard]] inline double line_contact(const Line& a, const Line& b, TimeGrid grid,
                                         Vec2 image = {}) {
  const double start = std::max(a.since, b.since);
  const Vec2 apart = ((b.position - a.position) + image) +
                     (b.velocity * (start - b.since) - a.velocity * (start - a.since));
  return steady_contact(start, apart, a.velocity, b.velocity, a.radius + b.radius, grid);
}

/// The same for two discs that fall alike, with `term` times t^2 added to both lines.
[[nodiscard]] inline double falling_contact(const Line& a, const Line& b, Vec2 term, TimeGrid grid,
                                            Vec2 image) {
  const double start = std::max(a.since, b.since);
  const Vec2 a_gain = term * (start - a.since);
  const Vec2 b_gain = term * (start - b.since);
  const Vec2 apart =
      ((b.position - a.position) + image) +
      ((b.velocity + b_gain) * (start - b.since) - (a.velocity + a_gain) * (start - a.since));
  return steady_contact(start, apart, a.velocity + 2 * a_gain, b.velocity + 2 * b_gain,
                        a.radius + b.radius, grid);
}

/// The offset at which a centre, moving along `axis`, reaches `low` or `high`; or infinity.
[[nodiscard]] inline double line_crossing(const Line& line, int axis, double low, double high,
                                          TimeGrid grid) {
  const double speed = line.velocity[axis];
  if (speed == 0) return kInfinity;
  const double distance = ((speed > 0 ? high : low) - line.position[axis]) - line.residue[axis];
  return grid.round(line.since + std::max(0.0, distance / speed));
}

/// The least of several `line_contact`s.
struct EarliestLine {
  double offset = kInfinity;
  BodyId other = 0;
  bool tied = false;  ///< Another is as early, or none ever comes.
};

/// How many discs `earliest_line` tests at a time, at most.
inline constexpr std::uint32_t kLineBatch = 8;

/// Tests the disc `own` against the `lines` named by `others`, a vector at a time. Past its end, up
/// to the next multiple of `kLineBatch` above 0, the list must hold indices of any lines. The
/// result equals that of `line_contact` if it is not `tied` and is later than every `since`.
[[nodiscard]] EarliestLine earliest_line(const Line& own, const Line* lines,
                                         std::span<const BodyId> others, TimeGrid grid);

}  // namespace carom
