#include "core/schedule/agenda.hpp"

#include <array>
#include <numeric>

namespace carom {
namespace {

/// With no more appointments than this, one heap is quickest.
constexpr std::size_t kFewAppointments = 64;
constexpr std::size_t kBucketSize = 32;

/// With fewer bodies, their stamps stay in the cache by themselves.
constexpr std::size_t kPrefetchStampsFrom = 1U << 15;

/// Insertion sort finishes the job unless more than this many share a place.
constexpr std::uint32_t kLongestRun = 24;

}  // namespace

void Agenda::reset(std::span<const BodyId> ids) {
  ids_ = ids;
  stamps_.resize(ids.size());
  buckets_[kLate].clear();
  soon_.clear();
  sorted_.clear();
  for (; next_bucket_ < bucket_count_; ++next_bucket_) buckets_[next_bucket_].clear();
  taken_ = 0;
  window_start_ = rate_ = 0;
  const bool few = ids.size() <= kFewAppointments;
  window_end_ = few ? kInfinity : -1;
  next_bucket_ = bucket_count_ = 1;
}

std::uint64_t Agenda::rank(const Appointment& appointment) const {
  if (appointment.partner == kLeavesSkin) return 0;
  const std::uint64_t own = ids_[appointment.body];
  const std::uint64_t other =
      appointment.has_body_partner() ? ids_[appointment.partner] : appointment.partner;
  return std::min(own, other) << 32 | std::max(own, other);
}

void Agenda::push_soon(const Appointment& appointment) {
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
  while (sorted_.size() - taken_ <= kLookahead) {
    if (next_bucket_ < bucket_count_) {
      sort_bucket();
    } else if (!buckets_[kLate].empty() && taken_ == sorted_.size() && soon_.empty()) {
      deal_window();
    } else {
      return;
    }
  }
}

void Agenda::deal_window() {
  std::vector<Appointment>& late = buckets_[kLate];
  std::array<double, 31> sample{};
  for (std::size_t k = 0; k < sample.size(); ++k) {
    sample[k] = late[k * late.size() / sample.size()].offset;
  }
  std::ranges::sort(sample);
  window_start_ = std::max(0.0, window_end_);
  window_end_ = late.size() <= kFewAppointments ? sample.back() : sample[sample.size() / 2];
  const std::size_t buckets = std::min(late.size() / 2 / kBucketSize, kMostBuckets);
  const double width = window_end_ - window_start_;
  rate_ = width > 0x1p-900 ? static_cast<double>(buckets) / width : 0;
  bucket_count_ = bucket_of(window_end_) + 1;
  next_bucket_ = 0;
  // In blocks, each split without a branch: which side an appointment is on is a coin toss.
  std::array<Appointment, 256> due;
  std::size_t kept = 0;
  for (std::size_t next = 0; next < late.size();) {
    std::size_t count = 0;
    for (const std::size_t end = std::min(late.size(), next + due.size()); next < end; ++next) {
      const std::size_t stays = late[next].offset > window_end_ ? 1 : 0;
      late[kept] = due[count] = late[next];
      kept += stays;
      count += 1 - stays;
    }
    for (const Appointment& appointment : std::span(due).first(count)) {
      buckets_[bucket_of(appointment.offset)].push_back(appointment);
    }
  }
  late.resize(kept);
}

void Agenda::sort_bucket() {
  std::vector<Appointment>& bucket = buckets_[next_bucket_];
  std::size_t count = 0;
  for (const Appointment& appointment : bucket) {
    const bool current = is_current(appointment);
    bucket[count] = appointment;
    count += current ? 1 : 0;
  }
  sorted_.erase(sorted_.begin(), sorted_.begin() + static_cast<std::ptrdiff_t>(taken_));
  taken_ = 0;
  const std::size_t kept = sorted_.size();
  sorted_.resize(kept + count);
  const std::span<Appointment> from(bucket.data(), count);
  const std::span<Appointment> to(sorted_.data() + kept, count);

  // A counting sort by place within the bucket leaves little for comparisons to do.
  const auto places = static_cast<double>(2 * count);
  const auto first_place = static_cast<double>(next_bucket_);
  const auto slot = [&](const Appointment& appointment) {
    const double place = (place_of(appointment.offset) - first_place) * places;
    return static_cast<std::size_t>(static_cast<std::int64_t>(std::max(0.0, place)));
  };
  counts_.assign(2 * count + 1, 0);
  std::uint32_t longest_run = 0;
  for (const Appointment& appointment : from) {
    longest_run = std::max(longest_run, ++counts_[slot(appointment)]);
  }
  std::exclusive_scan(counts_.begin(), counts_.end(), counts_.begin(), 0U);
  for (const Appointment& appointment : from) to[counts_[slot(appointment)]++] = appointment;
  if (longest_run > kLongestRun) {
    std::ranges::sort(to, [this](const auto& a, const auto& b) { return before(a, b); });
  } else {
    for (std::size_t k = 1; k < count; ++k) {
      for (std::size_t at = k; at > 0 && before(to[at], to[at - 1]); --at)
        std::swap(to[at], to[at - 1]);
    }
  }
  bucket.clear();
  if (++next_bucket_ < bucket_count_ && ids_.size() >= kPrefetchStampsFrom) {
    for (const Appointment& appointment : buckets_[next_bucket_]) prefetch_stamps(appointment.body);
  }
}

}  // namespace carom
