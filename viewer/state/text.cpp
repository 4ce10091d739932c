#include "viewer/state/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/numbers/number_text.hpp"
#include "format/text/number.hpp"

namespace carom {

std::optional<double> typed_number(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  const std::optional<double> number = read_number(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::string count_text(std::uint64_t count) {
  std::string text = std::to_string(count);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

std::string length_text(double metres) {
  if (metres >= 1e3 && metres < 1e8) return fmt::format("{:g} km", metres / 1e3);
  if (metres >= 1e-3 && metres < 0.1) return fmt::format("{:g} mm", metres * 1e3);
  if (metres >= 1e-6 && metres < 1e-3) return fmt::format("{:g} µm", metres * 1e6);
  return fmt::format("{:g} m", metres);
}

std::string duration_text(double seconds) {
  return seconds >= 1e4 && seconds < 1e7
             ? count_text(static_cast<std::uint64_t>(std::round(seconds))) + " s"
             : fmt::format("{:.4g} s", seconds);
}

std::string running_time_text(double time, double speed) {
  const int decimals = std::clamp(2 - static_cast<int>(std::floor(std::log10(speed))), 0, 20);
  return time < 1e15 ? fmt::format("{:.{}f}", time, decimals) : number_text(time);
}

}  // namespace carom
