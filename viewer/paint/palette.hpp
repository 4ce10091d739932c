#pragma once

#include <array>

#include "core/scene/scene.hpp"
#include "viewer/state/look.hpp"

namespace carom {

/// The colours of a theme.
struct Palette {
  Color backdrop;  ///< Outside the world.
  Color floor;     ///< Inside it.
  Color wall;
  Color panel;
  Color well;  ///< Behind fields and plots.
  Color button;
  Color text;
  Color faint;
  Color accent;
  Color other;  ///< The second trace, and warnings.
  Color event;  ///< Contact points and impulses.
  Color go;     ///< An open kick window, and queries.
  std::array<Color, 5> speeds;

  /// The colour itself if it stands out from the floor, else one of the same hue that does.
  [[nodiscard]] Color visible(Color color) const;

  /// From blue at a `fraction` of 0 through green and yellow to red at 1 and above.
  [[nodiscard]] Color speed_color(double fraction) const;
};

[[nodiscard]] const Palette& palette_of(Theme theme);

/// From `a` at a `share` of 0 to `b` at 1.
[[nodiscard]] Color mix(Color a, Color b, float share);

/// How bright a colour looks, from 0 to 255.
[[nodiscard]] float brightness(Color color);

/// A darker shade of a light colour or a lighter one of a dark colour, for marks on it.
[[nodiscard]] Color contrasting(Color color);

}  // namespace carom
