#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/trust/grade.hpp"
#include "format/scene/answers_file.hpp"

namespace carom {

/// The grade of one answer.
struct Mark {
  std::optional<std::size_t> query{};  ///< Its index; none for an answer too many.
  std::optional<std::size_t> line{};   ///< None for a missing answer.
  Grade grade{};
  std::string fault{};  ///< Of a line that stands where an answer should, and is none.
};

/// Lines in a row that are no answers and take no answer's place.
struct SkippedLines {
  std::size_t first = 0;
  std::size_t count = 0;
  std::string fault;  ///< Of the first.
};

/// The grades of one file of answers.
struct Sheet {
  std::string file;
  std::vector<Mark> marks{};  ///< Of each query in order, then of the answers too many.
  std::vector<SkippedLines> skipped{};
  std::string unreadable{};  ///< Why the file could not be read, if so.

  [[nodiscard]] std::size_t count(Verdict verdict) const;
  [[nodiscard]] std::size_t skipped_lines() const;

  /// Whether there are answers, and none could be called right or wrong.
  [[nodiscard]] bool is_ungraded() const;

  /// Whether none is wrong or missing. To pass `strictly`, some must be graded and no line skipped.
  [[nodiscard]] bool passes(bool strictly) const;
};

/// Pairs answers with queries, in order. A line that is no answer shifts none: it is skipped,
/// unless answers are lacking and the next one fits better if the line takes a place.
[[nodiscard]] Sheet mark_lines(const Grader& grader, const std::string& file,
                               std::span<const AnswerLine> lines);

}  // namespace carom
