#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "core/scene/scene.hpp"

namespace carom {

/// What Princeton's files leave unsaid: open space, with a softening and a tolerance that suit
/// `count` point masses drawn within `radius`. `barnes_hut` files have colours, not pictures.
[[nodiscard]] World point_mass_world(std::size_t count, double radius, bool barnes_hut);

/// Tells the user what `point_mass_world` assumed.
[[nodiscard]] std::string describe_point_mass_world(const World& world, bool barnes_hut);

/// A colour for a picture's name without its extension, such as `earth`.
[[nodiscard]] Color color_of_picture(std::string_view name);

}  // namespace carom
