#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "core/audit/totals.hpp"
#include "viewer/state/track.hpp"

namespace carom {

struct EnergySample {
  double time = 0;
  Totals totals{};
};

/// The change of energy from `start` to `now`, over the larger of their scales.
[[nodiscard]] double energy_change(const Totals& start, const Totals& now);

/// Sums energy and momentum along a run. The potential energy of a crowd costs many frames, so a
/// thread of its own does that, and rests most of the time. Memory is fixed.
class EnergyWatch {
 public:
  /// The history has at most this many samples; of a crowd, a quarter as many.
  static constexpr int kSamples = 256;

  /// `feed` is for this alone.
  explicit EnergyWatch(std::unique_ptr<Feed> feed);

  /// The totals of what `track` shows at `time`, if they are cheap or ready. Otherwise they are
  /// ordered, and the last that were ready are returned, with their own time.
  [[nodiscard]] std::optional<EnergySample> now(const Track& track, double time);

  /// Samples on an even grid over the run, by time. Gaps are filled from coarse to fine.
  [[nodiscard]] std::vector<EnergySample> history() const;

 private:
  void work(const std::stop_token& stop);
  [[nodiscard]] std::optional<double> next_grid_time();
  [[nodiscard]] std::optional<EnergySample> measure(Replay& replay, double time) const;

  std::unique_ptr<Feed> feed_;
  bool cheap_;
  mutable std::mutex mutex_;
  std::condition_variable_any sleep_;
  std::optional<double> ordered_;
  std::optional<EnergySample> latest_;
  std::map<double, std::optional<EnergySample>> grid_;  ///< Without a sample where it is damaged.
  std::jthread thread_;                                 // Last, so that it ends before the rest.
};

}  // namespace carom
