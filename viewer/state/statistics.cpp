#include "viewer/state/statistics.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/errors.hpp"
#include "core/history/record_cursor.hpp"

namespace carom {
namespace {

/// Up to this many stretches with listed events are read. With more, the index is fine enough.
constexpr std::size_t kMostStretchesRead = 8;

std::size_t bin_of(double fraction, std::size_t bins) {
  const double bin = fraction * static_cast<double>(bins);
  return bin < static_cast<double>(bins) ? static_cast<std::size_t>(std::max(bin, 0.0)) : bins - 1;
}

void add_exact_times(RecordCursor records, double end, std::vector<float>& counts) {
  while (const std::optional<Record> record = records.next()) {
    if (record->event != nullptr && is_listed(record->event->kind())) {
      ++counts[bin_of(record->time() / end, counts.size())];
    }
  }
}

/// Spreads `count` over the fractions of the timeline from `from` to `to`.
void add_evenly(double count, double from, double to, std::vector<float>& counts) {
  const std::size_t first = bin_of(from, counts.size());
  const std::size_t last = bin_of(to, counts.size());
  const double width = 1 / static_cast<double>(counts.size());
  for (std::size_t bin = first; bin <= last; ++bin) {
    const double left = static_cast<double>(bin) * width;
    const double overlap = std::min(to, left + width) - std::max(from, left);
    counts[bin] += static_cast<float>(first == last ? count : count * overlap / (to - from));
  }
}

}  // namespace

std::vector<float> speed_histogram(const Scene& scene, std::span<const BodyState> states,
                                   double top, std::size_t bins) {
  std::vector<float> counts(bins);
  for (std::size_t body = 0; body < states.size(); ++body) {
    if (scene.bodies[body].fixed || is_absent(states[body])) continue;
    ++counts[bin_of(length(states[body].velocity / top), bins)];
  }
  return counts;
}

std::vector<float> event_density(const ChunkSource& source, double end, std::size_t bins) {
  std::vector<float> counts(bins);
  if (bins == 0 || !(end > 0)) return counts;
  const std::span<const ChunkInfo> chunks = source.chunks();
  std::vector<std::size_t> eventful;
  for (std::size_t index = 1; index < chunks.size(); ++index) {
    if (chunks[index].progress.listed > chunks[index - 1].progress.listed)
      eventful.push_back(index);
  }
  for (const std::size_t index : eventful) {
    if (eventful.size() <= kMostStretchesRead && chunks[index].kind == ChunkKind::stretch) {
      try {
        add_exact_times(RecordCursor(source, index, index + 1), end, counts);
        continue;
      } catch (const IoError&) {  // NOLINT(bugprone-empty-catch)
        // The index still knows how many there were.
      }
    }
    const Progress& before = chunks[index - 1].progress;
    const Progress& after = chunks[index].progress;
    add_evenly(static_cast<double>(after.listed - before.listed),
               std::max(before.covers, 0.0) / end, std::max(after.covers, 0.0) / end, counts);
  }
  return counts;
}

}  // namespace carom
