#include "viewer/state/scales.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/numbers/compensated.hpp"
#include "core/numbers/quantile.hpp"
#include "viewer/state/framing.hpp"

namespace carom {
namespace {

/// Above this many bodies the eye follows the crowd, not each one.
constexpr std::size_t kFewBodies = 100;

double median_mass(const Scene& scene) {
  std::vector<double> masses;
  for (const Body& body : scene.bodies) {
    if (body.mass != 0) masses.push_back(std::abs(body.mass));
  }
  if (masses.empty()) return 1;
  const auto middle = masses.begin() + (std::ssize(masses) - 1) / 2;
  std::ranges::nth_element(masses, middle);
  return *middle;
}

double typical_speed(const Scene& scene, double extent) {
  // A mean of speeds, not of their squares, so that one bullet does not set the pace of a crowd.
  double sum = 0;
  double count = 0;
  double free = 0;
  for (const Body& body : scene.bodies) {
    free += body.fixed ? 0 : 1;
    if (body.velocity == Vec2{}) continue;
    sum += std::hypot(body.velocity.x, body.velocity.y);
    ++count;
  }
  // Those that move will share their speed with those at rest, as in a break.
  const double shared = count > 0 ? sum / count * std::pow(count / free, 0.25) : 0;
  const World& world = scene.world;
  const double speed = std::max({shared, 0.6 * std::sqrt(length(world.gravity) * extent),
                                 std::sqrt(world.gravity_constant * total_mass(scene) / extent),
                                 scene.player ? scene.player->run_speed : 0});
  return speed > 0 && std::isfinite(speed) ? speed : extent / 5;
}

/// When two bodies that fly straight on would touch, taken as discs; infinite if never.
double meeting_time(const Body& a, const Body& b) {
  const Vec2 apart = b.position - a.position;
  const Vec2 closing = a.velocity - b.velocity;
  const double reach = bounding_radius(a) + bounding_radius(b);
  const double gap = length_squared(apart) - reach * reach;
  const double approach = dot(apart, closing);
  const double discriminant = approach * approach - length_squared(closing) * gap;
  return gap > 0 && approach > 0 && discriminant > 0 ? gap / (approach + std::sqrt(discriminant))
                                                     : kInfinity;
}

/// The median time of the first collision, among the bodies that are heading for one.
double first_collisions(const Scene& scene) {
  std::vector<double> times;
  for (const Body& body : scene.bodies) {
    double first = kInfinity;
    for (const Body& other : scene.bodies) {
      if (is_solid(body) && is_solid(other)) first = std::min(first, meeting_time(body, other));
    }
    if (first < kInfinity) times.push_back(first);
  }
  return times.empty() ? kInfinity : quantile(times, 0.5);
}

/// `watchable`, or slower where the first collisions or the queries would go by too quickly.
double pace_of_story(const Scene& scene, double watchable) {
  constexpr double kSecondsToCollisions = 0.5;
  constexpr double kSecondsToLastQuery = 10;
  double pace = watchable;
  if (scene.bodies.size() <= kFewBodies && scene.world.gravity == Vec2{}) {
    pace = std::clamp(first_collisions(scene) / kSecondsToCollisions, watchable / 5, watchable);
  }
  const double last = last_query_time(scene).value_or(0);
  return last > 0 ? std::clamp(last / kSecondsToLastQuery, watchable / 50, pace) : pace;
}

}  // namespace

ViewScales scales_of(const Scene& scene) {
  const std::optional<Rectangle> close = close_view(scene);
  ViewScales scales{.view = close ? *close : whole_view(scene),
                    .close = close.has_value(),
                    .mass = median_mass(scene)};
  const double extent = max_norm(scales.view.size());
  scales.speed = typical_speed(scene, extent);

  // How far a typical body should go in a second of playback.
  const bool few = scene.bodies.size() <= kFewBodies;
  const double body_size = typical_length(scene);
  const double stride = few ? extent / 4 : std::clamp(12 * body_size, extent / 40, extent / 4);
  const double watchable = stride / scales.speed;
  const double pace = pace_of_story(scene, watchable);
  // Real time is what people expect, so it wins wherever it is watchable.
  const bool falls = scene.world.gravity != Vec2{};
  const bool real_time = scene.player || (pace > (falls ? 0.02 : 0.25) && pace < 4);
  scales.pace = real_time ? 1 : round_number_below(pace * 1.4);

  scales.orbits = few && scene.world.gravity_constant * total_mass(scene) / extent >
                             0.05 * scales.speed * scales.speed;
  scales.trail =
      few ? (scales.orbits ? 5 : 2) * std::max(watchable, scales.pace / 2) : 1.5 * watchable;
  scales.creep = std::sqrt(length(scene.world.gravity) * body_size);
  scales.arrow =
      std::min(extent / 10, std::max(4 * body_size, extent / (few ? 14 : 100))) / scales.speed;
  return scales;
}

double top_speed(const Scene& scene, const ViewScales& scales, std::span<const BodyState> states) {
  constexpr std::size_t kLargestSample = 4096;
  constexpr double kSmallestCrowd = 20;
  const double usual = 2.5 * scales.speed;
  double sum = 0;
  double moving = 0;
  for (std::size_t id = 0; id < states.size(); id += 1 + states.size() / kLargestSample) {
    if (scene.bodies[id].fixed || is_absent(states[id]) || states[id].velocity == Vec2{}) continue;
    sum += length(states[id].velocity);
    ++moving;
  }
  if (moving < kSmallestCrowd || !std::isnormal(sum / moving)) return usual;
  const double mean = std::max(sum / moving, scales.creep);
  return std::clamp(usual, 2 * mean, 3 * mean);
}

double total_mass(const Scene& scene) {
  double mass = 0;
  for (const Body& body : scene.bodies) mass += std::abs(body.mass);
  return mass;
}

double round_number_below(double number) {
  const double exponent = std::floor(std::log10(number));
  const double power = std::pow(10.0, std::abs(exponent));
  // Dividing by a whole power gives the double nearest to 0.2, where multiplying may miss it.
  const auto times = [&](double digit) { return exponent < 0 ? digit / power : digit * power; };
  for (const double digit : {10.0, 5.0, 2.0, 1.0}) {
    if (times(digit) <= number) return times(digit);
  }
  return times(0.5);
}

}  // namespace carom
