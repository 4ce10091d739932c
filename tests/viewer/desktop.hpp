#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tests/viewer/support.hpp"

namespace carom {

/// An X server. With `resets`, it starts afresh whenever its last client leaves, as a plain one
/// does.
class Screen {
 public:
  explicit Screen(const std::string& size, bool resets = false);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string setting() const { return "DISPLAY=" + name_; }

  void xdotool(const std::vector<std::string>& words) const;

 private:
  Process server_;
  std::string name_;
};

/// The real viewer on an X server of its own, worked by xdotool. It is never waited for by the
/// clock, only by what it reports to be showing.
class Desktop {
 public:
  using Report = std::map<std::string, std::string>;

  /// Starts `carom` with `words`, which open a window, and waits for its first frame. Unless a
  /// `screen` size is given, the window is as large as the screen.
  explicit Desktop(std::vector<std::string> words, const std::string& input = "",
                   const std::string& screen = "");

  void xdotool(const std::vector<std::string>& words) const;
  void point_at(Vec2 pixel) const;
  void click(Vec2 pixel) const;

  /// Types `text`, and presses Enter.
  void enter(const std::string& text) const;

  /// Throws, with the last report, if the viewer ends or never gets there.
  Report await(const std::function<bool(Report&)>& condition);
  Report await(const std::string& key, const std::string& value);

  /// A point in a reported area, by fractions of its width and height.
  [[nodiscard]] Vec2 place_in(const std::string& area, Vec2 fractions) const;

  /// Where the reported camera shows a point of the world.
  [[nodiscard]] Vec2 pixel_of(Vec2 point) const;

  /// What the X server has on its screen.
  [[nodiscard]] Color color_at(Vec2 pixel) const;

  [[nodiscard]] Process& viewer() { return *viewer_; }

 private:
  [[nodiscard]] Report report() const;

  Folder folder_;
  Screen screen_;
  std::optional<Process> viewer_;
};

[[nodiscard]] std::vector<double> numbers_in(const std::string& text);

}  // namespace carom
