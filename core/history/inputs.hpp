#pragma once

#include <span>
#include <vector>

#include "core/history/chunk.hpp"

namespace carom {

/// The kind of the event that records an input.
[[nodiscard]] EventKind kind_of(InputKind kind);

/// The input that an event records, which must be one.
[[nodiscard]] Input input_of(const Event& event, double time);

/// The inputs that the events of a stretch record, as a scene would script them.
[[nodiscard]] std::vector<Input> inputs_in(const Stretch& stretch);

/// The inputs of a `script`, with those of the `recorded` ones that were given live. All are in
/// order of time.
[[nodiscard]] std::vector<Input> with_live_inputs(std::span<const Input> script,
                                                  std::span<const Input> recorded);

}  // namespace carom
