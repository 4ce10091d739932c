#include "format/text/number.hpp"

#include <fast_float/fast_float.h>

namespace carom {

// Before its version 20, libc++ has no std::from_chars for doubles.
std::optional<double> read_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const char* const start = text.data();
  const char* const end = start + text.size();
  double number = 0;
  const auto [stop, error] = fast_float::from_chars(start, end, number);
  if (error == std::errc::invalid_argument || stop != end) return std::nullopt;
  return number;
}

}  // namespace carom
