#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "core/history/arcs.hpp"
#include "core/history/chunk.hpp"
#include "core/history/record_cursor.hpp"

namespace carom {

/// An event as replay passes it, with what it did.
struct ReplayedEvent {
  Event event{};
  double time = 0;
  std::uint64_t number = 0;  ///< From 1, of listed events; others bear the last one's.
  BodyState first_before{};
  BodyState first_after{};
  BodyState second_before{};  ///< These two are set where there is an `event.second()`.
  BodyState second_after{};
  /// The spins of the two, before and after. All are 0 in a world without rotation.
  std::array<double, 2> spins_before{};
  std::array<double, 2> spins_after{};
};

/// Applies the event of `record` to `arcs`, and tells what it did. `number` is the event's.
[[nodiscard]] ReplayedEvent replay_event(Arcs& arcs, const Record& record, std::uint64_t number);

/// Gives the state of a recorded run at any time. It evaluates stored arcs and applies stored
/// changes; it detects no collision and computes no force. A copy is a checkpoint to go back to.
class Replay {
 public:
  /// `source` must outlive this. Call `seek` or `rewind` first.
  explicit Replay(const ChunkSource& source);

  /// Goes to `time`, after every event at that time: onwards from here, or from the last keyframe
  /// before it if that is nearer. Throws InputError for a time outside [0, end_time()] and
  /// DamageError if a chunk on the way is damaged; another `seek` may still succeed.
  void seek(double time);

  /// Goes to just before the first event at or after `time`, so that `step` yields that event.
  void rewind(double time = 0);

  /// Applies the next event of any kind, if there is one at or before `until`, and moves `time()`
  /// to it. Throws DamageError.
  [[nodiscard]] std::optional<ReplayedEvent> step(double until = kInfinity);

  [[nodiscard]] double time() const { return time_; }

  [[nodiscard]] bool is_present(BodyId body) const { return arcs_.is_present(body); }

  /// The state at `time()` of a body that is present. After `step`, at the event's exact time.
  [[nodiscard]] BodyState state(BodyId body) const { return arcs_.state_at(body, offset_); }
  [[nodiscard]] Rotation rotation(BodyId body) const { return arcs_.spins().at(body, offset_); }

  /// How many listed events have been applied.
  [[nodiscard]] std::uint64_t listed() const { return listed_; }

  [[nodiscard]] const Arcs& arcs() const { return arcs_; }
  [[nodiscard]] DoubleDouble epoch_start() const { return epoch_start_; }

 private:
  void go_to(double time);
  void start_from(std::size_t keyframe_index);
  [[nodiscard]] bool skip_to(std::size_t index, std::size_t next);
  [[nodiscard]] std::optional<Record> next_event(double until);

  const ChunkSource* source_;
  Arcs arcs_;
  std::optional<RecordCursor> cursor_;  ///< Unset until a keyframe has been loaded.
  bool placed_ = false;                 ///< The arcs are at `time_`: no error has come since.
  bool epoch_closed_ = false;           ///< The arcs are a keyframe's; no epoch has opened since.
  DoubleDouble epoch_start_{};
  double time_ = 0;
  double offset_ = 0;
  std::uint64_t listed_ = 0;
};

}  // namespace carom
