#pragma once

#include <cstdint>
#include <span>

#include "core/history/chunk.hpp"

namespace carom {

/// Gathers a run's epochs and events into chunks. It cuts by count and at each input, and so in
/// the same places however the run is stopped and resumed.
class Journal {
 public:
  /// With no `sink` it only counts. `resumed` is the keyframe that the run goes on from, or null.
  Journal(ChunkSink* sink, std::uint32_t stretch_size, std::size_t bodies, const Keyframe* resumed);

  /// Whether a keyframe should come before the next epoch.
  [[nodiscard]] bool wants_keyframe() const {
    return sink_ != nullptr && keyframe_debt_ + weight_ >= keyframe_spacing_;
  }

  /// Fills in the keyframe's progress.
  void add(Keyframe keyframe);
  void add(Epoch epoch);

  void add(const Event& event, std::span<const Vec2> terms = {});

  /// `add` of a bounce, written in place: copying a fresh `Event` stalls the processor. With no
  /// push it is a graze that was lost in rounding.
  void add_bounce(double offset, BodyId a, BodyId b, double push) {
    const BodyId swap = (a ^ b) & (0U - static_cast<BodyId>(b < a));  // A branch would be a toss.
    if (push == 0) [[unlikely]] {
      add({offset, {}, a ^ swap, b ^ swap, EventKind::hop});
      return;
    }
    if (sink_ != nullptr) {
      Event& event = next_event(offset);
      event.change.x = push;
      event.first = a ^ swap;
      event.second = b ^ swap;
    }
    ++progress_.events;
    ++progress_.listed;
  }

  /// The counts so far.
  [[nodiscard]] const Progress& progress() const { return progress_; }

  /// The stretch that is not written yet, as it would be if the run ended at `time`.
  [[nodiscard]] Stretch open_stretch(double time) const;

  /// Writes the open stretch of a run that ends at `time`.
  void finish(double time);

 private:
  [[nodiscard]] Event& next_event(double offset) {
    if (weight_ >= stretch_size_) cut_before(epoch_start_ + offset);
    ++weight_;
    Event& event = open_.events.emplace_back();
    event.offset = offset;
    return event;
  }
  void cut_before(DoubleDouble time);

  ChunkSink* sink_;
  std::uint64_t stretch_size_;
  std::uint64_t keyframe_spacing_;
  std::uint64_t keyframe_debt_;  ///< The weight of the stretches written since the last keyframe.
  std::uint64_t weight_ = 0;     ///< Of the open stretch.
  bool cut_after_input_ = false;
  DoubleDouble epoch_start_{};
  Progress progress_{.covers = -kInfinity};
  Stretch open_;
};

}  // namespace carom
