#pragma once

#include <imgui.h>

#include <optional>
#include <string>
#include <string_view>

#include "viewer/state/session.hpp"
#include "viewer/window/compat.hpp"
#include "viewer/window/theme.hpp"

namespace carom {

/// A part of the window, in pixels.
struct Area {
  ImVec2 corner;
  ImVec2 size;
};

/// What the parts of the window share.
struct Ui {
  Fonts fonts{};
  std::string save_path{};             ///< Empty: a new name in the working folder.
  std::optional<bool> panel_wanted{};  ///< Unset, the side panel shows where there is room.
  bool panel_shown = false;
  bool help_shown = false;
  bool full_screen = false;
  bool focus_time = false;  ///< The time field is to take the keyboard.
  bool quit = false;
  double frame_rate = 0;

  /// What this frame shows, as lines of a key and a value. See `--report` in docs/viewer.md.
  std::string report{};

  void record(std::string_view key, std::string_view value);
  void record(std::string_view key, const Area& area);
};

/// Opens a bare ImGui window that fills `area`. Close it with `ImGui::End`.
void begin_area(const char* name, const Area& area, ImGuiWindowFlags flags = 0);

[[nodiscard]] Area last_item_area();

/// Where the room for items ends, from the left of the present ImGui window.
[[nodiscard]] float right_edge();

/// Gives the last item a tooltip.
void hint(const char* text);

/// A button that is lit while `on`. Returns whether it was pressed.
bool toggle_button(const char* label, bool on, const char* tooltip);

/// A line of text that is taken as it is, never as a format.
void label(std::string_view text, Color color);

/// A field that shows `value` until the user types into it. Returns what was typed, on Enter.
[[nodiscard]] std::optional<std::string> field(const char* id, const std::string& value,
                                               float width, ImFont* font);

/// Selects the body whose index the user has typed. If there is none, it deselects and says so.
void select_typed(Session& session, const std::string& index);

/// Turns the labels on or off, and tells if they cannot be drawn.
void toggle_labels(Session& session);
void toggle_theme(Session& session);

/// Starts to save the session's run where the user asked, or under a new name.
void save_run(Session& session, const Ui& ui);

}  // namespace carom
