#pragma once

#include <vector>

#include "core/measure/measure.hpp"
#include "core/measure/playhead.hpp"

// The measurement of each quantity. Each takes a playhead that is not past the first of `times`,
// which rise, and gives the values that follow `from` and `until` in `value_names`.

namespace carom {

/// A pressure is averaged over this many blocks of time, whose scatter gives its error.
inline constexpr std::size_t kPressureBlocks = 64;

/// `times` are the edges of the blocks.
[[nodiscard]] Measured measure_pressure(Playhead& run, const std::vector<double>& times);

[[nodiscard]] Measured measure_temperature(Playhead& run, const std::vector<double>& times);
[[nodiscard]] Measured measure_msd(Playhead& run, const std::vector<double>& times);
[[nodiscard]] Measured measure_speeds(Playhead& run, const std::vector<double>& times,
                                      const MeasureRequest& request);
[[nodiscard]] Measured measure_rdf(Playhead& run, const std::vector<double>& times,
                                   const MeasureRequest& request);

}  // namespace carom
