#include "tools/event_text.hpp"

#include "core/audit/contact.hpp"
#include "core/history/wording.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {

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
  text += '\n';
}

}  // namespace carom
