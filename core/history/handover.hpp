#pragma once

#include <span>
#include <vector>

#include "core/history/chunk.hpp"

namespace carom {

/// Where an engine takes over a run that another began: at the first time after its last record.
struct Handover {
  Keyframe keyframe{};  ///< With no state of an engine.
  double elapsed = 0;   ///< The length of the epoch before it.
};

/// After the last chunk of `history`, which is a stretch and ends at a finite time. Throws
/// DamageError.
[[nodiscard]] Handover handover_after(const ChunkSource& history);

/// The engine that takes over knows nothing of the past, so each `run` that is held then is given
/// once more. These are such inputs at `time`, by body, unless `inputs` has one there already.
[[nodiscard]] std::vector<Input> held_runs(std::span<const Input> inputs, double time);

}  // namespace carom
