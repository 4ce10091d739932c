#include "core/engine/event_merge.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "core/base/parallel.hpp"
#include "core/base/prefetch.hpp"

namespace carom {
namespace {

/// The window is cut into slices of about this many events, which are sorted side by side.
constexpr std::uint64_t kSliceSize = 8192;
constexpr std::size_t kSlicesPerThread = 4;

constexpr std::size_t kFetchAhead = 16;

struct EventPlace {
  double offset = 0;
  std::uint32_t part = 0;
  std::uint32_t event = 0;
};

const SimpleEvent& event_of(std::span<const Part> parts, const EventPlace& entry) {
  return parts[entry.part].account().log.events()[entry.event];
}

/// How many events are at or before `offset`.
std::uint32_t count_to(const Part& part, double offset) {
  const std::span<const SimpleEvent> events = part.account().log.events();
  return static_cast<std::uint32_t>(
      std::ranges::upper_bound(events, offset, {}, &SimpleEvent::offset) - events.begin());
}

/// The events after the offset `from` and up to `until`, in order.
void sort_slice(std::span<const Part> parts, double from, double until,
                std::vector<EventPlace>& sorted) {
  std::vector<EventPlace> entries;
  entries.reserve(2 * kSliceSize);
  for (std::uint32_t part = 0; part < parts.size(); ++part) {
    const std::span<const SimpleEvent> events = parts[part].account().log.events();
    const std::uint32_t end = count_to(parts[part], until);
    for (std::uint32_t event = count_to(parts[part], from); event < end; ++event) {
      entries.push_back({events[event].offset, part, event});
    }
  }

  // Events are spread evenly, so counting them into as many buckets leaves little to sort.
  const auto buckets = static_cast<double>(entries.size());
  const double scale = buckets / (until - from);
  const auto bucket_of = [&](const EventPlace& entry) {
    return static_cast<std::size_t>(std::min(buckets, (entry.offset - from) * scale));
  };
  std::vector<std::uint32_t> ends(entries.size() + 1);
  for (const EventPlace& entry : entries) ++ends[bucket_of(entry)];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  sorted.resize(entries.size());
  for (const EventPlace& entry : entries) sorted[ends[bucket_of(entry)]++] = entry;

  const auto is_before = [&](const EventPlace& a, const EventPlace& b) {
    if (a.offset != b.offset) return a.offset < b.offset;
    return event_of(parts, a).rank() < event_of(parts, b).rank();
  };
  for (std::size_t k = 1; k < sorted.size(); ++k) {
    if (!is_before(sorted[k], sorted[k - 1])) continue;
    const std::size_t bucket = bucket_of(sorted[k]);
    std::sort(sorted.begin() + (bucket > 0 ? ends[bucket - 1] : 0), sorted.begin() + ends[bucket],
              is_before);
    k = ends[bucket] - 1;
  }
}

}  // namespace

double offset_of_event(std::span<const Part> parts, std::uint64_t number) {
  // The bits of a positive double rise with it.
  std::uint64_t low = 0;
  auto high = std::bit_cast<std::uint64_t>(kInfinity);
  while (low < high) {
    const std::uint64_t middle = std::midpoint(low, high);
    std::uint64_t count = 0;
    for (const Part& part : parts) count += count_to(part, std::bit_cast<double>(middle));
    if (count >= number) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return std::bit_cast<double>(low);
}

void merge_events(std::span<const Part> parts, double from, double until, RunState& state) {
  std::uint64_t events = 0;
  std::uint64_t listed = 0;
  for (const Part& part : parts) {
    events += part.account().log.events().size();
    listed += part.account().log.listed();
  }
  if (!state.recorder().has_sink()) {
    state.adopt_counts(events, listed);
    return;
  }
  const std::size_t count = events / kSliceSize + 1;
  const auto start_of = [&](std::size_t slice) {
    if (slice == 0) return just_before(from);
    const double share = static_cast<double>(slice) / static_cast<double>(count);
    return slice == count ? until : std::min(until, from + (until - from) * share);
  };
  std::vector<std::vector<EventPlace>> slices(kSlicesPerThread * usable_threads());
  for (std::size_t first = 0; first < count; first += slices.size()) {
    slices.resize(std::min(slices.size(), count - first));
    parallel_for(slices.size(), [&](std::size_t k) {
      sort_slice(parts, start_of(first + k), start_of(first + k + 1), slices[k]);
    });
    for (const std::vector<EventPlace>& slice : slices) {
      for (std::size_t k = 0; k < slice.size(); ++k) {
        prefetch(event_of(parts, slice[std::min(k + kFetchAhead, slice.size() - 1)]));
        const EventPlace& entry = slice[k];
        state.adopt_event(event_of(parts, entry),
                          parts[entry.part].account().log.spins_of(entry.event));
      }
    }
  }
}

}  // namespace carom
