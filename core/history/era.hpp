#pragma once

#include <cstdint>

namespace carom {

/// The part of a run that an earlier engine simulated, before a later one carried it on.
struct Era {
  std::uint32_t engine_version = 0;
  std::uint64_t epochs = 0;  ///< Of the run, up to the keyframe at which the next engine took over.
  double until = 0;          ///< The time of that keyframe.

  friend bool operator==(const Era&, const Era&) = default;
};

}  // namespace carom
