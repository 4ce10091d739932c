#pragma once

#include "core/history/chunk.hpp"

namespace carom {

/// What stands before the first keyframe.
inline constexpr ChunkInfo kBeforeRun{ChunkKind::stretch, {.covers = -kInfinity}};

/// Whether a run can come from `before` to `after`: neither its time nor a count falls.
[[nodiscard]] bool can_follow(const Progress& after, const Progress& before);

/// Checks all that replay relies on, so that no chunk that passes can crash it: sizes, indices,
/// order, finite numbers, and agreement with the chunk `before`, which may be lost. It checks no
/// physics. `scene` must be valid. Throws DamageError.
void check_chunk(const Scene& scene, const Keyframe& keyframe, const ChunkInfo& before);

/// It is quicker if told that `all_move`: every body is dynamic.
void check_chunk(const Scene& scene, const Stretch& stretch, const ChunkInfo& before,
                 bool all_move = false);

/// Likewise for the inputs of a stretch, where they are read without its events.
void check_inputs(const Scene& scene, std::span<const Input> inputs);

}  // namespace carom
