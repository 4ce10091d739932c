#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/base/prefetch.hpp"
#include "core/history/key_set.hpp"
#include "core/history/slot.hpp"
#include "core/schedule/prediction.hpp"

namespace carom {

/// One prediction a body, earliest first. Those of one instant come in the order of their bodies'
/// indices in the scene, so that the order does not depend on how they were found.
///
/// It is a calendar over a window of time. A bucket names the bodies that were due in it when they
/// were filed, and is checked and sorted when its turn comes; so replacing a prediction costs no
/// search. Whatever comes too late for its bucket, or finds it full, goes into a heap.
class EventQueue {
 public:
  /// Any first stamp gives the same behaviour.
  explicit EventQueue(std::uint32_t first_stamp = 0) : stamp_(first_stamp) {}

  /// Starts an epoch, with no predictions. `ids` gives each body's index in the scene, and only the
  /// `awake` bodies may be given a prediction. Both outlive the epoch, and bodies may join them.
  /// Nothing after the offset `horizon` will be asked for.
  void reset(const BySlot<BodyId>& ids, const KeySet<Slot>& awake, double horizon);

  /// Ends the epoch, before any body has ceased to be awake.
  void clear();

  /// Between `reset` and the first `pop`: no prediction is earlier than this offset.
  void start_at(double offset) { latest_.offset = offset; }

  /// Takes in the bodies that have joined `ids`.
  void grow();

  [[nodiscard]] bool before(const Prediction& a, const Prediction& b) const {
    return a.offset != b.offset ? a.offset < b.offset : rank(a) < rank(b);
  }

  /// `set`, between `reset` and the first `pop`. Threads may call it for different bodies at once.
  void preset(Prediction prediction) {
    entries_[prediction.body] = {prediction.offset, prediction.target, stamp_};
  }

  /// Replaces the prediction of a body.
  void set(Prediction prediction) {
    assert(prediction.offset >= 0);
    preset(prediction);
    file(prediction);
  }

  /// Notes that a body's arc has changed, so that predictions made with it no longer hold.
  void invalidate(Slot body) {
    if (stamp_ == std::numeric_limits<std::uint32_t>::max()) [[unlikely]] {
      restart_stamps();
    }
    changed_at_[body] = ++stamp_;
  }

  /// Whether the partner's arc has changed since the prediction, just popped, was made.
  [[nodiscard]] bool is_stale(const Prediction& prediction) const {
    return changed_at_[or_nobody(prediction.target)] > entries_[prediction.body].made_at;
  }

  /// Takes the earliest prediction into `next`, unless there is none at or before `limit`.
  [[nodiscard]] bool pop(double limit, Prediction& next) {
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

  /// For prefetching: the prediction that will probably come after `distance` others, which is
  /// below `kLookahead`. It always names valid bodies.
  [[nodiscard]] const Prediction& upcoming(std::size_t distance) const {
    return sorted_[taken_ + distance];
  }

  void prefetch_entry(Slot body) const {
    prefetch(entries_[body]);
    prefetch(changed_at_[body]);
  }

  /// Checks that each prediction which could still be asked for is filed where `pop` will find it.
  /// Throws std::logic_error.
  void validate() const;

 private:
  struct Entry {
    double offset = kInfinity;
    Target target{};
    std::uint32_t made_at = 0;  ///< A stamp.
  };

  /// An odd number of cache lines, so that the starts of the buckets spread over the cache.
  static constexpr std::uint32_t kBucketRoom = 80;
  using Bucket = std::array<Slot, kBucketRoom>;

  /// A bucket spans 2 to this power places.
  static constexpr int kPlaceBits = 9;

  [[nodiscard]] std::uint64_t rank(const Prediction& prediction) const;

  /// One entry past the bodies' stands for every target that is not a body. It never changes.
  [[nodiscard]] Slot or_nobody(Target target) const {
    return Slot{std::min(target.code(), bodies_)};
  }

  [[nodiscard]] bool is_current(const Prediction& prediction) const {
    const Entry& entry = entries_[prediction.body];
    return entry.offset == prediction.offset && entry.target == prediction.target;
  }

  /// Never falls as `offset` grows. All after the window have the place `end_place_`.
  [[nodiscard]] std::uint32_t place_of(double offset) const {
    const double place = (std::max(offset, window_start_) - window_start_) * places_per_second_;
    return static_cast<std::uint32_t>(std::min(place, end_place_));
  }

  void file(Prediction prediction) {
    // Those after the window go to a bucket that never fills, to spare an unpredictable branch.
    const std::uint32_t bucket = place_of(prediction.offset) >> kPlaceBits;
    const std::uint32_t size = bucket_sizes_[bucket];
    if (bucket < next_bucket_ || size == kBucketRoom) [[unlikely]] {
      file_elsewhere(prediction, bucket);
    } else {
      buckets_[bucket][size] = prediction.body;
      bucket_sizes_[bucket] = static_cast<std::uint16_t>(size + (bucket < bucket_count_ ? 1 : 0));
    }
  }

  /// Where two bodies predict the same contact, sorting keeps one of the twins. This brings the
  /// other back if its body is still waiting for it.
  void recall_twin(const Prediction& taken) {
    const Prediction twin{taken.offset, or_nobody(taken.target), taken.body};
    if (is_current(twin)) [[unlikely]] {
      push_soon(twin);
    }
  }

  void restart_stamps();
  void file_elsewhere(Prediction prediction, std::uint32_t bucket);
  void push_soon(Prediction prediction);
  [[nodiscard]] Prediction pop_soon();
  void replenish();
  [[nodiscard]] double most_buckets() const;
  void choose_window();
  void open_window();
  void sort_bucket();
  void append_in_order(std::span<const Prediction> by_place);

  const BySlot<BodyId>* ids_ = nullptr;
  const KeySet<Slot>* awake_ = nullptr;
  std::uint32_t bodies_ = 0;
  BySlot<Entry> entries_;
  std::uint32_t stamp_;  ///< Rises with each change of an arc.
  BySlot<std::uint32_t> changed_at_;
  double horizon_ = 0;
  Prediction latest_;  ///< The last that was taken, current or not.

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

  std::array<Prediction, kBucketRoom> by_place_;

  /// What is left of the buckets before `next_bucket_`.
  std::array<Prediction, 2 * kLookahead + kBucketRoom + 1> sorted_{};
  std::size_t sorted_count_ = 0;
  std::size_t taken_ = 0;
  std::vector<Prediction> soon_;
};

}  // namespace carom
