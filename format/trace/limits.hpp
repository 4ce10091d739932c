#pragma once

#include <cstdint>

// The limits of a chunk. A constant column takes no room, so without them a few bytes could claim
// any amount of memory.

namespace carom {

inline constexpr std::uint64_t kMaxEpochs = 1U << 20;

[[nodiscard]] constexpr std::uint64_t max_events(std::uint64_t bodies) {
  return (1U << 21) + 16 * bodies;
}

/// Of the kicks and terms of a stretch's epochs; of the terms of its events; of its spins.
[[nodiscard]] constexpr std::uint64_t max_vectors(std::uint64_t bodies) {
  return (1U << 22) + 48 * bodies;
}

[[nodiscard]] constexpr std::uint64_t max_engine_state(std::uint64_t bodies) {
  return (1U << 22) + 64 * bodies;
}

}  // namespace carom
