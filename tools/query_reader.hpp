#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/scene/scene.hpp"

namespace carom {

/// Queries as the user wrote them. One that cannot be read keeps its place, so that the lines of
/// the answers still match.
struct QueryBatch {
  std::vector<Query> queries;
  std::map<std::size_t, std::string> unreadable;  ///< The reasons, by index.

  void add(std::string_view time, std::string_view body);

  /// Adds the pairs of a line. Blanks, semicolons or one comma part them, and `#` begins a comment.
  void add_line(std::string_view line);

 private:
  void add_unreadable(std::string_view found, const std::string& expected);
};

/// Reads queries from a file, a pipe or a terminal.
class QueryReader {
 public:
  explicit QueryReader(int descriptor) : descriptor_(descriptor) {}

  /// Waits for a query, and then takes all that come in a rush with it. So one that is typed is
  /// returned at once, and a million from a pipe together. Empty at the end of the input.
  [[nodiscard]] QueryBatch next_batch();

 private:
  void read_into(QueryBatch& batch);

  int descriptor_;
  std::string partial_line_;
  bool ended_ = false;
};

}  // namespace carom
