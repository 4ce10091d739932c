#include "format/text/decoder.hpp"

#include <gtest/gtest.h>

#include "format/text/utf8.hpp"

namespace carom {
namespace {

using namespace std::string_literals;

std::string decoded_in_pieces(const std::string& bytes, std::size_t piece) {
  TextDecoder decoder;
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += piece) {
    text += decoder.decode(bytes.substr(at, piece), false);
  }
  return text + decoder.decode("", true);
}

TEST(TextDecoder, GivesTheSameTextHoweverTheBytesArrive) {
  const std::string text = "\u00E9\n\U0001F3B1\n";
  for (const std::string& bytes :
       {"\u00E9\r\n\U0001F3B1\r"s, "\uFEFF" + text, "\xFF\xFE\xE9\0\r\0\n\0\x3C\xD8\xB1\xDF\n\0"s,
        "\xFE\xFF\0\xE9\0\n\xD8\x3C\xDF\xB1\0\n"s,
        "\xFF\xFE\0\0\xE9\0\0\0\n\0\0\0\xB1\xF3\x01\0\n\0\0\0"s}) {
    for (std::size_t piece = 1; piece <= bytes.size(); ++piece) {
      EXPECT_EQ(decoded_in_pieces(bytes, piece), text) << excerpt(bytes) << " by " << piece;
    }
  }
}

TEST(TextDecoder, WhatIsInvalidStaysInvalidAndSparesTheRest) {
  EXPECT_EQ(decoded_in_pieces("\xFF\xFE\x3C\xD8x\0y"s, 3), "\xFFx\xFF");
  EXPECT_EQ(decoded_in_pieces("\xFF"s, 1), "\xFF");
  EXPECT_EQ(find_not_utf8("\u00E9\xE9x"), 2);
  EXPECT_EQ(find_not_utf8("\xED\xA0\x80"), 0) << "a surrogate";
}

}  // namespace
}  // namespace carom
