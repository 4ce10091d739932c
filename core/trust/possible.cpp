#include "core/trust/possible.hpp"

#include <algorithm>
#include <cmath>

#include "core/numbers/compensated.hpp"
#include "core/scene/contact_bounds.hpp"
#include "core/scene/softening.hpp"

namespace carom {
namespace {

/// A bound on the energy that mutual gravity can set free: as if every pair touched at once.
double most_released(const Scene& scene) {
  if (!has_mutual_gravity(scene)) return 0;
  // Centres stay a + b apart, which is at least 2 sqrt(a b). So the sum over pairs is a square.
  double sum = 0;
  double squares = 0;
  double mass = 0;
  for (const Body& body : scene.bodies) {
    if (body.mass < 0) return kInfinity;
    if (body.mass == 0) continue;
    const bool keeps_apart = is_solid(body) && body.shape != Shape::segment;
    const double radius = keeps_apart ? (1 - kPileOverlap) * contact_size(body, kInfinity) : 0;
    sum += body.mass / std::sqrt(radius);
    squares += body.mass * body.mass / radius;
    mass += body.mass;
  }
  const double touching = sum < kInfinity ? ((1 + 8 * kEpsilon) * sum * sum - squares) / 4 : sum;
  const double softened = mass * mass / (2 * scene.world.softening);
  return scene.world.gravity_constant * std::min(touching, softened);
}

}  // namespace

Possible::Possible(const Scene& scene) : scene_(scene) {
  const World& world = scene.world;
  double energy = most_released(scene);
  double falling_mass = 0;
  double height_energy = 0;
  for (const Body& body : scene.bodies) {
    if (body.mass < 0 || body.kinematic) energy = kInfinity;
    if (body.fixed || body.mass < 0) continue;
    energy += body.mass * length_squared(body.velocity) / 2;
    if (turns(world, body)) energy += moment_of_inertia(body) * body.spin * body.spin / 2;
    if (!body.falls || body.kinematic || world.gravity == Vec2{}) continue;
    falling_mass += body.mass;
    const Vec2 lowest{world.gravity.x > 0 ? world.size.x : 0,
                      world.gravity.y > 0 ? world.size.y : 0};
    const bool is_walled = world.boundary == Boundary::walls && is_solid(body);
    height_energy += is_walled ? body.mass * dot(world.gravity, lowest - body.position) : kInfinity;
  }
  double kicks = 0;
  for (const Input& input : scene.inputs) {
    const double mass = std::abs(scene.bodies[input.body].mass);
    kicks += input.kind == InputKind::kick && mass > 0 ? std::sqrt(mass) * length(input.kick)
                                                       : kInfinity;
  }
  impetus_ = std::sqrt(2 * energy) + kicks;
  growth_ = std::sqrt(falling_mass) * length(world.gravity);
  most_ = std::sqrt(2 * (energy + height_energy)) + kicks;
}

double Possible::past_walls(BodyId body, Vec2 position) const {
  const Body& start = scene_.bodies[body];
  if (scene_.world.boundary != Boundary::walls || !is_solid(start) || start.kinematic) return 0;
  const Vec2 middle = scene_.world.size / 2;
  const Vec2 half = (1 - kPileOverlap) * half_extent(start);
  const auto past = [&](int axis) {
    // A body may start with an overlap.
    const double room =
        std::max(middle[axis] - half[axis], std::abs(start.position[axis] - middle[axis]));
    return std::abs(position[axis] - middle[axis]) - room;
  };
  return std::max(past(0), past(1));
}

double Possible::top_speed(BodyId body, double time) const {
  if (scene_.bodies[body].fixed) return 0;
  return std::min(impetus_ + growth_ * time, most_) / std::sqrt(std::abs(scene_.bodies[body].mass));
}

}  // namespace carom
