#pragma once

#include <string>

namespace carom {

/// Appends the shortest text that reads back to `number`: `7`, never `7.0` or `-0`, with an
/// exponent only below 1e-5 or from 1e16. The locale plays no part.
void append_number(std::string& text, double number);

/// The text that `append_number` appends.
[[nodiscard]] std::string number_text(double number);

/// A positive number to one significant digit, as a user would type it: `0.05`, `300`, `5e7`.
[[nodiscard]] std::string one_digit_text(double number);

}  // namespace carom
