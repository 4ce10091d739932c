#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <span>

#include "core/history/chunk.hpp"

namespace carom {

/// One thing that a run stores: an epoch, an event, or with neither pointer set a keyframe.
struct Record {
  const Epoch* epoch = nullptr;
  const Event* event = nullptr;
  std::span<const Vec2> terms{};    ///< Those of the event.
  std::span<const double> spins{};  ///< Likewise.
  DoubleDouble exact_time{};        ///< Of a keyframe, rounded up.

  [[nodiscard]] bool is_keyframe() const { return epoch == nullptr && event == nullptr; }
  [[nodiscard]] double time() const { return round_up(exact_time); }
};

/// Reads the records of a run in order, however they are cut into chunks, and follows a run that
/// grows. It reads a chunk only when it gets there. A copy goes on from the same place.
class RecordCursor {
 public:
  /// Over the chunks from `first` up to, but not with, `last`. `source` must outlive this.
  explicit RecordCursor(const ChunkSource& source, std::size_t first = 0,
                        std::size_t last = std::numeric_limits<std::size_t>::max())
      : source_(&source), next_chunk_(first), last_chunk_(last) {}

  /// Passes the next record, if there is one at or before `until`. The record is valid until the
  /// next call. Throws DamageError, and then stays where it is.
  [[nodiscard]] std::optional<Record> next(double until = kInfinity) {
    while (!has_epoch() && !has_event()) {
      if (!read_on(until)) return std::nullopt;
      if (!stretch_) return Record{.exact_time = {keyframe_time(next_chunk_ - 1), 0}};
    }
    if (has_epoch()) [[unlikely]] {
      const Epoch& epoch = stretch_->epochs[next_epoch_];
      if (!is_due(epoch.start, until)) return std::nullopt;
      ++next_epoch_;
      epoch_start_ = epoch.start;
      return Record{.epoch = &epoch, .exact_time = epoch.start};
    }
    const Event& event = stretch_->events[next_event_];
    const DoubleDouble time = epoch_start_ + event.offset;
    if (!is_due(time, until)) return std::nullopt;
    const auto terms = std::span(stretch_->terms).subspan(next_term_, event.term_count());
    const auto spins = std::span(stretch_->spins).subspan(next_spin_, event.spin_count);
    ++next_event_;
    next_spin_ += spins.size();
    next_term_ += terms.size();
    return Record{.event = &event, .terms = terms, .spins = spins, .exact_time = time};
  }

  /// For prefetching: an event that comes a few records later in the present stretch, or null.
  [[nodiscard]] const Event* coming_event() const {
    constexpr std::size_t kAhead = 6;
    return stretch_ && next_event_ + kAhead < stretch_->events.size()
               ? &stretch_->events[next_event_ + kAhead]
               : nullptr;
  }

  /// Reads the keyframe that `next` has just passed. Throws DamageError.
  [[nodiscard]] std::shared_ptr<const Keyframe> keyframe() const;

  /// The index of the first chunk that it has not come to.
  [[nodiscard]] std::size_t next_chunk() const { return next_chunk_; }

 private:
  [[nodiscard]] static bool is_due(DoubleDouble time, double until) {
    return time.high < until || (time.high == until && time.low <= 0);
  }

  /// Whether an epoch is the next record of the present stretch.
  [[nodiscard]] bool has_epoch() const {
    return stretch_ && next_epoch_ < stretch_->epochs.size() &&
           stretch_->epochs[next_epoch_].events_before <= next_event_;
  }
  [[nodiscard]] bool has_event() const { return stretch_ && next_event_ < stretch_->events.size(); }

  [[nodiscard]] double keyframe_time(std::size_t chunk) const;
  [[nodiscard]] bool read_on(double until);

  const ChunkSource* source_;
  std::size_t next_chunk_;
  std::size_t last_chunk_;
  std::shared_ptr<const Stretch> stretch_;  ///< The chunk before `next_chunk_`, if it is a stretch.
  std::size_t next_epoch_ = 0;
  std::size_t next_event_ = 0;
  std::size_t next_term_ = 0;
  std::size_t next_spin_ = 0;
  DoubleDouble epoch_start_{};
};

}  // namespace carom
