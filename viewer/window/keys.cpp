#include "viewer/window/keys.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

using Kind = WindowEvent::Kind;

constexpr double kZoomStep = 1.5;

/// Letters and signs are taken as they are typed, so they work on every layout of keyboard.
struct Trigger {
  std::string_view characters{};
  Key key = Key::Unknown;
};

/// One line of the help. Where it names two keys, the first has a `direction` of -1.
struct Binding {
  const char* keys;
  const char* meaning;
  Trigger first{};
  Trigger second{};
  void (*act)(Session& session, Ui& ui, int direction) = nullptr;
  const char* keys_in_game = nullptr;  ///< Where the game takes some of them.
};

void toggle_playback(Playback& playback, bool reverse) {
  if (playback.playing() && (!reverse || playback.reverse())) {
    playback.pause();
  } else {
    playback.play(reverse);
  }
}

void flip(bool& setting) { setting = !setting; }

// clang-format off
const std::array kBindings = std::to_array<Binding>({
    {"Space", "Play or pause", {" p"}, {},
     [](Session& session, Ui&, int) { toggle_playback(session.playback(), false); }, "P"},
    {"R", "Play backwards", {"r"}, {},
     [](Session& session, Ui&, int) { toggle_playback(session.playback(), true); }},
    {"Left  Right", "Step by frame", {",", Key::Left}, {".", Key::Right},
     [](Session& session, Ui&, int direction) { session.playback().step(direction); }, ",  ."},
    {"[  ]", "Step by event", {"["}, {"]"},
     [](Session& session, Ui&, int direction) { session.step_event(direction < 0); }},
    {"B  N", "Step by event of the body", {"b"}, {"n"},
     [](Session& session, Ui&, int direction) { session.step_event(direction < 0, true); }},
    {"J  K", "Step by query", {"j"}, {"k"},
     [](Session& session, Ui&, int direction) { session.step_query(direction < 0); }},
    {"Down  Up", "Slower, faster", {"-", Key::Down}, {"+=", Key::Up},
     [](Session& session, Ui&, int direction) { session.playback().shift_speed(direction); },
     "-  +"},
    {"Home  End", "Go to the start, the end", {"", Key::Home}, {"", Key::End},
     [](Session& session, Ui&, int direction) {
       session.playback().seek(direction < 0 ? 0 : session.playback().span().end);
     }},
    {"T", "Type a time", {"t"}, {},
     [](Session&, Ui& ui, int) { ui.focus_time = true; }},
    {"L", "Loop", {"l"}, {},
     [](Session& session, Ui&, int) { session.playback().set_loop(!session.playback().loop()); }},
    {"D", "Go to where two traces part", {"d"}, {},
     [](Session& session, Ui&, int) { session.go_to_parting(); }},
    {"S", "Save the simulated run", {"s"}, {},
     [](Session& session, Ui& ui, int) { save_run(session, ui); }},
    {"Click", "Select a body"},
    {"0 ... 9", "Select a body by its index"},
    {"Drag", "Pan"},
    {"Wheel  X  Z", "Zoom out, in", {"x", Key::PageDown}, {"z", Key::PageUp},
     [](Session& session, Ui&, int direction) {
       Camera& camera = session.camera();
       camera.zoom(direction < 0 ? 1 / kZoomStep : kZoomStep, camera.viewport() / 2);
     }},
    {"F", "Show the whole world", {"f"}, {},
     [](Session& session, Ui&, int) { session.fit_all(); }},
    {"A", "Keep the bodies in view", {"a"}, {},
     [](Session& session, Ui&, int) { session.keep_in_view(true); }},
    {"G", "Follow the body", {"g"}, {},
     [](Session& session, Ui&, int) {
       if (!session.selected()) session.tell("Click a body first");
       session.follow(!session.following());
     }},
    {"W", "Trails", {"w"}, {},
     [](Session& session, Ui&, int) { flip(session.look().trails); }},
    {"V", "Velocity arrows", {"v"}, {},
     [](Session& session, Ui&, int) { flip(session.look().arrows); }},
    {"C", "Colour by speed", {"c"}, {},
     [](Session& session, Ui&, int) { flip(session.look().color_by_speed); }},
    {"O", "Index labels", {"o"}, {},
     [](Session& session, Ui&, int) { toggle_labels(session); }},
    {"M", "Light or dark", {"m"}, {},
     [](Session& session, Ui&, int) { toggle_theme(session); }},
    {"F11", "Full screen", {"", Key::F11}, {},
     [](Session&, Ui& ui, int) { flip(ui.full_screen); }},
    {"I", "The side panel", {"i"}, {},
     [](Session&, Ui& ui, int) { ui.panel_wanted = !ui.panel_shown; }},
    {"?  Esc", "This list; close, deselect", {"", Key::Escape}, {"?", Key::F1},
     [](Session& session, Ui& ui, int direction) {
       if (direction < 0 && !ui.help_shown) {
         if (!session.selected()) ui.full_screen = false;
         session.select(std::nullopt);
       }
       ui.help_shown = direction > 0 && !ui.help_shown;
     }},
    {"Q", "Quit", {"q"}, {},
     [](Session&, Ui& ui, int) { ui.quit = true; }},
});
// clang-format on

bool matches(const Trigger& trigger, const WindowEvent& event) {
  if (event.kind == Kind::key && event.down) {
    return trigger.key != Key::Unknown && trigger.key == event.key;
  }
  if (event.kind != Kind::text || event.character > '~') return false;
  auto typed = static_cast<char>(event.character);
  if (typed >= 'A' && typed <= 'Z') typed += 'a' - 'A';
  return trigger.characters.find(typed) != std::string_view::npos;
}

using HelpLine = std::pair<const char*, const char*>;

std::vector<HelpLine> help_lines(const Game* game) {
  std::vector<HelpLine> lines;
  const bool kicks = game != nullptr && game->player().kick != Vec2{};
  if (kicks) lines.emplace_back("Click", "Kick");
  if (game != nullptr && game->player().run_speed != 0) lines.emplace_back("Left  Right", "Run");
  if (game != nullptr && game->player().jump_speed != 0) lines.emplace_back("Space  Up", "Jump");
  for (const Binding& binding : kBindings) {
    const char* keys =
        game != nullptr && binding.keys_in_game != nullptr ? binding.keys_in_game : binding.keys;
    lines.emplace_back(kicks && keys == std::string_view("Click") ? "Right click" : keys,
                       binding.meaning);
  }
  return lines;
}

}  // namespace

void Keys::handle(const WindowEvent& event, Session& session, Ui& ui) {
  if (session.game() != nullptr && handle_in_game(event, session)) return;
  if (ImGui::GetIO().WantTextInput) return;
  handle_digits(event, session);
  for (const Binding& binding : kBindings) {
    if (matches(binding.first, event)) binding.act(session, ui, -1);
    if (matches(binding.second, event)) binding.act(session, ui, 1);
  }
}

void Keys::handle_digits(const WindowEvent& event, Session& session) {
  constexpr std::chrono::seconds kLongestPause{2};
  if (event.kind == Kind::button && event.down) digits_.clear();
  if (event.kind != Kind::text) return;
  const bool is_digit = event.character >= '0' && event.character <= '9';
  const auto now = std::chrono::steady_clock::now();
  if (!is_digit || now - std::exchange(last_digit_, now) > kLongestPause) digits_.clear();
  if (!is_digit) return;
  digits_ += static_cast<char>(event.character);
  select_typed(session, digits_);
}

bool Keys::handle_in_game(const WindowEvent& event, Session& session) {
  if (event.kind == Kind::lost_focus) left_held_ = right_held_ = jump_held_ = false;
  if (event.kind == Kind::text) return event.character == ' ';
  if (event.kind != Kind::key) return false;
  const bool down = event.down && !ImGui::GetIO().WantTextInput;
  switch (event.key) {
    case Key::Left:
      left_held_ = down;
      return true;
    case Key::Right:
      right_held_ = down;
      return true;
    case Key::Space:
    case Key::Up:
      if (Game* game = session.live_game(); game != nullptr && down && !jump_held_) game->jump();
      jump_held_ = down;
      return true;
    default:
      return event.key == Key::Down;
  }
}

void Keys::steer(Session& session) const {
  if (Game* game = session.live_game()) game->run(int{right_held_} - int{left_held_});
}

void draw_help(const Session& session, Ui& ui, const Area& area) {
  const float em = ImGui::GetFontSize();
  const std::vector<HelpLine> lines = help_lines(session.game());
  const int halves = area.size.x > 46 * em ? 2 : 1;
  const std::size_t rows = (lines.size() + halves - 1) / halves;

  ImGui::SetNextWindowPos({area.corner.x + area.size.x / 2, area.corner.y + area.size.y / 2},
                          ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({0, 0}, {area.size.x - em, area.size.y - em});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em / 2);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {1.2F * em, em});
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {0.6F * em, 0.25F * em});
  ImGui::Begin("help", nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav);
  push_font(ui.fonts.title);
  label("Keys", colors().text);
  ImGui::PopFont();
  if (ImGui::BeginTable("keys", 2 * halves, ImGuiTableFlags_SizingFixedFit)) {
    for (std::size_t row = 0; row < rows; ++row) {
      ImGui::TableNextRow();
      for (std::size_t line = row; line < lines.size(); line += rows) {
        ImGui::TableNextColumn();
        label(lines[line].first, colors().accent);
        ImGui::TableNextColumn();
        label(lines[line].second, colors().text);
      }
    }
    ImGui::EndTable();
  }
  ui.record("help_overflow", number_text(ImGui::GetScrollMaxY()));
  ImGui::End();
  ImGui::PopStyleVar(4);
  ui.record("help", "shown");
}

}  // namespace carom
