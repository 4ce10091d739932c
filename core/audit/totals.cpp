#include "core/audit/totals.hpp"

#include <algorithm>
#include <cmath>

#include "core/gravity/field.hpp"

namespace carom {
namespace {

enum class Masses : std::uint8_t { as_given, magnitudes };

double mutual_potential(const Scene& scene, std::span<const BodyState> states, Masses masses,
                        double error) {
  const double constant = scene.world.gravity_constant;
  if (constant == 0) return 0;
  std::vector<Vec2> positions(states.size());
  std::vector<double> strengths(states.size());
  for (std::size_t body = 0; body < states.size(); ++body) {
    const bool is_there = !is_absent(states[body]);
    positions[body] = is_there ? states[body].position : scene.bodies[body].position;
    const double mass = is_there ? scene.bodies[body].mass : 0;
    strengths[body] = constant * (masses == Masses::magnitudes ? std::abs(mass) : mass);
  }
  const Sources sources{positions, strengths, scene.world.softening};
  return (error > 0 ? gravity_potential(sources, error) : gravity_potential(sources)) / constant;
}

}  // namespace

Totals totals_of(const Scene& scene, std::span<const BodyState> states,
                 std::span<const double> spins, double potential_error) {
  DoubleDouble kinetic;
  DoubleDouble potential{mutual_potential(scene, states, Masses::as_given, potential_error)};
  DoubleDouble momentum_x;
  DoubleDouble momentum_y;
  DoubleDouble angular;
  double negative_kinetic = 0;
  for (std::size_t index = 0; index < states.size(); ++index) {
    const Body& body = scene.bodies[index];
    if (!is_dynamic(body) || is_absent(states[index])) continue;
    const auto [position, velocity] = states[index];
    kinetic = kinetic + two_product(body.mass / 2, length_squared(velocity));
    if (body.mass < 0) negative_kinetic += body.mass / 2 * length_squared(velocity);
    if (body.falls)
      potential = potential - two_product(body.mass, dot(scene.world.gravity, position));
    momentum_x = momentum_x + two_product(body.mass, velocity.x);
    momentum_y = momentum_y + two_product(body.mass, velocity.y);
    angular = angular + two_product(body.mass * position.x, velocity.y) -
              two_product(body.mass * position.y, velocity.x);
    if (spins.empty() || !turns(scene.world, body)) continue;
    kinetic = kinetic + two_product(moment_of_inertia(body) / 2, spins[index] * spins[index]);
    angular = angular + two_product(moment_of_inertia(body), spins[index]);
  }
  const double energy = (kinetic + potential).high;
  double scale = std::max(std::abs(energy), kinetic.high - 2 * negative_kinetic);
  if (std::ranges::any_of(scene.bodies, [](const Body& body) { return body.mass < 0; })) {
    scale = std::max(scale, -mutual_potential(scene, states, Masses::magnitudes, potential_error));
  }
  return {kinetic.high, potential.high, energy, {momentum_x.high, momentum_y.high},
          scale,        angular.high};
}

std::vector<double> spins_of(const Replay& replay) {
  std::vector<double> spins(replay.arcs().spins().empty() ? 0 : replay.arcs().size());
  for (BodyId body = 0; body < spins.size(); ++body) spins[body] = replay.rotation(body).spin;
  return spins;
}

std::vector<double> starting_spins(const Scene& scene) {
  std::vector<double> spins(scene.world.rotation ? scene.bodies.size() : 0);
  for (std::size_t body = 0; body < spins.size(); ++body) spins[body] = scene.bodies[body].spin;
  return spins;
}

std::vector<BodyState> states_of(const Replay& replay) {
  std::vector<BodyState> states(replay.arcs().size());
  for (BodyId body = 0; body < states.size(); ++body)
    states[body] = replay.is_present(body) ? replay.state(body) : kAbsent;
  return states;
}

std::vector<BodyState> starting_states(const Scene& scene) {
  std::vector<BodyState> states;
  states.reserve(scene.bodies.size());
  for (const Body& body : scene.bodies)
    states.push_back(body.late ? kAbsent : BodyState{body.position, body.velocity});
  return states;
}

}  // namespace carom
