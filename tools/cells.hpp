#pragma once

#include <string>

namespace carom {

/// A field of CSV that stays text, in a spreadsheet too.
[[nodiscard]] std::string csv_text(std::string text);

/// An error in a table: two digits, or `-` where it is not known.
[[nodiscard]] std::string error_text(double error);

}  // namespace carom
