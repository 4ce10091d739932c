#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "viewer/state/session.hpp"

namespace carom {

struct WindowOptions {
  std::optional<Vec2> size{};
  bool full_screen = false;
  std::string save_path{};    ///< Where the run is saved; empty for a new name.
  std::string report_path{};  ///< A file that is kept up to date with what is shown; may be empty.
};

/// The viewer's window on a session. Requires a display; see `display_problem`.
class Window {
 public:
  /// `session` must outlive this. Throws IoError.
  Window(Session& session, const WindowOptions& options);
  ~Window();

  /// Shows frames until the user closes the window or `keep_going` returns false. While nothing
  /// changes it draws few.
  void run(const std::function<bool()>& keep_going);

  /// Takes input, moves the session on by `seconds`, and draws and presents a whole frame.
  void frame(double seconds);

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace carom
