#include "viewer/state/query_marks.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

double time_of(const QueryMark& mark) { return mark.query.time; }

}  // namespace

QueryMarks::QueryMarks(const Scene& scene) {
  for (std::size_t index = 0; index < scene.queries.size(); ++index) {
    const Query& query = scene.queries[index];
    if (query.time >= 0 && std::isfinite(query.time)) marks_.push_back({query, index + 1});
  }
  std::ranges::stable_sort(marks_, {}, time_of);
}

std::span<const QueryMark> QueryMarks::from(double time) const {
  return {std::ranges::lower_bound(marks_, time, {}, time_of), marks_.end()};
}

const QueryMark* QueryMarks::step(double time, bool backwards) {
  std::ptrdiff_t next = std::ssize(marks_) - std::ssize(from(time)) - (backwards ? 1 : 0);
  if (stepped_to_ && time_of(marks_[*stepped_to_]) == time)
    next = *stepped_to_ + (backwards ? -1 : 1);
  if (next < 0 || next == std::ssize(marks_)) return nullptr;
  stepped_to_ = next;
  return &marks_[next];
}

}  // namespace carom
