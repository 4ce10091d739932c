#include "viewer/paint/palette.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr Color kDaylight{226, 236, 255};
constexpr Color kNight{20, 25, 35};

constexpr Palette kDark{
    .backdrop{12, 15, 21},
    .floor = kNight,
    .wall{84, 97, 120},
    .panel{27, 32, 43},
    .well{17, 21, 29},
    .button{43, 51, 67},
    .text{222, 228, 238},
    .faint{139, 150, 170},
    .accent{96, 178, 255},
    .other{255, 196, 87},
    .event{255, 112, 132},
    .go{110, 226, 150},
    .speeds{{{78, 112, 235}, {56, 190, 222}, {126, 222, 130}, {252, 206, 78}, {250, 92, 76}}}};

constexpr Palette kLight{
    .backdrop{226, 230, 236},
    .floor{255, 255, 255},
    .wall{92, 102, 120},
    .panel{241, 243, 247},
    .well{255, 255, 255},
    .button{212, 218, 228},
    .text{26, 31, 42},
    .faint{88, 98, 117},
    .accent{14, 102, 204},
    .other{172, 92, 0},
    .event{204, 30, 68},
    .go{14, 132, 66},
    .speeds{{{44, 72, 200}, {16, 156, 198}, {64, 176, 84}, {238, 176, 24}, {220, 48, 40}}}};

}  // namespace

const Palette& palette_of(Theme theme) { return theme == Theme::dark ? kDark : kLight; }

Color mix(Color a, Color b, float share) {
  const int part = static_cast<int>(share * 256);
  const auto channel = [part](int from, int to) {
    return static_cast<std::uint8_t>((from * (256 - part) + to * part) >> 8);
  };
  return {channel(a.red, b.red), channel(a.green, b.green), channel(a.blue, b.blue)};
}

float brightness(Color color) {
  return static_cast<float>(77 * color.red + 150 * color.green + 29 * color.blue) / 256;
}

Color Palette::visible(Color color) const {
  const bool is_dark = floor == kNight;
  const float limit = is_dark ? 140 : 130;
  const float own = brightness(color);
  if (is_dark ? own >= limit : own <= limit) return color;
  const Color opposite = is_dark ? kDaylight : kNight;
  return mix(color, opposite, (limit - own) / (brightness(opposite) - own));
}

Color contrasting(Color color) {
  return mix(color, brightness(color) > 110 ? kNight : kDaylight, 0.75F);
}

Color Palette::speed_color(double fraction) const {
  if (!(fraction < 1)) return speeds.back();
  const double place = std::max(fraction, 0.0) * static_cast<double>(speeds.size() - 1);
  const auto index = static_cast<std::size_t>(place);
  return mix(speeds[index], speeds[index + 1],
             static_cast<float>(place - static_cast<double>(index)));
}

}  // namespace carom
