#pragma once

#include <chrono>
#include <string>

#include "viewer/window/ui.hpp"

namespace carom {

/// What the keyboard does while no field has it.
class Keys {
 public:
  void handle(const WindowEvent& event, Session& session, Ui& ui);

  /// Tells a game which way its player is running.
  void steer(Session& session) const;

 private:
  /// Returns whether the event was one for the game.
  bool handle_in_game(const WindowEvent& event, Session& session);

  /// Digits that follow each other closely are the index of a body.
  void handle_digits(const WindowEvent& event, Session& session);

  std::string digits_;
  std::chrono::steady_clock::time_point last_digit_;
  bool left_held_ = false;
  bool right_held_ = false;
  bool jump_held_ = false;
};

/// The list of keys, in the middle of `area`.
void draw_help(const Session& session, Ui& ui, const Area& area);

}  // namespace carom
