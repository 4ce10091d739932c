#pragma once

#include <cstdint>
#include <span>

#include "core/engine/part.hpp"

// The own events of the parts of a window, in the order of the run that they add up to.

namespace carom {

/// The offset of the event of this number, counted from 1. There are so many.
[[nodiscard]] double offset_of_event(std::span<const Part> parts, std::uint64_t number);

/// Records them all in `state`. They are between the offsets `from` and `until`.
void merge_events(std::span<const Part> parts, double from, double until, RunState& state);

}  // namespace carom
