#include "format/text/decoder.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <utility>

#include "core/base/errors.hpp"

namespace carom {
namespace {

using namespace std::string_view_literals;

struct Encoding {
  std::string_view mark;
  const char* name;
  std::size_t unit;
};

constexpr std::array kEncodings{
    Encoding{"\xEF\xBB\xBF"sv, "UTF-8", 1}, Encoding{"\xFF\xFE\0\0"sv, "UTF-32LE", 4},
    Encoding{"\0\0\xFE\xFF"sv, "UTF-32BE", 4}, Encoding{"\xFF\xFE"sv, "UTF-16LE", 2},
    Encoding{"\xFE\xFF"sv, "UTF-16BE", 2}};

}  // namespace

std::string TextDecoder::decode(std::string bytes, bool is_last) {
  bytes.insert(0, std::exchange(pending_, {}));
  if (unit_ == 0 && !read_mark(bytes, is_last)) {
    pending_ = std::move(bytes);
    return {};
  }
  std::string text = converter_ ? convert(std::move(bytes), is_last) : std::move(bytes);
  unify_line_ends(text);
  return text;
}

bool TextDecoder::read_mark(std::string& bytes, bool is_last) {
  for (const auto& [mark, name, unit] : kEncodings) {
    if (bytes.starts_with(mark)) {
      bytes.erase(0, mark.size());
      unit_ = unit;
      if (unit == 1) return true;
      const iconv_t opened = iconv_open("UTF-8", name);
      if (reinterpret_cast<std::intptr_t>(opened) == -1) {
        throw IoError(std::string("this system's iconv cannot read ") + name);
      }
      converter_.reset(opened);
      return true;
    }
    if (!is_last && mark.starts_with(bytes)) return false;
  }
  unit_ = 1;
  return true;
}

std::string TextDecoder::convert(std::string bytes, bool is_last) {
  std::string text(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t left = bytes.size();
  std::size_t room = text.size();
  while (iconv(converter_.get(), &from, &left, &to, &room) == static_cast<std::size_t>(-1)) {
    if (errno == EINVAL && !is_last) break;  // The rest of a character is still to come.
    const std::size_t skipped = std::min(unit_, left);
    from += skipped;
    left -= skipped;
    *to++ = '\xFF';
    --room;
  }
  pending_.assign(from, left);
  text.resize(text.size() - room);
  return text;
}

void TextDecoder::unify_line_ends(std::string& text) {
  if (!after_return_ && text.find('\r') == std::string::npos) return;
  std::size_t size = 0;
  for (const char letter : text) {
    if (letter != '\n' || !after_return_) text[size++] = letter == '\r' ? '\n' : letter;
    after_return_ = letter == '\r';
  }
  text.resize(size);
}

}  // namespace carom
