#pragma once

#include <cstddef>

#include "core/scene/scene.hpp"

// The laws for point masses whose scene names none.

namespace carom {

/// Open space and Newton's law, for point masses that are drawn within `radius`.
[[nodiscard]] World point_mass_world(double radius, double gravity_constant);

/// The same for a galaxy of `count`, which is there to be watched: the more there are, the looser
/// the tolerance. `softening` is what their source would use, and is kept unless it is too wide.
[[nodiscard]] World galaxy_world(std::size_t count, double radius, double gravity_constant,
                                 double softening);

}  // namespace carom
