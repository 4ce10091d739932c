#include "core/audit/joint_impacts.hpp"

#include <cmath>
#include <utility>

#include "core/audit/energy.hpp"

namespace carom {

void JointImpacts::add(const ReplayedEvent& replayed) {
  add(replayed.event.first, {replayed.first_before.velocity, replayed.spins_before[0]},
      {replayed.first_after.velocity, replayed.spins_after[0]});
  const std::optional<BodyId> second = replayed.event.second();
  if (!second) return;
  if (!is_dynamic(scene_.bodies[*second])) {
    sum_.work += scene_.bodies[replayed.event.first].mass *
                 dot(*replayed.event.velocity_change(), replayed.second_before.velocity);
    return;
  }
  add(*second, {replayed.second_before.velocity, replayed.spins_before[1]},
      {replayed.second_after.velocity, replayed.spins_after[1]});
}

void JointImpacts::add(BodyId body, const Motion& before, const Motion& after) {
  Change& change = bodies_.try_emplace(body, Change{before, before}).first->second;
  if (change.after != before) {
    // An event of another kind has come between two rounds.
    book(body, change);
    change = {.before = before};
  }
  change.after = after;
  change.speeds += length(after.velocity) + scene_.bodies[body].radius * std::abs(after.spin);
}

void JointImpacts::book(BodyId id, const Change& change) {
  const World& world = scene_.world;
  const Body& body = scene_.bodies[id];
  const auto gain = [&](const Motion& from, const Motion& to) {
    return energy_gain(world, body, {{}, from.velocity}, {{}, to.velocity}) +
           spin_energy_gain(world, body, from.spin, to.spin);
  };
  sum_.gain += gain(change.before, change.after);
  sum_.kinetic += gain({}, change.before);
  const double error = 8 * kEpsilon * change.speeds;
  const double speed = length(change.after.velocity) + body.radius * std::abs(change.after.spin);
  sum_.rounding += body.mass * error * (speed + error);
}

JointImpacts::Sum JointImpacts::take() {
  for (const auto& [body, change] : bodies_) book(body, change);
  bodies_.clear();
  return std::exchange(sum_, {});
}

}  // namespace carom
