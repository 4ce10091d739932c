#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "viewer/source/feed.hpp"

namespace carom {

inline constexpr std::uint64_t kMegabyte = 1'000'000;

struct SimulationLimits {
  std::optional<double> until{};            ///< Unset, it goes as far as the feed is asked to.
  std::uint64_t budget = 1024 * kMegabyte;  ///< Bytes of temporary file.
};

/// Starts to simulate a valid scene on a thread of its own, which ends with the feed. A run that is
/// wedged or has used up its budget stops growing, and its status says why. Throws IoError.
[[nodiscard]] std::unique_ptr<Feed> simulate(const std::shared_ptr<const Scene>& scene,
                                             const SimulationLimits& limits);

}  // namespace carom
