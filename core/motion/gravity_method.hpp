#pragma once

#include <cstdint>

namespace carom {

/// The ways to follow mutual gravity. docs/architecture.md says where each pays.
enum class GravityMethod : std::uint8_t {
  joint_series,       ///< Taylor series with one step for all.
  individual_series,  ///< Taylor series with a step for each body.
  leapfrog,           ///< Lines or parabolas, with kicks between them.
};

}  // namespace carom
