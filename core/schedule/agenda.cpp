#include "core/schedule/agenda.hpp"

#include <cstring>
#include <limits>

#include "core/huge_pages.hpp"

namespace carom {
namespace {

/// With no more bodies than this, the heap alone is quickest.
constexpr std::size_t kFewBodies = 64;

/// How many appointments should fall due in a bucket.
constexpr double kBucketLoad = 24;

/// The pace of events is judged by the earliest `kEarlySamples` appointments of `kSamples` bodies.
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

void Agenda::reset(std::span<const BodyId> ids, double horizon) {
  ids_ = ids;
  bodies_ = static_cast<BodyId>(ids.size());
  reserve_table(entries_, ids.size() + 1);
  entries_.assign(ids.size() + 1, Entry{});
  changes_.resize(ids.size() + 1);
  horizon_ = std::min(horizon, std::numeric_limits<double>::max());
  latest_ = {.offset = 0};
  window_start_ = end_place_ = 0;
  window_is_last_ = false;
  bucket_count_ = next_bucket_ = 0;
  bucket_sizes_.assign(1, 0);
  sorted_count_ = taken_ = 0;
  soon_.clear();
}

std::uint64_t Agenda::rank(const Appointment& appointment) const {
  if (appointment.partner == kLeavesSkin) return 0;
  const std::uint64_t own = ids_[appointment.body];
  const std::uint64_t other =
      appointment.has_body_partner() ? ids_[appointment.partner] : appointment.partner;
  return std::min(own, other) << 32 | std::max(own, other);
}

/// A full bucket shows that the pace has quickened, so the window ends before it if it may.
void Agenda::file_elsewhere(Appointment appointment, std::uint32_t bucket) {
  if (bucket < std::max(next_bucket_, least_bucket_count_)) {
    push_soon(appointment);
    return;
  }
  bucket_count_ = bucket;
  bucket_sizes_[bucket] = 0;
  end_place_ = bucket << kPlaceBits;
  window_is_last_ = false;
}

void Agenda::push_soon(Appointment appointment) {
  if (appointment.offset > horizon_) return;
  soon_.push_back(appointment);
  std::ranges::push_heap(soon_, [this](const auto& a, const auto& b) { return before(b, a); });
}

Appointment Agenda::pop_soon() {
  std::ranges::pop_heap(soon_, [this](const auto& a, const auto& b) { return before(b, a); });
  const Appointment earliest = soon_.back();
  soon_.pop_back();
  return earliest;
}

void Agenda::replenish() {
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
double Agenda::most_buckets() const { return bodies_ / kBucketLoad; }

void Agenda::choose_window() {
  const std::size_t bodies = bodies_;
  window_start_ = latest_.offset;
  std::array<double, kSamples> samples;
  first_sample_ = (first_sample_ + 1) % bodies;
  for (std::size_t k = 0; k < kSamples; ++k) {
    samples[k] = entries_[(first_sample_ + k * bodies / kSamples) % bodies].offset;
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

void Agenda::open_window() {
  if (bodies_ <= kFewBodies) {
    window_is_last_ = true;
    next_bucket_ = 1;
    for (BodyId body = 0; body < bodies_; ++body) {
      push_soon({entries_[body].offset, body, entries_[body].partner});
    }
    return;
  }
  choose_window();
  next_bucket_ = 0;
  if (buckets_.size() <= bucket_count_) {
    reserve_table(buckets_, static_cast<std::size_t>(most_buckets()) + 2);
    buckets_.resize(bucket_count_ + 1);
  }
  bucket_sizes_.assign(bucket_count_ + 1, 0);
  for (BodyId body = 0; body < bodies_; ++body) {
    file({entries_[body].offset, body, entries_[body].partner});
  }
}

void Agenda::sort_bucket() {
  // A key is a place in the bucket and then a number, so that no two are equal.
  constexpr int kNumberBits = 16 - kPlaceBits;
  static_assert(kBucketRoom <= 1U << kNumberBits);
  std::array<std::int16_t, (kBucketRoom / kKeysAtOnce + 1) * kKeysAtOnce> keys{};
  std::array<BodyId, kBucketRoom> due;
  std::uint32_t count = 0;
  for (const BodyId body : std::span(buckets_[next_bucket_]).first(bucket_sizes_[next_bucket_])) {
    const std::uint32_t place = place_of(entries_[body].offset) - (next_bucket_ << kPlaceBits);
    keys[count] = static_cast<std::int16_t>((place << kNumberBits | count) - 0x8000);
    due[count] = body;
    count += place < 1U << kPlaceBits ? 1 : 0;
  }
  if (++next_bucket_ < bucket_count_ && bodies_ >= kPrefetchFrom) {
    for (const BodyId body : std::span(buckets_[next_bucket_]).first(bucket_sizes_[next_bucket_])) {
      prefetch(entries_[body]);
    }
    for (std::size_t k = 0; k < kBucketRoom; k += 16) prefetch(buckets_[next_bucket_ + 1][k]);
  }
  if (count == 0) return;

  const auto below = count_below(keys, count);
  for (std::uint32_t k = 0; k < count; ++k) {
    const Entry& entry = entries_[due[k]];
    by_place_[static_cast<std::size_t>(below[k])] = {entry.offset, due[k], entry.partner};
  }
  append_in_order(std::span(by_place_).first(count));
}

void Agenda::append_in_order(std::span<const Appointment> by_place) {
  std::memmove(sorted_.data(), &sorted_[taken_], kLookahead * sizeof(Appointment));
  std::size_t size = sorted_count_ - taken_;
  Appointment last{.offset = -kInfinity};
  for (const Appointment& next : by_place) {
    // Sums of truth values stand for branches that nobody could predict.
    const int twin = int{next.offset >= last.offset} & int{next.offset <= last.offset} &
                     int{next.body == last.partner} & int{next.partner == last.body};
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

}  // namespace carom
