#pragma once

#include <span>
#include <string>

#include "viewer/paint/canvas.hpp"
#include "viewer/paint/palette.hpp"

// The text in a picture. Its size grows with the picture's.

namespace carom {

/// A body as it has been drawn, in pixels.
struct Labelled {
  BodyId body{};
  Vec2 centre{};
  Vec2 half{};
  Color fill{};
  bool selected = false;
};

/// Writes each index inside its body if it fits. Otherwise it stands beside the body, unless it
/// would cover another label or the bodies are a crowd.
void paint_labels(Canvas& canvas, const Palette& palette, std::span<const Labelled> bodies);

/// In the top left corner.
void paint_clock(Canvas& canvas, const Palette& palette, const std::string& time);

/// The colours of speeds from 0 to `top`, in the bottom left corner.
void paint_speed_key(Canvas& canvas, const Palette& palette, double top);

}  // namespace carom
