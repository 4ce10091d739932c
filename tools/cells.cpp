#include "tools/cells.hpp"

#include <fmt/format.h>

#include <cmath>

namespace carom {

std::string csv_text(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string error_text(double error) {
  if (!std::isfinite(error)) return "-";
  return error == 0 ? "0" : fmt::format("{:.1e}", error);
}

}  // namespace carom
