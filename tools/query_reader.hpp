#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/scene/scene.hpp"
#include "format/scene/rows.hpp"
#include "format/text/decoder.hpp"

namespace carom {

/// Queries as the user wrote them. One that cannot be read keeps its place, so that the lines of
/// the answers still match.
struct QueryBatch {
  std::vector<Query> queries;
  std::map<std::size_t, std::string> unreadable;  ///< The reasons, by index.

  /// Adds a pair of words from the command line.
  void add(std::string_view time, std::string_view body);
  void add_unreadable(std::string reason);
};

/// Reads queries from standard input, in the forms of a course file's. What a comma means is judged
/// by all the rows of a file, but in a pipe by the rows so far, since later ones may wait for an
/// answer.
class QueryReader {
 public:
  QueryReader();

  /// Waits for a query, and then takes all that come in a rush with it. So one that is typed is
  /// returned at once, and a million from a pipe together. Empty at the end of the input.
  [[nodiscard]] QueryBatch next_batch();

 private:
  void receive();
  void take_lines(QueryBatch& batch);
  void take_row(const Row& row, QueryBatch& batch);

  TextDecoder decoder_;
  FieldReader fields_{"<stdin>"};
  ColumnOrder order_ = ColumnOrder::of_queries();
  std::string text_;  ///< Received, and from `taken_` on not yet read.
  std::size_t taken_ = 0;
  std::size_t unfinished_ = 0;  ///< Bytes at its end, of a line that is still arriving.
  std::size_t lines_ = 0;       ///< Read so far.
  bool in_heading_ = true;
  bool ended_ = false;
};

}  // namespace carom
