#include "tools/fast_number.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <random>

#include "core/numbers/compensated.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

void expect_usual_text(double number) {
  for (const double each : {number, -number}) {
    std::array<char, kNumberRoom> text{};
    ASSERT_EQ(std::string(text.data(), put_number(text.data(), each)), number_text(each));
  }
}

TEST(FastNumber, WritesWhatTheStandardLibraryDoes) {
  for (const double number : {0.0, 0.1, 0.5, 1200.0, 5e-324, 1.7976931348623157e308, kInfinity}) {
    expect_usual_text(number);
  }
  std::mt19937_64 random(1);
  for (int exponent = -7; exponent <= 17; ++exponent) {
    const double power = std::pow(10, exponent);
    for (const double number : {just_before(power), power, std::nextafter(power, kInfinity)}) {
      expect_usual_text(number);
    }
    for (int round = 0; round < 2000; ++round) {
      const double fraction = std::generate_canonical<double, 53>(random);
      const double steps = std::pow(10, round % 18);
      expect_usual_text(fraction * power);
      expect_usual_text(std::round(fraction * steps) * power / steps);
    }
  }
}

}  // namespace
}  // namespace carom
