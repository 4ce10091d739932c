#pragma once

#include <string>

#include "tools/grading/sheet.hpp"

namespace carom {

/// Why a mark is what it is, and the hints; empty if the error says it all.
[[nodiscard]] std::string remark_on(const Grader& grader, const Mark& mark);

[[nodiscard]] std::string remark_on(const SkippedLines& lines);

/// What a grader should know of a whole sheet beside its counts; often nothing.
[[nodiscard]] std::string remark_on(const Sheet& sheet);

}  // namespace carom
