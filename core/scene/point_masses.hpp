#pragma once

#include <cstddef>
#include <optional>

#include "core/scene/scene.hpp"

// The laws for point masses whose scene names none.

namespace carom {

/// A tolerance at which this many point masses can be watched as they are simulated. None, which
/// is rounding level, for few.
[[nodiscard]] std::optional<double> point_mass_tolerance(std::size_t count);

/// Open space, with a softening and a tolerance that suit `count` point masses drawn within
/// `radius`. `customary_softening` is what their source would use, or 0; it is kept if it is
/// neither too wide for them nor too narrow for a crowd.
[[nodiscard]] World point_mass_world(std::size_t count, double radius, double gravity_constant,
                                     double customary_softening);

}  // namespace carom
