#pragma once

#include <algorithm>

#include "core/motion/integrator.hpp"
#include "core/state/run_state.hpp"

namespace carom {

/// Decides when an epoch ends, and when it pauses for arcs to be renewed. docs/architecture.md has
/// the causes in a table.
class EpochEnd {
 public:
  /// Where an epoch ends if no event brings that forward.
  struct Verdict {
    double offset = kInfinity;
    bool at_input = false;
  };

  /// For an epoch whose arcs stand. `integrator` is null unless its plan heeds changes.
  void open(const RunState& state, Integrator* integrator) {
    const Bodies& bodies = state.bodies();
    const EpochFrame& frame = bodies.frame();
    integrator_ = integrator;
    speed_limit_ = 4 * std::max(frame.top_speed, bodies.typical_coordinate() / frame.grid.span) +
                   2 * max_norm(bodies.world().gravity) * frame.grid.span;
    offset_ = frame.horizon;
    pause_ = integrator != nullptr ? std::min(offset_, integrator->next_renewal()) : offset_;
  }

  /// After an event. Ends the epoch where the changes have outrun its forces or the grid of its
  /// times, and at the latest by the offset `wanted`, which may have passed.
  void review(const RunState& state, double wanted) {
    const Bodies& bodies = state.bodies();
    const double now = bodies.now();
    if (state.top_speed() > speed_limit_) wanted = now;
    // An epoch in which nothing moves has no predictions, so a change needs a new one.
    if (offset_ == kInfinity && !state.changed().empty()) wanted = now;
    if (integrator_ != nullptr) {
      wanted = std::min(wanted, now + integrator_->heed(bodies, state.changed()));
      pause_ = std::min(offset_, integrator_->next_renewal());
    }
    end_by(now, wanted);
  }

  /// Ends the epoch by the offset `wanted`, or now if that has passed.
  void end_by(double now, double wanted) {
    if (!(wanted < offset_)) return;
    offset_ = std::max(now, wanted);
    pause_ = std::min(pause_, offset_);
  }

  /// After the renewals of a pause. If there were none, the epoch ends there.
  void review_renewals(const RunState& state, bool any) {
    const double now = state.bodies().now();
    pause_ = std::min(offset_, integrator_->next_renewal());
    end_by(now, any && !(state.top_speed() > speed_limit_) ? kInfinity : now);
  }

  /// The offset of the end, if no input comes first.
  [[nodiscard]] double offset() const { return offset_; }

  /// The offset of the next renewal or of the end, if no input comes first.
  [[nodiscard]] double pause() const { return pause_; }

  /// `input_time` is that of the next input, or infinite.
  [[nodiscard]] Verdict verdict(DoubleDouble epoch_start, double input_time) const {
    const double input_offset = offset_at(epoch_start, input_time);
    if (input_offset <= offset_ && input_time < kInfinity) return {input_offset, true};
    return {offset_, false};
  }

 private:
  Integrator* integrator_ = nullptr;
  double speed_limit_ = 0;  ///< A faster body would be moved too far by the rounding of a time.
  double offset_ = 0;
  double pause_ = 0;
};

}  // namespace carom
