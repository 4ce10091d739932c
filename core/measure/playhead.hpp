#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>

#include "core/history/arcs.hpp"
#include "core/measure/simulated_run.hpp"

namespace carom {

/// Plays a run forwards, whether it is recorded or being simulated. Unlike `Replay` it never goes
/// back, so it needs no chunk twice.
class Playhead {
 public:
  /// Called often with the fraction that has been played. It may be empty.
  using OnProgress = std::function<void(double)>;

  /// Starts at the last keyframe before `from`. The run must outlive this. Throws DamageError.
  Playhead(const ChunkSource& run, double from, double until, OnProgress on_progress);
  Playhead(SimulatedRun& run, OnProgress on_progress);
  Playhead(const Playhead&) = delete;
  Playhead& operator=(const Playhead&) = delete;

  /// Applies the events up to and with `time`, which never falls, and calls `visit(event)`
  /// after each.
  template <class Visit>
  void advance(double time, Visit visit) {
    for (auto due = take_due(time); !due.empty(); due = take_due(time)) {
      for (std::size_t k = 0; k < due.size(); ++k) {
        const Event& coming = due[std::min(k + kAhead, due.size() - 1)];
        arcs_.prefetch_arc(coming.first);
        if (const auto* bounce = coming.as<Bounce>()) arcs_.prefetch_arc(bounce->second);
        const Event& event = due[k];
        if (event.as<Bounce>() != nullptr) [[likely]] {
          arcs_.apply(event, {}, {});
        } else {
          apply(event);
        }
        visit(event);
      }
    }
    offset_ = std::max(0.0, offset_at(epoch_start_, time));
    tell_progress(time);
  }
  void advance(double time);

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const Arcs& arcs() const { return arcs_; }

  /// Of the event that is being visited, to a rounding.
  [[nodiscard]] double time_of(const Event& event) const {
    return epoch_start_.high + event.offset;
  }

  /// Calls `visit(id, body, state)` for each body that is in the world and that forces move, at the
  /// time of the last `advance`. Those are the gas.
  template <class Visit>
  void for_gas(Visit visit) const {
    const std::vector<Body>& bodies = scene().bodies;
    for (BodyId id = 0; id < arcs_.size(); ++id) {
      if (arcs_.mass(id) < kInfinity) visit(id, bodies[id], arcs_.state_at(id, offset_));
    }
  }
  [[nodiscard]] double spin(BodyId id) const { return arcs_.spins().at(id, offset_).spin; }

  /// For a sample that takes long: tells the progress again.
  void keep_telling() const;

 private:
  static constexpr std::size_t kAhead = 6;  ///< Events, for prefetching.

  [[nodiscard]] std::span<const Event> take_due(double time);
  [[nodiscard]] bool read_on(double time);
  void open(const Epoch& epoch);
  void apply(const Event& event);
  void tell_progress(double time);

  const Scene& scene_;
  /// Gives the next stretch, or null at the end. It is told the time that is wanted.
  std::function<std::shared_ptr<const Stretch>(double)> next_stretch_;
  OnProgress on_progress_;
  double start_ = 0;
  double until_;
  double fraction_done_ = 0;

  std::shared_ptr<const Stretch> stretch_;
  // What is left of it.
  std::span<const Epoch> epochs_;
  std::size_t next_event_ = 0;
  std::span<const Vec2> terms_;
  std::span<const double> spins_;

  Arcs arcs_;
  bool is_in_epoch_ = false;
  DoubleDouble epoch_start_{};
  double offset_ = 0;
};

}  // namespace carom
