#pragma once

#include <span>
#include <vector>

#include "core/audit/promise.hpp"
#include "core/history/chunk_range.hpp"
#include "core/history/era.hpp"

namespace carom {

/// What one engine simulated of a run. It is judged as a run of its own, by that engine's promise.
struct RunPart {
  /// The scene of a later part has the bodies as they were handed over, and the inputs from there.
  ChunkRange chunks;
  Promise promise;
};

/// The parts of a run that has these earlier `eras`, and then went on under `engine_version`. There
/// is at least one. `run` must outlive them. Throws DamageError.
[[nodiscard]] std::vector<RunPart> parts_of(const ChunkSource& run, std::span<const Era> eras,
                                            std::uint32_t engine_version);

}  // namespace carom
