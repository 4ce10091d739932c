#pragma once

#include <algorithm>
#include <cstdint>

#include "core/history/chunk.hpp"

namespace carom {

/// The bytes that a chunk takes in memory, by which caches and queues are bounded.
[[nodiscard]] inline std::size_t memory_of(const Keyframe& keyframe) {
  return sizeof(Keyframe) +
         sizeof(Vec2) * (3 * keyframe.positions.size() + keyframe.velocity_residues.size()) +
         sizeof(Rotation) * keyframe.rotations.size() +
         sizeof(double) * keyframe.engine_state.size();
}

[[nodiscard]] inline std::size_t memory_of(const Stretch& stretch) {
  std::size_t bytes = sizeof(Stretch) + sizeof(Event) * stretch.events.capacity() +
                      sizeof(Vec2) * stretch.terms.size() + sizeof(double) * stretch.spins.size();
  for (const Epoch& epoch : stretch.epochs) {
    bytes += sizeof(Epoch) + sizeof(Vec2) * (epoch.kicks.size() + epoch.terms.size());
  }
  return bytes;
}

[[nodiscard]] inline std::uint64_t count_inputs(const Keyframe& /*keyframe*/) { return 0; }

[[nodiscard]] inline std::uint64_t count_inputs(const Stretch& stretch) {
  return std::ranges::count_if(stretch.events, is_input, &Event::kind);
}

}  // namespace carom
