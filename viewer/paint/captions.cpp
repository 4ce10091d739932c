#include "viewer/paint/captions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "viewer/paint/lettering.hpp"
#include "viewer/state/camera.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostLabelsBeside = 300;

/// Of so many lines to the picture's mean side, but readable in a small one.
const Lettering& lettering_for(const Canvas& canvas, int lines) {
  return Lettering::of_height(std::max((canvas.width() + canvas.height()) / (2 * lines), 13));
}

/// Shades what lies behind a caption of this corner and size.
void plate(Canvas& canvas, const Palette& palette, Vec2 corner, Vec2 size) {
  const Vec2 padding = Vec2{2, 1} * std::round(size.y / 6);
  canvas.rectangle(corner - padding, corner + size + padding, palette.panel, 0.88F);
}

}  // namespace

void paint_labels(Canvas& canvas, const Palette& palette, std::span<const Labelled> bodies) {
  const Lettering& lettering = lettering_for(canvas, 56);
  std::vector<Rectangle> taken;
  for (const Labelled& body : bodies) {
    const bool may_stand_beside = body.selected || bodies.size() <= kMostLabelsBeside;
    if (!may_stand_beside && body.half.y < 4) continue;
    const std::string text = std::to_string(body.body);
    const Vec2 size = lettering.size(text);
    const Vec2 digits{size.x / 2, size.y / 3};  // Half of what they take up.
    if (length({digits.x / body.half.x, digits.y / body.half.y}) < 1) {
      canvas.rectangle(body.centre - digits, body.centre + digits, body.fill);  // Over a spoke.
      const Color ink = brightness(body.fill) > 125 ? Color{0, 0, 0} : Color{255, 255, 255};
      lettering.write(canvas, body.centre - size / 2, text, ink);
    } else if (may_stand_beside) {
      Vec2 corner = body.centre + Vec2{body.half.x + 3, -size.y / 2};
      if (corner.x + size.x > canvas.width()) corner.x = body.centre.x - body.half.x - 3 - size.x;
      const Rectangle place{corner, corner + size};
      const auto covers = [&](const Rectangle& other) { return place.overlaps(other); };
      if (!body.selected && std::ranges::any_of(taken, covers)) continue;
      canvas.rectangle(place.low, place.high, palette.floor, 0.6F);
      lettering.write(canvas, corner, text, palette.text);
      taken.push_back(place);
    }
  }
}

void paint_clock(Canvas& canvas, const Palette& palette, const std::string& time) {
  const Lettering& lettering = lettering_for(canvas, 32);
  const std::string text = "t = " + time + " s";
  const Vec2 size = lettering.size(text);
  const Vec2 corner{size.y, std::round(0.8 * size.y)};
  plate(canvas, palette, corner, size);
  lettering.write(canvas, corner, text, palette.text);
}

void paint_speed_key(Canvas& canvas, const Palette& palette, double top) {
  const Lettering& lettering = lettering_for(canvas, 48);
  const std::string text = fmt::format("0{:12}{:#.3g} m/s", "", top);
  const Vec2 size = lettering.size(text);
  const Vec2 corner{size.y, canvas.height() - 2 * size.y};
  plate(canvas, palette, corner, size);
  lettering.write(canvas, corner, text, palette.text);
  const double letter = lettering.size("0").x;
  const auto columns = static_cast<int>(10 * letter);
  for (int column = 0; column < columns; ++column) {
    const Vec2 low = corner + Vec2{2 * letter + column, std::round(size.y / 4)};
    canvas.rectangle(low, low + Vec2{1, std::round(size.y / 2)},
                     palette.speed_color((column + 0.5) / columns));
  }
}

}  // namespace carom
