#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/scene/scene.hpp"

namespace carom {

/// A line of somebody's output.
struct AnswerLine {
  std::size_t line = 0;
  std::optional<BodyState> state{};  ///< All not-a-number for `nan nan nan nan`.
  std::string fault{};               ///< Why there is no state.
};

/// Reads lines of `x y vx vy`, in any form that a scene's rows may have. A line that cannot be read
/// keeps its place. Words before the first numbers are skipped where there are more lines than
/// `expected`. Throws InputError only for what is not text.
[[nodiscard]] std::vector<AnswerLine> parse_answers(std::string_view bytes, const std::string& name,
                                                    std::size_t expected);

}  // namespace carom
