#pragma once

#include <algorithm>
#include <array>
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
  double offset = kInfinity;
  BodyId body = 0;
  BodyId partner = kLeavesSkin;

  [[nodiscard]] bool has_body_partner() const { return partner < kLeftWall; }
};

/// One appointment a body, earliest first. Those of one instant come in the order of their bodies'
/// indices in the scene, so that the order does not depend on how they were found.
///
/// It is a calendar over a window of time. A bucket names the bodies that were due in it when they
/// were filed, and is checked and sorted when its turn comes; so replacing an appointment costs no
/// search. Whatever comes too late for its bucket, or finds it full, goes into a heap.
class Agenda {
 public:
  /// Forgets all appointments. `ids` gives each body's index in the scene, and outlives the epoch.
  /// Nothing after the offset `horizon` will be asked for.
  void reset(std::span<const BodyId> ids, double horizon);

  [[nodiscard]] bool before(const Appointment& a, const Appointment& b) const {
    return a.offset != b.offset ? a.offset < b.offset : rank(a) < rank(b);
  }

  /// `set`, between `reset` and the first `pop`. Threads may call it for different bodies at once.
  void preset(BodyId body, Forecast forecast) {
    entries_[body] = {forecast.offset, forecast.partner, changes_of(forecast.partner)};
  }

  /// Replaces the appointment of a body.
  void set(BodyId body, Forecast forecast) {
    preset(body, forecast);
    file({forecast.offset, body, forecast.partner});
  }

  /// Notes that a body's arc has changed, so that appointments made with it no longer hold.
  void mark_changed(BodyId body) { ++changes_[body]; }

  /// Whether the partner's arc has changed since the appointment, just popped, was made.
  [[nodiscard]] bool is_stale(const Appointment& appointment) const {
    return changes_of(appointment.partner) != entries_[appointment.body].partner_changes;
  }

  /// Takes the earliest appointment into `next`, unless there is none at or before `limit`.
  [[nodiscard]] bool pop(double limit, Appointment& next) {
    do {
      recall_twin(latest_);
      if (sorted_count_ - taken_ <= kLookahead) [[unlikely]] {
        replenish();
      }
      const bool has_sorted = taken_ < sorted_count_;
      if (!soon_.empty() && (!has_sorted || before(soon_.front(), sorted_[taken_]))) [[unlikely]] {
        if (soon_.front().offset > limit) return false;
        latest_ = pop_soon();
      } else {
        if (!has_sorted || sorted_[taken_].offset > limit) return false;
        latest_ = sorted_[taken_++];
      }
    } while (!is_current(latest_));
    next = latest_;
    entries_[next.body].offset = kInfinity;
    return true;
  }

  /// How far `upcoming` can see.
  static constexpr std::size_t kLookahead = 8;

  /// For prefetching: the appointment that will probably come after `distance` others, which is
  /// below `kLookahead`. It always names valid bodies.
  [[nodiscard]] const Appointment& upcoming(std::size_t distance) const {
    return sorted_[taken_ + distance];
  }

  void prefetch_entry(BodyId body) const {
    prefetch(entries_[body]);
    prefetch(changes_[body]);
  }

 private:
  struct Entry {
    double offset = kInfinity;
    BodyId partner = kLeavesSkin;
    std::uint32_t partner_changes = 0;
  };

  /// An odd number of cache lines, so that the starts of the buckets spread over the cache.
  static constexpr std::uint32_t kBucketRoom = 80;
  using Bucket = std::array<BodyId, kBucketRoom>;

  /// A bucket spans 2 to this power places.
  static constexpr int kPlaceBits = 9;

  [[nodiscard]] std::uint64_t rank(const Appointment& appointment) const;

  /// One entry past the bodies' stands for every partner that is not a body. It never changes.
  [[nodiscard]] BodyId or_nobody(BodyId partner) const { return std::min(partner, bodies_); }
  [[nodiscard]] std::uint32_t changes_of(BodyId partner) const {
    return changes_[or_nobody(partner)];
  }

  [[nodiscard]] bool is_current(const Appointment& appointment) const {
    const Entry& entry = entries_[appointment.body];
    return entry.offset == appointment.offset && entry.partner == appointment.partner;
  }

  /// Never falls as `offset` grows. All after the window have the place `end_place_`.
  [[nodiscard]] std::uint32_t place_of(double offset) const {
    const double place = (std::max(offset, window_start_) - window_start_) * places_per_second_;
    return static_cast<std::uint32_t>(std::min(place, end_place_));
  }

  void file(Appointment appointment) {
    // Those after the window go to a bucket that never fills, to spare an unpredictable branch.
    const std::uint32_t bucket = place_of(appointment.offset) >> kPlaceBits;
    const std::uint32_t size = bucket_sizes_[bucket];
    if (bucket < next_bucket_ || size == kBucketRoom) [[unlikely]] {
      file_elsewhere(appointment, bucket);
    } else {
      buckets_[bucket][size] = appointment.body;
      bucket_sizes_[bucket] = static_cast<std::uint16_t>(size + (bucket < bucket_count_ ? 1 : 0));
    }
  }

  /// Where two bodies foresee the same contact, sorting keeps one of the twins. This brings the
  /// other back if its body is still waiting for it.
  void recall_twin(const Appointment& taken) {
    const Appointment twin{taken.offset, or_nobody(taken.partner), taken.body};
    if (is_current(twin)) [[unlikely]] {
      push_soon(twin);
    }
  }

  void file_elsewhere(Appointment appointment, std::uint32_t bucket);
  void push_soon(Appointment appointment);
  [[nodiscard]] Appointment pop_soon();
  void replenish();
  [[nodiscard]] double most_buckets() const;
  void choose_window();
  void open_window();
  void sort_bucket();
  void append_in_order(std::span<const Appointment> by_place);

  std::span<const BodyId> ids_;
  BodyId bodies_ = 0;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> changes_;
  double horizon_ = 0;
  Appointment latest_;  ///< The last that was taken, current or not.

  double window_start_ = 0;
  double places_per_second_ = 1;
  double end_place_ = 0;
  bool window_is_last_ = false;
  std::size_t first_sample_ = 0;
  std::uint32_t bucket_count_ = 0;
  std::uint32_t least_bucket_count_ = 0;  ///< With fewer, the window might hold no event at all.
  std::uint32_t next_bucket_ = 0;
  std::vector<Bucket> buckets_ = std::vector<Bucket>(1);
  std::vector<std::uint16_t> bucket_sizes_;

  std::array<Appointment, kBucketRoom> by_place_;

  /// What is left of the buckets before `next_bucket_`.
  std::array<Appointment, 2 * kLookahead + kBucketRoom + 1> sorted_{};
  std::size_t sorted_count_ = 0;
  std::size_t taken_ = 0;
  std::vector<Appointment> soon_;
};

}  // namespace carom
