#include "viewer/window/ui.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "viewer/paint/lettering.hpp"
#include "viewer/source/save.hpp"
#include "viewer/state/text.hpp"

namespace carom {

void Ui::record(std::string_view key, std::string_view value) {
  std::string line = fmt::format("{} {}", key, value);
  std::ranges::replace(line, '\n', ' ');
  report += line + '\n';
}

void Ui::record(std::string_view key, const Area& area) {
  record(key, fmt::format("{} {} {} {}", area.corner.x, area.corner.y, area.size.x, area.size.y));
}

void begin_area(const char* name, const Area& area, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(area.corner);
  ImGui::SetNextWindowSize(area.size);
  // The window is filled with the panels' colour already, which costs far less than a background.
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoNav);
}

Area last_item_area() { return {ImGui::GetItemRectMin(), ImGui::GetItemRectSize()}; }

float right_edge() { return ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x; }

void hint(const char* text) {
  if (ImGui::IsItemHovered() && !ImGui::IsItemActive()) ImGui::SetTooltip("%s", text);
}

bool toggle_button(const char* label, bool on, const char* tooltip) {
  ImGui::PushStyleColor(ImGuiCol_Button,
                        tint(mix(colors().button, colors().accent, on ? 0.4F : 0)));
  const bool pressed = ImGui::Button(label);
  ImGui::PopStyleColor();
  hint(tooltip);
  return pressed;
}

void label(std::string_view text, Color color) {
  ImGui::PushStyleColor(ImGuiCol_Text, tint(color));
  ImGui::TextUnformatted(text.data(), text.data() + text.size());
  ImGui::PopStyleColor();
}

std::optional<std::string> field(const char* id, const std::string& value, float width,
                                 ImFont* font) {
  // While the field is active, ImGui edits a copy of its own.
  std::array<char, 64> text{};
  value.copy(text.data(), text.size() - 1);
  push_font(font);
  ImGui::SetNextItemWidth(width);
  const bool entered =
      ImGui::InputText(id, text.data(), text.size(),
                       ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopFont();
  return entered ? std::optional<std::string>(text.data()) : std::nullopt;
}

void select_typed(Session& session, const std::string& index) {
  const double number = typed_number(index).value_or(-1);
  const auto count = static_cast<double>(session.main().scene().bodies.size());
  const bool exists = number >= 0 && number < count && number == std::floor(number);
  session.select(exists ? std::optional(BodyId(static_cast<std::uint32_t>(number))) : std::nullopt);
  session.tell(exists || index.empty() ? "" : "There is no body " + index);
}

void toggle_labels(Session& session) {
  session.look().labels = !session.look().labels;
  if (const std::optional<std::string> problem = lettering_problem()) session.tell(*problem);
}

void toggle_theme(Session& session) {
  Theme& theme = session.look().theme;
  theme = theme == Theme::dark ? Theme::light : Theme::dark;
}

void save_run(Session& session, const Ui& ui) {
  session.save(ui.save_path.empty() ? unused_trace_name(session.main().name()) : ui.save_path);
}

}  // namespace carom
