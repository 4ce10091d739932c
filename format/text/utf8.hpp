#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace carom {

inline constexpr char32_t kNotUtf8 = 0xFFFFFFFF;

/// Takes the first code point off `text`, which is not empty. For a byte that does not start valid
/// UTF-8, takes that byte and returns `kNotUtf8`.
[[nodiscard]] char32_t take_code_point(std::string_view& text);

/// The place of the first byte of `text` that is not UTF-8, or npos.
[[nodiscard]] std::size_t find_not_utf8(std::string_view text);

/// What a message says is expected in place of such bytes.
inline constexpr std::string_view kExpectedEncoding =
    "text in UTF-8, or in UTF-16 or UTF-32 with a byte-order mark; save the file as UTF-8";

/// Somebody's text for a message: in backticks and cut short. A control character, or a byte that
/// is not UTF-8, is written as in `\xA0`.
[[nodiscard]] std::string excerpt(std::string_view text);

}  // namespace carom
