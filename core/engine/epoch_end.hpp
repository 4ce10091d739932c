#pragma once

#include <algorithm>

#include "core/motion/integrator.hpp"
#include "core/state/run_state.hpp"

namespace carom {

/// Decides when an epoch ends, and when it pauses for arcs to be renewed. docs/architecture.md has
/// the causes in a table.
class EpochEnd {
 public:
  /// For an epoch whose arcs stand. `integrator` is null unless its plan heeds changes.
  void open(const RunState& state, const AnyIntegrator* integrator) {
    const Bodies& bodies = state.bodies();
    const EpochFrame& frame = bodies.frame();
    integrator_ = integrator;
    speed_limit_ = 4 * std::max(frame.top_speed, bodies.typical_coordinate() / frame.grid.span) +
                   2 * max_norm(bodies.world().gravity) * frame.grid.span;
    offset_ = frame.horizon;
    pause_ = integrator != nullptr ? std::min(offset_, (*integrator)->next_renewal()) : offset_;
  }

  /// Whether the changes that wait for their predictions need a finer grid of times.
  [[nodiscard]] bool is_outrun(const RunState& state) const {
    if (state.top_speed() > speed_limit_) return true;
    if (state.changed().empty()) return false;
    // An epoch in which nothing moves has no predictions, so any change needs a new one.
    if (offset_ == kInfinity) return true;
    const Bodies& bodies = state.bodies();
    return !bodies.frame().allows_falls &&
           std::ranges::any_of(state.changed(), [&](const ChangedBody& change) {
             return bodies.pull(change.body) != Vec2{} && !bodies.is_still(change.body);
           });
  }

  /// After an event. Ends the epoch where the changes have outrun its forces or the grid of its
  /// times, and at the latest by the offset `wanted`, which may have passed.
  void review(const RunState& state, double wanted) {
    const Bodies& bodies = state.bodies();
    const double now = bodies.now();
    if (is_outrun(state)) wanted = now;
    if (integrator_ != nullptr) {
      wanted = std::min(wanted, now + (*integrator_)->heed(bodies, state.changed()));
      pause_ = std::min(offset_, (*integrator_)->next_renewal());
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
    pause_ = std::min(offset_, (*integrator_)->next_renewal());
    end_by(now, any && !(state.top_speed() > speed_limit_) ? kInfinity : now);
  }

  /// Whether an integrator is told of each event.
  [[nodiscard]] bool is_heeded() const { return integrator_ != nullptr; }

  /// The offset of the end.
  [[nodiscard]] double offset() const { return offset_; }

  /// The offset of the next renewal or of the end.
  [[nodiscard]] double pause() const { return pause_; }

 private:
  const AnyIntegrator* integrator_ = nullptr;
  double speed_limit_ = 0;  ///< A faster body would be moved too far by the rounding of a time.
  double offset_ = 0;
  double pause_ = 0;
};

}  // namespace carom
