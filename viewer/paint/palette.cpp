#include "viewer/paint/palette.hpp"

#include <algorithm>
#include <array>

namespace carom {
namespace {

constexpr float kLeastBrightness = 140;
constexpr Color kDaylight{226, 236, 255};

constexpr std::array<Color, 5> kSpeedColors{
    {{78, 112, 235}, {56, 190, 222}, {126, 222, 130}, {252, 206, 78}, {250, 92, 76}}};

}  // namespace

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

Color visible(Color color) {
  const float own = brightness(color);
  if (own >= kLeastBrightness) return color;
  return mix(color, kDaylight, (kLeastBrightness - own) / (brightness(kDaylight) - own));
}

Color contrasting(Color color) {
  return mix(color, brightness(color) > 110 ? palette::kFloor : kDaylight, 0.75F);
}

Color speed_color(double fraction) {
  if (!(fraction < 1)) return kSpeedColors.back();
  const double place = std::max(fraction, 0.0) * (kSpeedColors.size() - 1);
  const auto index = static_cast<std::size_t>(place);
  return mix(kSpeedColors[index], kSpeedColors[index + 1],
             static_cast<float>(place - static_cast<double>(index)));
}

}  // namespace carom
