#include "core/geometry/curve_contact.hpp"

#include <algorithm>

#include "core/numbers/rough.hpp"

namespace carom {
namespace {

struct Approach {
  Separation separation;
  double rate = 0;  ///< Of the gap.
  double slip = 0;  ///< The speed along the surface.
};

Approach approach_at(const Curve& path, const Obstacle& obstacle, double time) {
  const BodyState state = path.at(time);
  const Separation separation = obstacle.separation(state.position);
  return {separation, dot(separation.normal, state.velocity),
          cross(separation.normal, state.velocity)};
}

/// Whether a corner curves away before the path can get more than a few slops deeper. A disc thus
/// passes a gap of exactly its width, where it would otherwise be pinched by roundings.
bool skims(const Approach& now, const Curve& path, const Obstacle& obstacle,
           const ContactSearch& search) {
  if (!now.separation.round) return false;
  const double lift = now.slip * now.slip / obstacle.radius() -
                      path.braking_bound(now.separation.normal, search.horizon);
  return now.rate * now.rate < 8 * search.slop * lift;
}

bool strikes(const Approach& now, const Curve& path, const Obstacle& obstacle,
             const ContactSearch& search) {
  return now.rate < -search.noise && !skims(now, path, obstacle, search);
}

/// A safe step for a path that curls around a disc, where the bound along one direction allows
/// only tiny ones. It bounds the squared distance instead, which is a polynomial.
double step_around_disc(const Curve& path, double time, double height, double longest) {
  Curve local = path;
  local.shift(time);
  std::array<double, 2 * (kMaxTerms + 2)> squared{};
  for (int i = 0; i < local.size(); ++i) {
    for (int j = 0; j < local.size(); ++j) squared[i + j] += dot(local[i], local[j]);
  }
  const double distance = std::sqrt(squared[0]);
  squared[0] = height * std::max(distance, 2 * distance - height);
  // The bound tightens as the step shrinks, so try a few.
  double best = 0;
  for (double reach = longest; reach > best && reach > longest * 0x1p-24; reach /= 8) {
    double braking = 0;
    for (int k = 2 * local.size() - 2; k >= 2; --k) {
      braking = braking * reach + std::max(0.0, -squared[k]);
    }
    best = std::max(best, std::min(reach, safe_time(squared[0], squared[1], 2 * braking)));
  }
  return best;
}

/// Goes back from a time at which the path is a little below `level` to where it crossed.
double crossing_time(const Curve& path, const Obstacle& obstacle, const ContactSearch& search,
                     double time, const Approach& deep, double level) {
  const double crossing = std::max(0.0, time - (deep.separation.gap - level) / deep.rate);
  const Approach there = approach_at(path, obstacle, crossing);
  const bool touches = there.separation.gap <= level + search.slop;
  return touches && strikes(there, path, obstacle, search) ? crossing : time;
}

}  // namespace

double curve_contact(const Curve& path, const Obstacle& obstacle, const ContactSearch& search) {
  constexpr int kPlainSteps = 12;
  constexpr int kMostSteps = 50'000;
  double level = -kInfinity;  // The gap that counts as contact: 0, once any overlap has cleared.
  double time = 0;
  for (int steps = 0; steps < kMostSteps; ++steps) {
    const Approach now = approach_at(path, obstacle, time);
    const double gap = now.separation.gap;
    level = std::min(0.0, std::max(level, gap));
    if (gap <= level - search.slop / 2) {
      if (strikes(now, path, obstacle, search)) {
        return crossing_time(path, obstacle, search, time, now, level);
      }
      level = gap;
    }
    if (time >= search.horizon) return kInfinity;

    const double height = gap - level + search.slop;
    const double braking = path.braking_bound(now.separation.normal, search.horizon);
    // No contact is dated before the gap comes within the slop of the level.
    if (const double clear = gap - level - search.slop; clear > 0) {
      const double wait = search.wanted_by - time;
      if (wait < 0 || clear + wait * (now.rate - wait * braking / 2) > 0) return kInfinity;
    }
    double step = safe_time(height, now.rate, braking);
    if (level < 0 && now.rate > 0 && now.rate * now.rate > 2 * braking * search.slop) {
      step = std::min(step, now.rate / braking);  // Look at the top: the overlap may have cleared.
    } else if (steps >= kPlainSteps && obstacle.is_disc()) {
      step = std::max(step, step_around_disc(path, time, height, search.horizon - time));
    }
    time = std::min(search.horizon, std::max(time + step, time * (1 + kEpsilon)));
  }
  return time;
}

}  // namespace carom
