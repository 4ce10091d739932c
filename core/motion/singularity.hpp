#pragma once

#include <span>

#include "core/state/bodies.hpp"

namespace carom {

/// Throws the WedgedError of two bodies that attract each other so closely that no step is short
/// enough. `gradients` are those of the field, by the bodies' indices.
[[noreturn]] void throw_singularity(const Bodies& bodies, std::span<const double> gradients);

}  // namespace carom
