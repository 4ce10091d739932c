#pragma once

#include <string>
#include <string_view>

#include "core/scene/scene.hpp"

namespace carom {

/// The softening that Princeton's Barnes-Hut assignment prescribes, in metres. Its files have
/// colours where those of the N-body assignment have pictures.
inline constexpr double kBarnesHutSoftening = 3e4;

/// Tells the user what was assumed for one of Princeton's files, which name no laws.
[[nodiscard]] std::string describe_point_mass_world(const World& world, bool barnes_hut);

/// A colour for a picture's name without its extension, such as `earth`.
[[nodiscard]] Color color_of_picture(std::string_view name);

}  // namespace carom
