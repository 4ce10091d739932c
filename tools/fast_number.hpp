#pragma once

#include <cstddef>

namespace carom {

/// How many bytes `put_number` may touch.
inline constexpr std::size_t kNumberRoom = 48;

/// Writes `number_text(number)`, in a third of the time, and returns its end. Turning numbers into
/// text is most of the work of `carom events`.
char* put_number(char* out, double number);

}  // namespace carom
