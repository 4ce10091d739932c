#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <span>

#include "core/base/prefetch.hpp"
#include "core/history/chunk.hpp"

namespace carom {

/// Gathers a run's epochs and events into chunks. It cuts by count, sooner after inputs, and so in
/// the same places however the run is stopped and resumed.
class Recorder {
 public:
  /// With no `sink` it only counts. `resumed` is the keyframe that the run goes on from, or null.
  Recorder(ChunkSink* sink, std::uint32_t stretch_size, const Keyframe* resumed);

  /// Whether a keyframe should come before the next epoch, which may be an engine's first.
  [[nodiscard]] bool wants_keyframe(bool is_first, std::uint64_t bodies) const;

  /// Fills in the keyframe's progress.
  void add(Keyframe keyframe);
  void add(Epoch epoch);

  /// Writes the event in place, since copying a fresh `Event` stalls the processor.
  template <class Contents>
  void add(double offset, BodyId first, const Contents& contents, std::span<const Vec2> terms = {},
           std::span<const double> spins = {}) {
    const EventKind kind = kind_of(contents);
    if (sink_ != nullptr) {
      if (weight_ >= room_) cut_before(epoch_start_ + offset);
      const Event& event = open_.events.emplace_back(
          offset, first, static_cast<std::uint32_t>(spins.size()), contents);
      prefetch_at(reinterpret_cast<const char*>(&event) + kWriteAhead);
      if (!terms.empty()) open_.terms.insert(open_.terms.end(), terms.begin(), terms.end());
      if (!spins.empty()) open_.spins.insert(open_.spins.end(), spins.begin(), spins.end());
      weight_ += 1 + (terms.size() + spins.size() / 2) / kTermsPerEvent;
      if (is_input(kind)) room_ -= std::min(room_, kRoomOfInput);
    }
    ++progress_.events;
    progress_.listed += is_listed(kind) ? 1 : 0;
  }

  [[nodiscard]] bool has_sink() const { return sink_ != nullptr; }

  /// In place of adding so many events, where it has no sink.
  void count(std::uint64_t events, std::uint64_t listed) {
    assert(sink_ == nullptr);
    progress_.events += events;
    progress_.listed += listed;
  }

  /// The counts so far.
  [[nodiscard]] const Progress& progress() const { return progress_; }

  /// The stretch that is not written yet, as it would be if the run ended at `time`.
  [[nodiscard]] Stretch open_stretch(double time) const;

  /// Writes the open stretch of a run that ends at `time`.
  void finish(double time);

 private:
  /// This many kicks or terms take about the room and the replay time of one event.
  static constexpr std::uint64_t kTermsPerEvent = 4;

  /// An input cannot be simulated again, so it should reach the file soon: with the next epoch, or
  /// once a few dozen have taken up the stretch's room.
  static constexpr std::uint64_t kRoomOfInput = 256;

  /// How many bytes ahead the events' memory is fetched. The writer's thread may have had it last.
  static constexpr std::size_t kWriteAhead = 768;

  void cut_before(DoubleDouble time);

  ChunkSink* sink_;
  std::uint64_t stretch_size_;
  std::uint64_t room_;  ///< The weight at which the open stretch is cut.
  std::uint64_t keyframe_debt_ =
      0;                      ///< The weight of the stretches written since the last keyframe.
  std::uint64_t weight_ = 0;  ///< Of the open stretch.

  DoubleDouble epoch_start_{};
  Progress progress_{.covers = -kInfinity};
  Stretch open_;
};

}  // namespace carom
