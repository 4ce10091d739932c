#pragma once

#include <deque>
#include <set>
#include <vector>

#include "viewer/window/compat.hpp"

namespace carom {

/// Connects Dear ImGui to an SFML window, and owns its context.
///
/// ImGui sees buttons and keys as one state a frame, so it would miss a click that begins and ends
/// between two frames. Events therefore wait in a queue, and each frame takes one change of state.
class ImguiBackend {
 public:
  explicit ImguiBackend(sf::RenderWindow& window);
  ImguiBackend(const ImguiBackend&) = delete;
  ImguiBackend& operator=(const ImguiBackend&) = delete;
  ~ImguiBackend();

  /// Queues what the window has received. Returns whether any event is waiting.
  bool poll();

  /// Starts a frame `seconds` after the last one, and returns the events that it has taken.
  [[nodiscard]] std::vector<WindowEvent> begin_frame(double seconds);

  /// Keeps further events waiting for some frames, while the keyboard's focus moves.
  void hold_events(int frames) { held_frames_ = frames; }

  /// Draws what ImGui has been given, over what the window holds.
  void end_frame();

 private:
  /// Gives ImGui one event. Returns whether it needs a frame to itself.
  bool feed(const WindowEvent& event);
  bool feed_key(const WindowEvent& event);

  sf::RenderWindow& window_;
  sf::Texture font_texture_;
  std::deque<WindowEvent> queue_;
  std::set<ImGuiKey> keys_down_;
  int held_frames_ = 0;
};

}  // namespace carom
