#include "tools/event_text.hpp"

#include "core/audit/contact.hpp"
#include "core/history/wording.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {

std::string event_header(const Scene& scene) {
  std::string header = "number,time,kind,first,second,x,y,impulse_x,impulse_y";
  if (scene.world.rotation) {
    header += ",first_spin_before,first_spin_after,second_spin_before,second_spin_after";
  }
  return header + '\n';
}

void append_event_row(std::string& text, const Scene& scene, const ReplayedEvent& event) {
  const Event& stored = event.event;
  if (is_listed(stored.kind())) text += std::to_string(event.number);
  text += ',';
  append_number(text, event.time);
  text += ',';
  text += kind_name(stored.kind());
  text += ',';
  text += std::to_string(stored.first);
  text += ',';
  if (const std::optional<Partner> partner = stored.partner()) {
    text += partner->is_wall() ? std::string(wall_name(partner->wall()))
                               : std::to_string(partner->body());
  }
  const auto [point, impulse] = contact_of(scene, event);
  for (const double number : {point.x, point.y, impulse.x, impulse.y}) {
    text += ',';
    append_number(text, number);
  }
  for (std::size_t side = 0; side < 2 && scene.world.rotation; ++side) {
    for (const double spin : {event.spins_before[side], event.spins_after[side]}) {
      text += ',';
      if (side == 0 || stored.second()) append_number(text, spin);
    }
  }
  text += '\n';
}

}  // namespace carom
