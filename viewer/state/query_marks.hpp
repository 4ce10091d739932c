#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/scene/scene.hpp"

namespace carom {

struct QueryMark {
  Query query;
  std::size_t number = 0;  ///< Its place in the scene, from 1.
};

/// The queries of a scene that have a place on the timeline.
class QueryMarks {
 public:
  explicit QueryMarks(const Scene& scene);

  /// Those at `time` or later, by time.
  [[nodiscard]] std::span<const QueryMark> from(double time) const;

  /// The one after or before `time`. Those of one time come one by one. Null if there is none.
  [[nodiscard]] const QueryMark* step(double time, bool backwards);

 private:
  std::vector<QueryMark> marks_;
  std::optional<std::ptrdiff_t> stepped_to_;
};

}  // namespace carom
