#pragma once

#include <optional>
#include <vector>

#include "bench/table/session.hpp"

namespace carom::bench {

/// The accuracy that REBOUND's IAS15 keeps unless it is told otherwise.
inline constexpr double kDefaultEpsilon = 1e-9;

struct Ias15Run {
  double seconds = 0;
  std::vector<std::vector<BodyState>> states{};  ///< Of every body, at each stop.
};

/// Runs IAS15 to the scene's first query, with `stops` evenly spaced stops of which that is the
/// last. None if REBOUND is not installed.
[[nodiscard]] std::optional<Ias15Run> run_ias15(const Session& session, const Scene& scene,
                                                double epsilon, std::size_t stops = 1);

}  // namespace carom::bench
