#pragma once

#include <span>

#include "core/state/bodies.hpp"

namespace carom {

/// Throws the WedgedError of two bodies that attract each other so closely that no step is short
/// enough. `gradients` are those of the field, by the bodies' indices.
[[noreturn]] void throw_singularity(const Bodies& bodies, std::span<const double> gradients);

/// Calls that unless a step of this length advances the clock.
inline void require_progress(const Bodies& bodies, double step, std::span<const double> gradients) {
  if (!(step > bodies.frame().start.high * kEpsilon / 1024)) throw_singularity(bodies, gradients);
}

}  // namespace carom
