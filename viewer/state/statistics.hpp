#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/history/chunk.hpp"
#include "core/scene/scene.hpp"

namespace carom {

/// How many of the bodies that are not fixed have a speed in each of `bins` equal parts of
/// [0, top]. Faster ones count in the last.
[[nodiscard]] std::vector<float> speed_histogram(const Scene& scene,
                                                 std::span<const BodyState> states, double top,
                                                 std::size_t bins);

/// How many listed events lie in each of `bins` equal parts of [0, end]. The counts come from the
/// index, spread evenly over each chunk's time. Only a trace of few events is read for exact times,
/// so the cost does not depend on how many there are.
[[nodiscard]] std::vector<float> event_density(const ChunkSource& source, double end,
                                               std::size_t bins);

}  // namespace carom
