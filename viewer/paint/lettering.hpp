#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/paint/canvas.hpp"

namespace carom {

enum class Face : std::uint8_t { text, numbers, title };

/// The file of the best font for `face` that is installed.
[[nodiscard]] std::optional<std::string> font_file(Face face);

/// Why `Lettering` draws nothing, if it does.
[[nodiscard]] std::optional<std::string> lettering_problem();

/// Writes printable ASCII on a canvas, in letters of one width.
class Lettering {
 public:
  /// The one whose lines are `height` pixels high. For the painting thread only.
  [[nodiscard]] static const Lettering& of_height(int height);

  explicit Lettering(int height);

  [[nodiscard]] Vec2 size(std::string_view text) const;

  /// `corner` is the top left one, and near the canvas.
  void write(Canvas& canvas, Vec2 corner, std::string_view text, Color color) const;

 private:
  struct Glyph {
    int left = 0;
    int top = 0;
    int columns = 0;
    std::vector<std::uint8_t> opacities;
  };

  int height_;
  int advance_ = 0;
  std::array<Glyph, '~' + 1> glyphs_;
};

}  // namespace carom
