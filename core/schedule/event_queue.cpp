#include "core/schedule/event_queue.hpp"

#include <cstring>
#include <limits>

#include "core/base/huge_pages.hpp"
#include "core/base/invariant.hpp"

namespace carom {
namespace {

/// With no more bodies awake than this, the heap alone is quickest.
constexpr std::size_t kFewBodies = 64;

/// How many predictions should fall due in a bucket.
constexpr double kBucketLoad = 24;

/// The pace of events is judged by the earliest `kEarlySamples` predictions of `kSamples` bodies.
constexpr std::size_t kSamples = 127;
constexpr std::size_t kEarlySamples = 16;

/// With fewer bodies, their entries stay in the cache by themselves.
constexpr std::size_t kPrefetchFrom = 1U << 13;

/// Keys are compared this many at a time, in vectors that every processor has.
using KeyVector = std::int16_t __attribute__((vector_size(16)));
constexpr std::size_t kKeysAtOnce = 32;
using KeyBlock = std::array<KeyVector, kKeysAtOnce * sizeof(std::int16_t) / sizeof(KeyVector)>;

/// How many of the first `count` keys are below each of them. For so few keys this beats every
/// sort that branches.
template <std::size_t Room>
std::array<std::int16_t, Room> count_below(const std::array<std::int16_t, Room>& keys,
                                           std::size_t count) {
  static_assert(Room % kKeysAtOnce == 0);
  std::array<std::int16_t, Room> result;
  for (std::size_t first = 0; first < count; first += kKeysAtOnce) {
    KeyBlock block;
    KeyBlock below{};
    std::memcpy(block.data(), &keys[first], sizeof block);
    for (const std::int16_t key : std::span(keys).first(count)) {
      for (std::size_t k = 0; k < block.size(); ++k) below[k] -= block[k] > key;  // True is -1.
    }
    std::memcpy(&result[first], below.data(), sizeof below);
  }
  return result;
}

}  // namespace

void EventQueue::clear() {
  awake_->for_each([this](Slot body) { entries_[body] = {}; });
}

void EventQueue::grow() {
  bodies_ = ids_->size();
  entries_.grow(bodies_ + 1);
  changed_at_.grow(bodies_ + 1);
}

void EventQueue::reset(const BySlot<BodyId>& ids, const KeySet<Slot>& awake, double horizon) {
  ids_ = &ids;
  awake_ = &awake;
  grow();
  horizon_ = std::min(horizon, std::numeric_limits<double>::max());
  latest_ = {.offset = 0};
  window_start_ = end_place_ = 0;
  window_is_last_ = false;
  bucket_count_ = next_bucket_ = 0;
  bucket_sizes_.assign(1, 0);
  sorted_count_ = taken_ = 0;
  soon_.clear();
}

/// Renumbers the stamps from the bottom, so that what is stale stays so and nothing else becomes
/// so.
void EventQueue::restart_stamps() {
  stamp_ = 1;
  for (Slot body{}; body < Slot{bodies_}; ++body) {
    Entry& entry = entries_[body];
    entry.made_at = is_stale({entry.offset, body, entry.target}) ? 0 : stamp_;
  }
  for (Slot body{}; body < Slot{bodies_}; ++body) changed_at_[body] = stamp_;
}

std::uint64_t EventQueue::rank(const Prediction& prediction) const {
  if (prediction.target == Target::skin_exit()) return 0;
  const std::uint64_t own = (*ids_)[prediction.body];
  const std::uint64_t other = prediction.target.is_body()
                                  ? (*ids_)[prediction.target.body()].index()
                                  : prediction.target.code();
  return std::min(own, other) << 32 | std::max(own, other);
}

/// A full bucket shows that the pace has quickened, so the window ends before it if it may.
void EventQueue::file_elsewhere(Prediction prediction, std::uint32_t bucket) {
  if (bucket < std::max(next_bucket_, least_bucket_count_)) {
    push_soon(prediction);
    return;
  }
  bucket_count_ = bucket;
  bucket_sizes_[bucket] = 0;
  end_place_ = bucket << kPlaceBits;
  window_is_last_ = false;
}

void EventQueue::push_soon(Prediction prediction) {
  if (prediction.offset > horizon_) return;
  soon_.push_back(prediction);
  std::ranges::push_heap(soon_, [this](const auto& a, const auto& b) { return before(b, a); });
}

Prediction EventQueue::pop_soon() {
  std::ranges::pop_heap(soon_, [this](const auto& a, const auto& b) { return before(b, a); });
  const Prediction earliest = soon_.back();
  soon_.pop_back();
  return earliest;
}

void EventQueue::replenish() {
  while (sorted_count_ - taken_ <= kLookahead) {
    if (next_bucket_ < bucket_count_) {
      sort_bucket();
    } else if (!window_is_last_ && taken_ == sorted_count_ && soon_.empty()) {
      open_window();
    } else {
      return;
    }
  }
}

/// A window holds about one event a body, which pays for going over all the bodies to open it.
double EventQueue::most_buckets() const { return bodies_ / kBucketLoad; }

void EventQueue::choose_window() {
  const std::size_t bodies = bodies_;
  window_start_ = latest_.offset;
  std::array<double, kSamples> samples;
  first_sample_ = (first_sample_ + 1) % bodies;
  for (std::size_t k = 0; k < kSamples; ++k) {
    samples[k] =
        entries_[static_cast<Slot>((first_sample_ + k * bodies / kSamples) % bodies)].offset;
  }
  std::ranges::nth_element(samples, samples.begin() + kEarlySamples);
  const double reached = std::min(samples[kEarlySamples], horizon_);
  const auto early = std::count_if(samples.begin(), samples.begin() + kEarlySamples,
                                   [&](double offset) { return offset <= reached; });

  const double early_buckets = most_buckets() * static_cast<double>(early + 1) / kSamples;
  const double per_second = early_buckets / std::max(reached - window_start_, 0x1p-900);
  const double to_horizon = (horizon_ - window_start_) * per_second;

  places_per_second_ = per_second * (1U << kPlaceBits);
  bucket_count_ = static_cast<std::uint32_t>(std::min(most_buckets(), to_horizon)) + 1;
  end_place_ = bucket_count_ << kPlaceBits;
  least_bucket_count_ = (place_of(reached) >> kPlaceBits) + 1;
  window_is_last_ = place_of(horizon_) < end_place_;
}

void EventQueue::open_window() {
  if (awake_->size() <= kFewBodies) {
    window_is_last_ = true;
    next_bucket_ = 1;
    awake_->for_each(
        [this](Slot body) { push_soon({entries_[body].offset, body, entries_[body].target}); });
    return;
  }
  choose_window();
  next_bucket_ = 0;
  if (buckets_.size() <= bucket_count_) {
    reserve_table(buckets_, static_cast<std::size_t>(most_buckets()) + 2);
    buckets_.resize(bucket_count_ + 1);
  }
  bucket_sizes_.assign(bucket_count_ + 1, 0);
  awake_->for_each(
      [this](Slot body) { file({entries_[body].offset, body, entries_[body].target}); });
}

void EventQueue::sort_bucket() {
  // A key is a place in the bucket and then a number, so that no two are equal.
  constexpr int kNumberBits = 16 - kPlaceBits;
  static_assert(kBucketRoom <= 1U << kNumberBits);
  std::array<std::int16_t, (kBucketRoom / kKeysAtOnce + 1) * kKeysAtOnce> keys{};
  std::array<Slot, kBucketRoom> due;
  std::uint32_t count = 0;
  for (const Slot body : std::span(buckets_[next_bucket_]).first(bucket_sizes_[next_bucket_])) {
    const std::uint32_t place = place_of(entries_[body].offset) - (next_bucket_ << kPlaceBits);
    keys[count] = static_cast<std::int16_t>((place << kNumberBits | count) - 0x8000);
    due[count] = body;
    count += place < 1U << kPlaceBits ? 1 : 0;
  }
  if (++next_bucket_ < bucket_count_ && bodies_ >= kPrefetchFrom) {
    for (const Slot body : std::span(buckets_[next_bucket_]).first(bucket_sizes_[next_bucket_])) {
      prefetch(entries_[body]);
    }
    for (std::size_t k = 0; k < kBucketRoom; k += 16) prefetch(buckets_[next_bucket_ + 1][k]);
  }
  if (count == 0) return;

  const auto below = count_below(keys, count);
  for (std::uint32_t k = 0; k < count; ++k) {
    const Entry& entry = entries_[due[k]];
    by_place_[static_cast<std::size_t>(below[k])] = {entry.offset, due[k], entry.target};
  }
  append_in_order(std::span(by_place_).first(count));
}

void EventQueue::append_in_order(std::span<const Prediction> by_place) {
  std::memmove(sorted_.data(), &sorted_[taken_], kLookahead * sizeof(Prediction));
  std::size_t size = sorted_count_ - taken_;
  Prediction last{.offset = -kInfinity};
  for (const Prediction& next : by_place) {
    // Sums of truth values stand for branches that nobody could predict.
    const int twin = int{next.offset >= last.offset} & int{next.offset <= last.offset} &
                     int{last.target == next.body} & int{next.target == last.body};
    sorted_[size] = next;
    if (int{next.offset <= last.offset} > twin) [[unlikely]] {
      for (std::size_t at = size; at > 0 && before(sorted_[at], sorted_[at - 1]); --at) {
        std::swap(sorted_[at], sorted_[at - 1]);
      }
      last = sorted_[size++];
    } else {
      last = next;
      size += 1 - twin;
    }
  }
  taken_ = 0;
  sorted_count_ = size;
}

void EventQueue::validate() const {
  const auto waiting = std::span(sorted_).first(sorted_count_).subspan(taken_);
  const auto is_later = [this](const auto& a, const auto& b) { return before(b, a); };
  check_invariant(std::ranges::is_sorted(waiting, {}, &Prediction::offset) &&
                      std::ranges::is_heap(soon_, is_later),
                  "the event queue is in order");
  BySlot<std::uint8_t> filed(bodies_ + 1);
  const auto note = [&](const Prediction& prediction) {
    if (is_current(prediction)) filed[prediction.body] = 1;
    const Prediction twin{prediction.offset, or_nobody(prediction.target), prediction.body};
    if (is_current(twin)) filed[twin.body] = 1;
  };
  std::ranges::for_each(waiting, note);
  std::ranges::for_each(soon_, note);
  note(latest_);
  const auto bucket_of = [this](Slot body) {
    return place_of(entries_[body].offset) >> kPlaceBits;
  };
  for (std::uint32_t bucket = next_bucket_; bucket < bucket_count_; ++bucket) {
    for (const Slot body : std::span(buckets_[bucket]).first(bucket_sizes_[bucket])) {
      if (bucket_of(body) == bucket) filed[body] = 1;
    }
  }
  for (Slot body{}; body < Slot{bodies_}; ++body) {
    const bool awaits_window = !window_is_last_ && bucket_of(body) >= bucket_count_;
    check_invariant(filed[body] != 0 || awaits_window || entries_[body].offset > horizon_,
                    "each prediction is in the event queue");
  }
}

}  // namespace carom
