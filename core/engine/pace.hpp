#pragma once

#include <cstdint>

#include "core/state/archive.hpp"
#include "core/state/run_state.hpp"

namespace carom {

/// Counts events in batches, and watches how far the clock moves in each.
class Pace {
 public:
  explicit Pace(std::uint32_t bodies);

  [[nodiscard]] bool is_batch_full(const Progress& progress) const {
    return progress.events >= full_at_;
  }

  /// Starts the next batch, and returns false if this one took next to no time. Throws WedgedError,
  /// which names the bodies of the `latest` event, once too many in a row have stalled.
  [[nodiscard]] bool close_batch(const RunState& state, const Prediction& latest);

  /// Leaves events that say nothing of the pace of collisions out of the batch.
  void pass_over(std::uint64_t events) { full_at_ += events; }

  void transfer(Archive& archive);

 private:
  DoubleDouble since_{};
  std::uint64_t full_at_;             ///< The count of events at which this batch is full.
  std::uint64_t stalled_events_ = 0;  ///< Of the batches that have stalled in a row.
};

}  // namespace carom
