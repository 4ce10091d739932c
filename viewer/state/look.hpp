#pragma once

#include <cstdint>

namespace carom {

enum class Theme : std::uint8_t { dark, light };

/// What is drawn besides the bodies, and how.
struct Look {
  Theme theme = Theme::dark;
  bool color_by_speed = false;
  bool trails = false;
  bool arrows = false;
  bool events = true;  ///< The contact point and impulse of the current event.
  bool names = true;
  bool labels = false;     ///< The index of each body.
  float trail_length = 1;  ///< Relative to the length that suits the scene.
};

}  // namespace carom
