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

std::string one_digit_text(double number) {
  std::array<char, 16> digits{};
  std::to_chars(digits.data(), digits.data() + digits.size() - 1, number,
                std::chars_format::scientific, 0);
  const std::string digit(1, digits[0]);
  const int exponent = std::stoi(&digits[2]);  // It follows the digit and an `e`.
  if (std::abs(exponent) > 2) return digit + "e" + std::to_string(exponent);
  const auto zeros = static_cast<std::size_t>(std::abs(exponent));
  return exponent >= 0 ? digit + std::string(zeros, '0')
                       : std::string("0.").append(zeros - 1, '0') + digit;
}

}  // namespace carom
