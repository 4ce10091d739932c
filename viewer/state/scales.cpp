#include "viewer/state/scales.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/numbers/compensated.hpp"

namespace carom {
namespace {

/// Above this many bodies the eye follows the crowd, not each one.
constexpr std::size_t kFewBodies = 100;

constexpr Rectangle kNothing{{kInfinity, kInfinity}, {-kInfinity, -kInfinity}};

/// Here and below, a negative mass counts by its magnitude: it stirs the others as much.
double total_mass(const Scene& scene) {
  double mass = 0;
  for (const Body& body : scene.bodies) mass += std::abs(body.mass);
  return mass;
}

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

/// A square that holds orbits about the centre of mass. It leaves out the strays of a crowd.
Rectangle orbit_bounds(const Scene& scene) {
  const double mass = total_mass(scene);
  Vec2 centre{};
  for (const Body& body : scene.bodies) centre += body.position * (std::abs(body.mass) / mass);
  std::vector<double> reaches;
  reaches.reserve(scene.bodies.size());
  for (const Body& body : scene.bodies) {
    reaches.push_back(length(body.position - centre) + max_norm(half_extent(body)));
  }
  const auto farthest = reaches.end() - 1 - std::ssize(reaches) / 50;
  std::ranges::nth_element(reaches, farthest);
  const double reach = 1.15 * (*farthest > 0 ? *farthest : typical_length(scene));
  return {centre - Vec2{reach, reach}, centre + Vec2{reach, reach}};
}

Rectangle first_view(const Scene& scene) {
  const World& world = scene.world;
  Rectangle view{{}, world.size};
  if (world.boundary != Boundary::open) return view;
  if (world.gravity_constant > 0 && total_mass(scene) > 0) return orbit_bounds(scene);
  if (max_norm(world.size) == 0 && !scene.bodies.empty()) view = kNothing;
  for (const Body& body : scene.bodies) view.include(body.position, half_extent(body));
  if (max_norm(view.size()) == 0) view.include(view.centre(), {1, 1});
  return view;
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

}  // namespace

Scales scales_of(const Scene& scene) {
  Scales scales{.view = first_view(scene), .mass = median_mass(scene)};
  const double extent = max_norm(scales.view.size());
  scales.speed = typical_speed(scene, extent);

  // How far a typical body should go in a second of playback.
  const bool few = scene.bodies.size() <= kFewBodies;
  const double body_size = typical_length(scene);
  const double stride = few ? extent / 4 : std::clamp(12 * body_size, extent / 40, extent / 4);
  const double pace = stride / scales.speed;
  // Real time is what people expect, so it wins wherever it is watchable.
  const bool falls = scene.world.gravity != Vec2{};
  const bool real_time = scene.player || (pace > (falls ? 0.02 : 0.25) && pace < 4);
  scales.pace = real_time ? 1 : round_number_below(pace * 1.4);

  scales.orbits = few && scene.world.gravity_constant * total_mass(scene) / extent >
                             0.05 * scales.speed * scales.speed;
  scales.trail = few ? (scales.orbits ? 5 : 2) * std::max(pace, scales.pace / 2) : 1.5 * pace;
  scales.arrow =
      std::min(extent / 10, std::max(4 * body_size, extent / (few ? 14 : 100))) / scales.speed;
  return scales;
}

Rectangle bounds_of_all(const Scene& scene, std::span<const BodyState> states) {
  if (scene.world.boundary != Boundary::open || states.empty()) return {{}, scene.world.size};
  Rectangle bounds = kNothing;
  for (std::size_t body = 0; body < states.size(); ++body) {
    bounds.include(states[body].position, half_extent(scene.bodies[body]));
  }
  const double margin = max_norm(bounds.size()) / 20;
  return {bounds.low - Vec2{margin, margin}, bounds.high + Vec2{margin, margin}};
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
