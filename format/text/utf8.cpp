#include "format/text/utf8.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

namespace carom {

char32_t take_code_point(std::string_view& text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t size = utf8proc_iterate(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  text.remove_prefix(size > 0 ? static_cast<std::size_t>(size) : 1);
  return size > 0 ? static_cast<char32_t>(code) : kNotUtf8;
}

std::size_t find_not_utf8(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    if (take_code_point(rest) == kNotUtf8) return text.size() - rest.size() - 1;
  }
  return std::string_view::npos;
}

std::string excerpt(std::string_view text) {
  constexpr int kLongest = 48;
  std::string shown = "`";
  for (int count = 0; count < kLongest && !text.empty(); ++count) {
    const std::string_view before = text;
    const char32_t code = take_code_point(text);
    const std::string_view bytes = before.substr(0, before.size() - text.size());
    if (code == '\t') {
      shown += ' ';
    } else if (code < ' ' || (code >= 0x7F && code < 0xA0) || code == kNotUtf8) {
      for (const char byte : bytes)
        shown += fmt::format("\\x{:02X}", static_cast<unsigned char>(byte));
    } else {
      shown += bytes;
    }
  }
  return shown + (text.empty() ? "`" : "...`");
}

}  // namespace carom
