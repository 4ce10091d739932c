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
  std::optional<BodyState> state{};  ///< None for a line that is no answer. It may hold NaN.
  BodyState rounding{};              ///< The most that printing has changed each number by.
  std::string fault{};               ///< Why there is no state.
};

/// Reads lines of `x y vx vy`, in any form that a scene's rows may have. A header that names these
/// four gives their order, and is not returned. Throws InputError only for what is not text.
[[nodiscard]] std::vector<AnswerLine> parse_answers(std::string_view bytes,
                                                    const std::string& name);

}  // namespace carom
