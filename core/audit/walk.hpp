#pragma once

#include <memory>
#include <span>
#include <tuple>

#include "core/history/arcs.hpp"
#include "core/history/chunk.hpp"
#include "core/history/replay.hpp"

namespace carom {

/// Sees all of a run, where `Replay` shows only its states and events.
class RunObserver {
 public:
  virtual ~RunObserver() = default;

  /// `arcs` have been carried to the keyframe's time from the start, through no keyframe.
  virtual void on_keyframe(const Keyframe& /*keyframe*/, const Arcs& /*arcs*/) {}

  /// `arcs` are those of the new epoch.
  virtual void on_epoch(const Epoch& /*epoch*/, const Arcs& /*arcs*/) {}

  /// A body in the world that is not fixed has followed its arc up to `offset`, where an event or
  /// the epoch ends it.
  virtual void on_arc_end(BodyId /*body*/, double /*offset*/, const Arcs& /*arcs*/) {}

  /// The event has been applied to `arcs`.
  virtual void on_event(const ReplayedEvent& /*event*/, const Arcs& /*arcs*/) {}

  /// Every event at the offset `from` has been applied, and `arcs` hold up to `to`, where the next
  /// record comes. It is above `from`, but for the last span of a run.
  virtual void on_span(double /*from*/, double /*to*/, const Arcs& /*arcs*/) {}

  /// The epoch, or the run, ends at `offset`. Every arc's end has been seen.
  virtual void on_epoch_end(double /*offset*/, const Arcs& /*arcs*/) {}

  /// The run ends. Its last epoch has been closed, so the bodies are at offset 0 of `arcs`.
  virtual void on_run_end(const Arcs& /*arcs*/) {}
};

/// Several observers as one. It calls them directly, so the calls that one ignores cost nothing.
template <class... Observers>
class ObserverGroup final : public RunObserver {
 public:
  explicit ObserverGroup(Observers&... observers) : observers_(observers...) {}

  void on_keyframe(const Keyframe& keyframe, const Arcs& arcs) override {
    for_each([&](auto& it) { it.on_keyframe(keyframe, arcs); });
  }
  void on_epoch(const Epoch& epoch, const Arcs& arcs) override {
    for_each([&](auto& it) { it.on_epoch(epoch, arcs); });
  }
  void on_arc_end(BodyId body, double offset, const Arcs& arcs) override {
    for_each([&](auto& it) { it.on_arc_end(body, offset, arcs); });
  }
  void on_event(const ReplayedEvent& event, const Arcs& arcs) override {
    for_each([&](auto& it) { it.on_event(event, arcs); });
  }
  void on_span(double from, double to, const Arcs& arcs) override {
    for_each([&](auto& it) { it.on_span(from, to, arcs); });
  }
  void on_epoch_end(double offset, const Arcs& arcs) override {
    for_each([&](auto& it) { it.on_epoch_end(offset, arcs); });
  }
  void on_run_end(const Arcs& arcs) override {
    for_each([&](auto& it) { it.on_run_end(arcs); });
  }

 private:
  template <class Call>
  void for_each(Call call) {
    std::apply([&](Observers&... each) { (call(each), ...); }, observers_);
  }

  std::tuple<Observers&...> observers_;
};

/// Shows a run to each observer in turn, from its first keyframe to `last_time`. Throws
/// DamageError.
void walk_run(const ChunkSource& source, std::span<RunObserver* const> observers);

/// Shows a run to observers as it is made, where `walk_run` needs all of it. It keeps no old chunk.
class LiveWalk : public ChunkSink {
 public:
  /// Shows the end of the run, after its last chunk.
  virtual void end(double time) = 0;
};

/// `scene` and `observers` must outlive the walk.
[[nodiscard]] std::unique_ptr<LiveWalk> walk_live(const Scene& scene,
                                                  std::span<RunObserver* const> observers);

/// The end time of a run; of one that has come to rest for good, that of its last record.
[[nodiscard]] double last_time(const ChunkSource& source);

}  // namespace carom
