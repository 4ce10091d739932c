#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/trust/grade.hpp"
#include "core/trust/trust.hpp"
#include "format/scene/answers_file.hpp"

namespace carom {

/// What `carom trust` prints.
[[nodiscard]] std::string trust_text(const Scene& scene, const TrustReport& report);
[[nodiscard]] std::string trust_json(const Scene& scene, const TrustReport& report);

/// The grade of one line of somebody's output.
struct Mark {
  std::optional<Query> query{};       ///< None for a line too many.
  std::optional<std::size_t> line{};  ///< None for a missing answer.
  Grade grade{};
  std::string remark{};
};

/// Pairs lines with queries, in order. A line too many, or one that cannot be read, is wrong.
[[nodiscard]] std::vector<Mark> mark_lines(const Scene& scene, const TrustReport& report,
                                           std::span<const AnswerLine> lines, double within);

/// Whether none is wrong or missing.
[[nodiscard]] bool passes(std::span<const Mark> marks);

/// What `carom grade` prints.
[[nodiscard]] std::string marks_text(std::span<const Mark> marks);
[[nodiscard]] std::string marks_json(std::span<const Mark> marks, double within);

}  // namespace carom
