#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/engine/event_loop.hpp"
#include "core/engine/part.hpp"

namespace carom {

class WindowRun;

/// Drives the event loop: window by window in parts where that pays, and else on the whole. Either
/// way gives the same events. It decides by counts of work, and reads no clock.
class ParallelLoop {
 public:
  ParallelLoop(std::uint32_t bodies, std::optional<ForcedSplit> forced);

  /// As `EventLoop::run`, but that it looks at the goal's work only between two windows.
  [[nodiscard]] bool run(const EventLoop& loop, double limit, const Goal& goal);

  /// How far past a goal's work it is better to go than to stop at the start of an epoch, which
  /// would take a window of no length.
  [[nodiscard]] std::uint64_t grace(const Bodies& bodies) const;

  [[nodiscard]] const SplitReport& report() const { return report_; }

 private:
  /// The parts serve one layout of the whole. They only save time, so a copy starts without them.
  struct Partition {
    Partition() = default;
    Partition(const Partition& /*other*/) {}
    Partition& operator=(const Partition& other) {
      if (this != &other) parts.clear();
      return *this;
    }

    std::vector<Part> parts;
    std::uint64_t layout = 0;
    double largest_tile = 0;  ///< In its first window; 0 until then.
  };

  [[nodiscard]] std::uint32_t part_count(const Bodies& bodies) const;
  [[nodiscard]] std::size_t thread_count(std::size_t parts) const;
  [[nodiscard]] bool has_parts(const RunState& state) const;
  [[nodiscard]] double window_end(const Bodies& bodies, double limit) const;
  [[nodiscard]] bool would_pay(const RunState& state, double duration) const;
  [[nodiscard]] bool run_whole(const EventLoop& loop, double limit, Goal goal);
  [[nodiscard]] bool partition(const RunState& state);
  [[nodiscard]] bool run_window(const EventLoop& loop, double until, const Goal& goal);
  void learn_from(const WindowRun& window, double bodies, double duration);
  [[nodiscard]] bool may_retry(const WindowRun& window);
  void step_aside(const EventLoop& loop);

  std::optional<ForcedSplit> forced_;
  SplitReport report_;
  Partition partition_;

  // Amounts of work are for each body.

  double usual_window_;
  double window_;  ///< The work to aim at, in the busiest part.
  double halo_;    ///< In spacings of the bodies.

  double rate_ = 0;            ///< The work a second; 0 while it is unknown.
  double unevenness_ = 1;      ///< That of the busiest part, over it.
  double event_share_ = 0.75;  ///< The events for a unit of work.
  double loss_ = 0;            ///< What the latest windows have cost beyond the whole.
  double rest_;                ///< For how much work the whole is to run after the next failure.

  /// Of the whole, since it has last told the rate.
  struct {
    double work = 0;
    double events = 0;
    double time = 0;
  } sample_;

  std::uint64_t resume_at_ = 0;  ///< The `Simulator::work` up to which the whole runs in any case.

  /// The epoch in which a window has last come to the present; 0 for none.
  std::uint64_t covered_epoch_ = 0;
};

}  // namespace carom
