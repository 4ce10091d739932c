#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/history/event.hpp"
#include "core/numbers/compensated.hpp"
#include "core/schedule/prefetch.hpp"

namespace carom {

/// Partners that are neither bodies nor walls.
inline constexpr BodyId kArcEnds = kTopWall + 1;
inline constexpr BodyId kLeavesSkin = kTopWall + 2;

/// The next thing foreseen for some body.
struct Forecast {
  double offset = kInfinity;
  BodyId partner = kLeavesSkin;
};

struct Appointment {
  Appointment() = default;
  Appointment(double at, BodyId own, BodyId other, std::uint64_t made = 0)
      : offset(at), body(own), partner(other), stamp(made) {}

  double offset = kInfinity;
  BodyId body = 0;
  BodyId partner = kLeavesSkin;
  std::uint64_t stamp = 0;  ///< When it was made, by the agenda's own count.

  [[nodiscard]] bool has_body_partner() const { return partner < kLeftWall; }
};

/// One appointment a body, earliest first. Those of one instant come in the order of their bodies'
/// indices in the scene, so that the order does not depend on how they were found.
///
/// It is a ladder: late appointments lie in a heap of no order, from which the earlier half is
/// dealt into buckets, and one bucket at a time is sorted. An appointment that is replaced stays
/// where it is and is skipped, which is cheaper than finding it.
class Agenda {
 public:
  /// Forgets all appointments. `ids` gives each body's index in the scene, and outlives the epoch.
  void reset(std::span<const BodyId> ids);

  [[nodiscard]] bool before(const Appointment& a, const Appointment& b) const {
    return a.offset != b.offset ? a.offset < b.offset : rank(a) < rank(b);
  }

  /// Replaces the appointment of its body; with none, if it is after `horizon`.
  void set(BodyId body, Forecast forecast, double horizon) {
    const std::uint64_t stamp = stamps_[body].appointed = ++clock_;
    if (forecast.offset > horizon) return;
    // Late ones go to the bucket after the last, without a branch that nobody could predict.
    const std::size_t bucket = bucket_of(std::min(forecast.offset, window_end_));
    const std::size_t late = forecast.offset > window_end_ ? ~std::size_t{0} : 0;
    const std::size_t index = bucket ^ ((bucket ^ kLate) & late);
    if (index < next_bucket_) [[unlikely]] {
      push_soon({forecast.offset, body, forecast.partner, stamp});
    } else {
      buckets_[index].emplace_back(forecast.offset, body, forecast.partner, stamp);
    }
  }

  /// Notes that a body's arc has changed, so that appointments made with it no longer hold.
  void mark_changed(BodyId body) { stamps_[body].changed = ++clock_; }

  /// Whether the partner's arc has changed since the appointment was made.
  [[nodiscard]] bool is_stale(const Appointment& appointment) const {
    return appointment.has_body_partner() &&
           stamps_[appointment.partner].changed > appointment.stamp;
  }

  /// Takes the earliest appointment into `next`, unless there is none at or before `limit`.
  [[nodiscard]] bool pop(double limit, Appointment& next) {
    do {
      if (sorted_.size() - taken_ <= kLookahead) replenish();
      const bool has_sorted = taken_ < sorted_.size();
      if (!soon_.empty() && (!has_sorted || before(soon_.front(), sorted_[taken_]))) {
        if (soon_.front().offset > limit) return false;
        next = pop_soon();
      } else {
        if (!has_sorted || sorted_[taken_].offset > limit) return false;
        next = sorted_[taken_++];
      }
    } while (!is_current(next));
    return true;
  }

  /// How far `upcoming` can usually see.
  static constexpr std::size_t kLookahead = 8;

  /// An appointment that will probably come after about `distance` others, or null. For
  /// prefetching.
  [[nodiscard]] const Appointment* upcoming(std::size_t distance) const {
    return taken_ + distance < sorted_.size() ? &sorted_[taken_ + distance] : nullptr;
  }

  /// Whether no later appointment has replaced this one.
  [[nodiscard]] bool is_current(const Appointment& appointment) const {
    return stamps_[appointment.body].appointed == appointment.stamp;
  }

  void prefetch_stamps(BodyId body) const { prefetch(stamps_[body]); }

 private:
  static constexpr std::size_t kMostBuckets = 1024;
  static constexpr std::size_t kLate =
      kMostBuckets + 1;  ///< The bucket of all after `window_end_`.

  struct Stamps {
    std::uint64_t appointed = 0;
    std::uint64_t changed = 0;
  };

  [[nodiscard]] std::uint64_t rank(const Appointment& appointment) const;
  [[nodiscard]] double place_of(double offset) const { return (offset - window_start_) * rate_; }
  [[nodiscard]] std::size_t bucket_of(double offset) const {
    return static_cast<std::size_t>(static_cast<std::int64_t>(std::max(0.0, place_of(offset))));
  }

  void push_soon(const Appointment& appointment);
  [[nodiscard]] Appointment pop_soon();
  void replenish();
  void deal_window();
  void sort_bucket();

  std::span<const BodyId> ids_;
  std::vector<Stamps> stamps_;
  std::uint64_t clock_ = 0;

  double window_start_ = 0;
  double window_end_ = 0;
  double rate_ = 0;  ///< Buckets a second.
  std::vector<std::vector<Appointment>> buckets_{kLate + 1};
  std::size_t bucket_count_ = 0;
  std::size_t next_bucket_ = 0;
  std::vector<Appointment> sorted_;  ///< The buckets before `next_bucket_`.
  std::size_t taken_ = 0;
  std::vector<Appointment> soon_;  ///< A heap of those that came too late for their bucket.
  std::vector<std::uint32_t> counts_;
};

}  // namespace carom
