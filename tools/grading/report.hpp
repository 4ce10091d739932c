#pragma once

#include <span>
#include <string>

#include "tools/grading/sheet.hpp"

namespace carom {

// What `carom grade` prints. `strict` is as in `Sheet::passes`.

/// A table for each sheet, under its file's name if there are several.
[[nodiscard]] std::string sheets_text(const Grader& grader, std::span<const Sheet> sheets);

/// An object for one sheet, and an array of them for several.
[[nodiscard]] std::string sheets_json(const Grader& grader, std::span<const Sheet> sheets,
                                      bool strict);

/// The score sheet: a row for each.
[[nodiscard]] std::string sheets_csv(std::span<const Sheet> sheets, bool strict);

}  // namespace carom
