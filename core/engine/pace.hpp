#pragma once

#include <cstdint>
#include <optional>

#include "core/state/archive.hpp"
#include "core/state/run_state.hpp"

namespace carom {

/// Counts events in batches, and watches how far the clock moves in each.
class Pace {
 public:
  explicit Pace(std::uint32_t bodies);

  /// The count of events at which this batch is full.
  [[nodiscard]] std::uint64_t full_at() const { return full_at_; }

  /// Starts the next batch after the event of the number `events`, at `offset`. Returns the offset
  /// by which the epoch should end, or nothing if this batch took next to no time. That end lies
  /// some way ahead, so that parts of the world can run without a common count.
  [[nodiscard]] std::optional<double> close_batch(const Bodies& bodies, double offset,
                                                  std::uint64_t events);

  /// Throws WedgedError, which names the bodies of the `latest` event, once too many batches in a
  /// row have stalled.
  void require_progress(const Bodies& bodies, const Prediction& latest) const;

  /// Leaves events that say nothing of the pace of collisions out of the batch.
  void pass_over(std::uint64_t events) { full_at_ += events; }

  void transfer(Archive& archive);

 private:
  DoubleDouble since_{};
  std::uint64_t full_at_;
  std::uint64_t stalled_events_ = 0;  ///< Of the batches that have stalled in a row.
};

}  // namespace carom
