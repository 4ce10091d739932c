#include "core/numbers/number_text.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace carom {

void append_number(std::string& text, double number) {
  if (number == 0 || std::isnan(number)) {
    text += number == 0 ? "0" : "nan";
    return;
  }
  const double size = std::abs(number);
  const auto style =
      size >= 1e-5 && size < 1e16 ? std::chars_format::fixed : std::chars_format::scientific;
  std::array<char, 32> digits{};
  char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), number, style).ptr;
  text.append(digits.data(), end);
}

std::string number_text(double number) {
  std::string text;
  append_number(text, number);
  return text;
}

}  // namespace carom
