#include "viewer/window/ui.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "viewer/paint/palette.hpp"
#include "viewer/source/save.hpp"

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

void hint(const char* text) {
  if (ImGui::IsItemHovered() && !ImGui::IsItemActive()) ImGui::SetTooltip("%s", text);
}

bool toggle_button(const char* label, bool on, const char* tooltip) {
  ImGui::PushStyleColor(ImGuiCol_Button,
                        tint(mix(palette::kButton, palette::kAccent, on ? 0.4F : 0)));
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

void save_run(Session& session, const Ui& ui) {
  session.save(ui.save_path.empty() ? unused_trace_name(session.main().name()) : ui.save_path);
}

}  // namespace carom
