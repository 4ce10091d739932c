#pragma once

#include <cstdint>
#include <optional>

#include "core/history/chunk.hpp"
#include "core/history/replay.hpp"
#include "viewer/state/cursor.hpp"

namespace carom {

/// Names a listed event.
struct EventMark {
  std::uint64_t number = 0;
  double time = 0;

  friend bool operator==(const EventMark&, const EventMark&) = default;
};

/// Looks for the nearest listed event in one direction. It reads stretches and replays nothing, and
/// reads one at a time, so that a search through a long trace can be spread over frames.
class EventSearch {
 public:
  /// Finds the first event numbered `from` or above, or with `backwards` the last one numbered
  /// `from` or below; with `body`, one that it takes part in. `source` must outlive this.
  EventSearch(const ChunkSource& source, std::uint64_t from, bool backwards,
              std::optional<BodyId> body = std::nullopt);

  /// Reads one more stretch. False once the search is over, or has read all that there is so far.
  /// Throws DamageError.
  bool proceed();

  [[nodiscard]] const std::optional<EventMark>& found() const { return found_; }
  [[nodiscard]] bool backwards() const { return backwards_; }

 private:
  void scan(std::size_t chunk);

  const ChunkSource* source_;
  std::uint64_t from_;
  bool backwards_;
  std::optional<BodyId> body_;
  std::optional<EventMark> found_;
};

/// The listed event of this number, with what it did. Moves `cursor`, which is one on `source`.
[[nodiscard]] std::optional<ReplayedEvent> replay_event(const ChunkSource& source, Cursor& cursor,
                                                        std::uint64_t number);

}  // namespace carom
