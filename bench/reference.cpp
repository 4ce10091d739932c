#include "bench/reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <valarray>

namespace carom::bench {
namespace {

/// The numbers of leapfrog steps that a step is cut into. Each gains two orders. These amplify
/// rounding far less than 1, 2, 3, 4, 5, ... would.
constexpr std::array kCuts{1, 2, 3, 4, 6, 8, 12};
/// A step, over the time scale of the quickest pair.
constexpr double kStepShare = 0.2;

/// The x and y of each body in turn.
using Vectors = std::valarray<long double>;

struct State {
  Vectors positions;
  Vectors velocities;
};

Vec2 rounded(const Vectors& vectors, std::size_t body) {
  return {static_cast<double>(vectors[2 * body]), static_cast<double>(vectors[2 * body + 1])};
}

/// Only the offsets need long double. Once they are known to a rounding of their own size, so are
/// the forces, and doubles are several times as fast.
Vectors accelerations(const std::vector<double>& strengths, const Vectors& positions) {
  const std::size_t count = strengths.size();
  std::vector<Vec2> high(count);
  std::vector<Vec2> low(count);
  for (std::size_t i = 0; i < count; ++i) {
    high[i] = rounded(positions, i);
    low[i] = {static_cast<double>(positions[2 * i] - high[i].x),
              static_cast<double>(positions[2 * i + 1] - high[i].y)};
  }
  // From the last body to the first, so that a planet's pull is added after those of its moons.
  std::vector<Vec2> sums(count);
  Vectors result(2 * count);
  for (std::size_t i = count; i-- > 0;) {
    Vec2 sum = sums[i];
    for (std::size_t j = i; j-- > 0;) {
      const Vec2 offset = (high[j] - high[i]) + (low[j] - low[i]);
      const double squared = length_squared(offset);
      const Vec2 pull = offset / (squared * std::sqrt(squared));
      sum += pull * strengths[j];
      sums[j] -= pull * strengths[i];
    }
    result[2 * i] = sum.x;
    result[2 * i + 1] = sum.y;
  }
  return result;
}

/// The least time in which a pair passes or falls by its own separation.
double time_scale(const std::vector<double>& strengths, const State& state) {
  double rate_squared = 0;
  for (std::size_t i = 0; i < strengths.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double distance = length(rounded(state.positions, j) - rounded(state.positions, i));
      const Vec2 velocity = rounded(state.velocities, j) - rounded(state.velocities, i);
      const double speed_squared =
          length_squared(velocity) + (strengths[i] + strengths[j]) / distance;
      rate_squared = std::max(rate_squared, speed_squared / (distance * distance));
    }
  }
  return 1 / std::sqrt(rate_squared);
}

/// What `cuts` steps of leapfrog add to the state in the time `step`.
State leapfrog(const std::vector<double>& strengths, const State& from, long double step,
               int cuts) {
  const long double half = step / (2 * cuts);
  State change{Vectors(from.positions.size()), Vectors(from.positions.size())};
  for (int cut = 0; cut < cuts; ++cut) {
    change.positions += (from.velocities + change.velocities) * half;
    change.velocities += accelerations(strengths, from.positions + change.positions) * (2 * half);
    change.positions += (from.velocities + change.velocities) * half;
  }
  return change;
}

/// Lagrange's weight of one of `kCuts`. Leapfrog's error is a series in the square of its step.
long double weight_of(int cuts) {
  long double weight = 1;
  for (const int other : kCuts) {
    if (other != cuts) weight = weight * (cuts * cuts) / (cuts * cuts - other * other);
  }
  return weight;
}

}  // namespace

std::vector<Vec2> reference_positions(const Scene& scene, double until) {
  const std::size_t count = scene.bodies.size();
  std::vector<double> strengths(count);
  State state{Vectors(2 * count), Vectors(2 * count)};
  for (std::size_t i = 0; i < count; ++i) {
    const Body& body = scene.bodies[i];
    strengths[i] = scene.world.gravity_constant * body.mass;
    state.positions[std::slice(2 * i, 2, 1)] = Vectors{body.position.x, body.position.y};
    state.velocities[std::slice(2 * i, 2, 1)] = Vectors{body.velocity.x, body.velocity.y};
  }
  for (double time = 0; time < until;) {
    const double next = std::min(until, time + kStepShare * time_scale(strengths, state));
    State sum{Vectors(2 * count), Vectors(2 * count)};
    for (const int cuts : kCuts) {
      const State change = leapfrog(strengths, state, static_cast<long double>(next) - time, cuts);
      sum.positions += change.positions * weight_of(cuts);
      sum.velocities += change.velocities * weight_of(cuts);
    }
    state.positions += sum.positions;
    state.velocities += sum.velocities;
    time = next;
  }
  std::vector<Vec2> positions(count);
  for (std::size_t i = 0; i < count; ++i) positions[i] = rounded(state.positions, i);
  return positions;
}

}  // namespace carom::bench
