#pragma once

#include <imgui.h>

#include "viewer/paint/palette.hpp"

namespace carom {

struct Fonts {
  ImFont* text = nullptr;
  ImFont* numbers = nullptr;  ///< Of fixed width, so that digits do not dance.
  ImFont* title = nullptr;
};

/// Sets ImGui's sizes, magnified by `scale`, and loads the best fonts that are
/// installed. ImGui's own stands in for any that is not.
[[nodiscard]] Fonts apply_sizes(float scale);

/// Sets ImGui's colours, and what `colors` returns.
void apply_theme(Theme theme);
[[nodiscard]] const Palette& colors();

[[nodiscard]] inline ImVec4 tint(Color color, float opacity = 1) {
  return {static_cast<float>(color.red) / 255, static_cast<float>(color.green) / 255,
          static_cast<float>(color.blue) / 255, opacity};
}

[[nodiscard]] inline ImU32 ink(Color color, float opacity = 1) {
  return ImGui::ColorConvertFloat4ToU32(tint(color, opacity));
}

}  // namespace carom
