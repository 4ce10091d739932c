#include "viewer/window/show_menu.hpp"

#include "viewer/state/text.hpp"

namespace carom {
namespace {

constexpr float kKeyColumn = 14;  // In heights of the font.

/// A check box with the key that does the same. Returns whether it was clicked.
bool item(const char* name, const char* key, bool on) {
  const bool clicked = ImGui::Checkbox(name, &on);
  ImGui::SameLine(kKeyColumn * ImGui::GetFontSize());
  label(key, colors().faint);
  return clicked;
}

void setting(const char* name, const char* key, bool& on) {
  if (item(name, key, on)) on = !on;
}

void trail_length(Session& session) {
  Look& look = session.look();
  ImGui::SetNextItemWidth((kKeyColumn + 1) * ImGui::GetFontSize());
  ImGui::BeginDisabled(!look.trails);
  const std::string length = duration_text(session.scales().trail * look.trail_length);
  ImGui::SliderFloat(
      "##length", &look.trail_length, 0.1F, 10, length.c_str(),
      ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  ImGui::EndDisabled();
}

void items(Session& session, Ui& ui) {
  Look& look = session.look();
  setting("Trails", "W", look.trails);
  trail_length(session);
  setting("Velocity arrows", "V", look.arrows);
  setting("Colour by speed", "C", look.color_by_speed);
  if (item("Index labels", "O", look.labels)) toggle_labels(session);
  if (!session.main().scene().names.empty()) setting("Names", "", look.names);
  setting("Events", "", look.events);
  ImGui::Separator();
  if (item("Keep the bodies in view", "A", session.keeps_in_view())) {
    session.keep_in_view(!session.keeps_in_view());
  }
  if (item("Light theme", "M", look.theme == Theme::light)) toggle_theme(session);
  setting("Full screen", "F11", ui.full_screen);
}

}  // namespace

void draw_show_menu(Session& session, Ui& ui) {
  if (toggle_button("Show", ImGui::IsPopupOpen("show"), "What is drawn, and how")) {
    ImGui::OpenPopup("show");
  }
  const Area button = last_item_area();
  ui.record("show_button", button);
  ImGui::SetNextWindowPos({button.corner.x + button.size.x, button.corner.y - 4}, ImGuiCond_Always,
                          {1, 1});
  if (!ImGui::BeginPopup("show")) return;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {4, 2});
  items(session, ui);
  ImGui::PopStyleVar();
  ui.record("show_menu", Area{ImGui::GetWindowPos(), ImGui::GetWindowSize()});
  if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace carom
