#include "core/history/wording.hpp"

#include <array>
#include <charconv>

#include "core/numbers/number_text.hpp"

namespace carom {

std::string_view kind_name(EventKind kind) {
  static constexpr std::array<std::string_view, kEventKinds + 1> kNames{
      "bounce",   "reflect", "impact", "hop",    "kick",  "run",   "jump", "wrap",
      "fly",      "slide",   "rest",   "sleep",  "drive", "renew", "step", "impact",
      "velocity", "add",     "remove", "vanish", "enter", "leave"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::string_view wall_name(Wall wall) {
  static constexpr std::array<std::string_view, 4> kNames{"left", "right", "bottom", "top"};
  return kNames.at(static_cast<std::size_t>(wall));
}

std::string party_text(Partner party) {
  return party.is_wall() ? "the " + std::string(wall_name(party.wall())) + " wall"
                         : "body " + std::to_string(party.body());
}

std::string event_text(const Event& event) {
  const std::string text = std::string(kind_name(event.kind())) + " of " + party_text(event.first);
  return event.partner() ? text + " and " + party_text(*event.partner()) : text;
}

std::string vector_text(Vec2 vector) {
  return "(" + number_text(vector.x) + ", " + number_text(vector.y) + ")";
}

std::string rough_text(double number) {
  std::array<char, 16> digits{};
  char* const end = digits.data() + digits.size();
  return {digits.data(),
          std::to_chars(digits.data(), end, number + 0.0, std::chars_format::general, 3).ptr};
}

}  // namespace carom
