#include "core/audit/collision.hpp"

#include <algorithm>
#include <cmath>

#include "core/numbers/number_text.hpp"

namespace carom {

Collision::Collision(const Scene& scene, const ReplayedEvent& replayed, const Pairing& laws,
                     double relative_error)
    : pairing(laws),
      soft_speed(scene.world.soft_speed),
      before(replayed.first_before.velocity - replayed.second_before.velocity),
      after(replayed.first_after.velocity - replayed.second_after.velocity),
      impulse(after - before),
      spins_before(replayed.spins_before),
      spins_after(replayed.spins_after) {
  double speeds = max_norm(replayed.first_before.velocity) +
                  max_norm(replayed.second_before.velocity) + max_norm(after);
  if (scene.world.rotation) {
    const Body& first = scene.bodies[replayed.event.first];
    const std::optional<BodyId> other = replayed.event.second();
    const Body* const second = other ? &scene.bodies[*other] : nullptr;
    const bool moves = second != nullptr && is_dynamic(*second);
    const double mass = moves ? 1 / (1 / first.mass + 1 / second->mass) : first.mass;
    if (pairing.levers[0] > 0) mobilities[0] = mass / moment_of_inertia(first);
    if (moves && pairing.levers[1] > 0) mobilities[1] = mass / moment_of_inertia(*second);
    for (const std::size_t k : {0U, 1U}) {
      speeds += pairing.levers[k] * (std::abs(spins_before[k]) + std::abs(spins_after[k]));
    }
  }
  slack = relative_error * speeds;
}

double Collision::lawful_rebound(Vec2 normal) const {
  const double speed = approach(normal);
  const double softness = speed < soft_speed ? speed / soft_speed : 1;
  return speed > 0 ? pairing.restitution * softness * speed : -speed;
}

std::string Collision::speeds_text(Vec2 normal) const {
  return "they meet at " + number_text(approach(normal)) + " m/s and part at " +
         number_text(rebound(normal));
}

std::string Collision::pull_fault(Vec2 normal) const {
  return dot(impulse, normal) < -slack ? "it pulls them together" : "";
}

std::string Collision::rebound_fault(Vec2 normal) const {
  const double expected = lawful_rebound(normal);
  if (std::abs(rebound(normal) - expected) <= slack) return {};
  return speeds_text(normal) + ", expected " + number_text(expected);
}

double Collision::slip_mobility() const {
  const auto& [first, second] = pairing.levers;
  return 1 + mobilities[0] * first * first + mobilities[1] * second * second;
}

double Collision::couple(Vec2 normal) const {
  const std::size_t k = mobilities[0] >= mobilities[1] ? 0 : 1;
  if (mobilities[k] == 0 || pairing.rolling == 0) return 0;
  const double own = (spins_after[k] - spins_before[k]) / mobilities[k] +
                     pairing.levers[k] * cross(normal, impulse);
  return k == 0 ? own : -own;
}

std::string Collision::torque_fault(Vec2 normal) const {
  for (const std::size_t k : {0U, 1U}) {
    const double lever = pairing.levers[k];
    const double torque = (k == 0 ? 1 : -1) * couple(normal) - lever * cross(normal, impulse);
    const double expected = spins_before[k] + mobilities[k] * torque;
    const double error = std::abs(spins_after[k] - expected);
    const double reach = pairing.levers[0] + pairing.levers[1];
    if (error == 0 || (lever > 0 && error <= 4 * slack * (1 / lever + mobilities[k] * reach))) {
      continue;
    }
    return std::string("the spin of the ") + (k == 0 ? "first" : "second") + " goes from " +
           number_text(spins_before[k]) + " rad/s to " + number_text(spins_after[k]) +
           ", expected " + number_text(expected);
  }
  return {};
}

std::string Collision::friction_fault(Vec2 normal, bool may_slip) const {
  const double push = std::max(dot(impulse, normal), 0.0);
  const double mobility = slip_mobility();
  const double left = pairing.slip(normal, after, spins_after);
  const double slip = left - mobility * cross(normal, impulse);  // With no friction.
  const double grip = mobility * pairing.friction * push;
  const double expected = slip - std::clamp(slip, -grip, grip);
  const auto [least, most] = std::minmax({expected, may_slip ? slip : expected});
  if (!(std::abs(left - std::clamp(left, least, most)) <=
        slack * mobility * (1 + pairing.friction))) {
    return "their slip goes from " + number_text(pairing.slip(normal, before, spins_before)) +
           " m/s to " + number_text(left) + ", expected " + number_text(expected);
  }
  if (pairing.rolling > 0) {
    const double ease = mobilities[0] + mobilities[1];
    const double spin_left = spins_after[0] - spins_after[1];
    const double spin = spin_left - ease * couple(normal);  // With no resistance.
    const double hold = ease * pairing.rolling * push;
    const double expected_spin = spin - std::clamp(spin, -hold, hold);
    const double lever = pairing.levers[mobilities[0] >= mobilities[1] ? 0 : 1];
    if (std::abs(spin_left - expected_spin) >
        4 * slack * (1 / lever + ease * (lever + pairing.rolling))) {
      return "their relative spin goes from " + number_text(spins_before[0] - spins_before[1]) +
             " rad/s to " + number_text(spin_left) + ", expected " + number_text(expected_spin);
    }
  }
  return torque_fault(normal);
}

std::string Collision::bounds_fault(Vec2 normal) const {
  const double push = std::max(dot(impulse, normal), 0.0);
  const double rub = std::abs(cross(normal, impulse));
  if (!(rub <= pairing.friction * push + slack * (1 + pairing.friction))) {
    return "its friction is " + number_text(rub / push) + " of its push, expected at most " +
           number_text(pairing.friction);
  }
  if (pairing.rolling > 0) {
    const std::size_t k = mobilities[0] >= mobilities[1] ? 0 : 1;
    const double lever = pairing.levers[k];
    const double error = 4 * slack * (1 / (lever * mobilities[k]) + lever + pairing.rolling);
    if (const double found = std::abs(couple(normal)); found > pairing.rolling * push + error) {
      return "its couple is " + number_text(found / push) + " m times its push, expected at most " +
             number_text(pairing.rolling);
    }
  }
  return torque_fault(normal);
}

}  // namespace carom
