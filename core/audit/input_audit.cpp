#include "core/audit/input_audit.hpp"

#include <algorithm>
#include <cmath>

#include "core/audit/keepout.hpp"
#include "core/audit/scales.hpp"
#include "core/history/inputs.hpp"
#include "core/history/wording.hpp"

namespace carom {

void InputAudit::on_event(const ReplayedEvent& replayed, const Arcs& /*arcs*/) {
  const EventKind kind = replayed.event.kind();
  if (kind == EventKind::vanish) {
    miss_inputs_before(replayed.time);
    vanished_.insert(replayed.event.first);
  }
  if (!is_input(kind) && kind != EventKind::wrap) return;
  const std::string fault = is_input(kind) ? input_fault(replayed) : wrap_fault(replayed);
  if (!fault.empty()) findings_.add(replayed, fault);
  if (kind == EventKind::remove) vanished_.insert(replayed.event.first);
}

void InputAudit::finish(double end_time) {
  miss_inputs_before(std::nextafter(end_time, kInfinity));
}

void InputAudit::miss_inputs_before(double time) {
  for (; next_input_ < scene_.inputs.size() && scene_.inputs[next_input_].time < time;
       ++next_input_) {
    const Input& input = scene_.inputs[next_input_];
    if (vanished_.contains(input.body)) continue;
    findings_.add(input.time, "the scene's input for " + party_text(input.body) + " is missing");
  }
}

std::string InputAudit::input_fault(const ReplayedEvent& replayed) {
  const Event& event = replayed.event;
  const Player player = scene_.player.value_or(Player{});
  miss_inputs_before(replayed.time);
  while (next_input_ < scene_.inputs.size() && vanished_.contains(scene_.inputs[next_input_].body))
    ++next_input_;
  if (next_input_ < scene_.inputs.size() &&
      scene_.inputs[next_input_] == input_of(event, replayed.time)) {
    ++next_input_;
  } else if (!scene_.player || event.first != player.body || !event.velocity_change() ||
             (event.kind() == EventKind::kick && *event.velocity_change() != player.kick)) {
    return "neither the scene nor its player has such an input";
  }
  if (event.kind() == EventKind::kick || event.velocity_change().value_or(Vec2{}) == Vec2{})
    return {};
  const Vec2 before = replayed.first_before.velocity;
  const Vec2 after = replayed.first_after.velocity;
  const double slack = kSpeedError * (max_norm(before) + max_norm(after));
  // What is in its way may leave a runner slower.
  const bool is_lawful =
      event.kind() == EventKind::jump
          ? max_norm(after - Vec2{before.x, player.jump_speed}) <= slack
          : std::abs(after.x) <= std::max(player.run_speed, length(before)) + slack;
  return is_lawful ? ""
                   : "it moves " + vector_text(after) + ", which the player's speeds do not give";
}

std::string InputAudit::wrap_fault(const ReplayedEvent& replayed) const {
  const Event& event = replayed.event;
  const World& world = scene_.world;
  if (world.boundary != Boundary::wrap) return "the world does not wrap";
  const Wall side = event.as<Wrap>()->side;
  const int axis = axis_of(side);
  const double gap =
      std::abs(replayed.first_before.position[axis] - wall_origin(world, side)[axis]);
  const double flown = max_norm(replayed.first_before.velocity) * event.offset;
  if (gap <= Keepout(scene_, event.first, side).leeway(flown) + kSpeedError * world.size[axis])
    return {};
  return "it is " + rough_text(gap) + " m from the " + std::string(wall_name(side)) + " side";
}

}  // namespace carom
