#include "format/scene/source.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

#include "core/base/errors.hpp"

namespace carom {
namespace {

using namespace std::string_view_literals;

constexpr char32_t kReplacement = 0xFFFD;

bool is_surrogate(char32_t code) { return code >= 0xD800 && code < 0xE000; }

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  if (code > 0x10FFFF || is_surrogate(code)) code = kReplacement;
  const int more = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xFF80U >> more) | (code >> (6 * more)));
  for (int k = more - 1; k >= 0; --k) text += static_cast<char>(0x80 | ((code >> (6 * k)) & 0x3F));
}

struct WideEncoding {
  std::size_t width;
  bool big_endian;
  std::string_view mark;
};
constexpr std::array kWideEncodings{
    WideEncoding{4, false, "\xFF\xFE\0\0"sv}, WideEncoding{4, true, "\0\0\xFE\xFF"sv},
    WideEncoding{2, false, "\xFF\xFE"sv}, WideEncoding{2, true, "\xFE\xFF"sv}};

char32_t unit_at(std::string_view bytes, std::size_t index, const WideEncoding& encoding) {
  char32_t unit = 0;
  for (std::size_t k = 0; k < encoding.width; ++k) {
    const std::size_t byte = encoding.big_endian ? k : encoding.width - 1 - k;
    unit = unit << 8 | static_cast<unsigned char>(bytes[index * encoding.width + byte]);
  }
  return unit;
}

/// Without a mark, wide text shows in the zero bytes of its first characters.
bool is_encoded_as(std::string_view bytes, const WideEncoding& encoding) {
  if (bytes.starts_with(encoding.mark)) return true;
  const auto is_ascii = [&](std::size_t index) {
    const char32_t unit = unit_at(bytes, index, encoding);
    return unit >= '\t' && unit < 0x80;
  };
  return bytes.size() >= 2 * encoding.width && is_ascii(0) && is_ascii(1);
}

std::string from_wide(std::string_view bytes, const WideEncoding& encoding) {
  const std::size_t units = bytes.size() / encoding.width;
  std::string text;
  text.reserve(units);
  for (std::size_t k = 0; k < units; ++k) {
    char32_t code = unit_at(bytes, k, encoding);
    if (code >> 10 == 0x36 && k + 1 < units && unit_at(bytes, k + 1, encoding) >> 10 == 0x37) {
      code = 0x10000 + ((code & 0x3FF) << 10) + (unit_at(bytes, ++k, encoding) & 0x3FF);
    }
    append_utf8(text, code);
  }
  if (bytes.size() % encoding.width != 0) append_utf8(text, kReplacement);
  return text;
}

bool is_utf8(std::string_view text) {
  unsigned char bits = 0;
  for (const char byte : text) bits |= static_cast<unsigned char>(byte);
  while (bits >= 0x80 && !text.empty()) {
    if (take_code_point(text) == kNotUtf8) return false;
  }
  return true;
}

/// Keeps what is valid UTF-8, since files get edited in more than one program.
std::string from_windows_1252(std::string_view bytes) {
  constexpr std::u16string_view kFrom80 = u"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
  std::string text;
  while (!bytes.empty()) {
    const auto byte = static_cast<unsigned char>(bytes.front());
    const char32_t code = take_code_point(bytes);
    append_utf8(text, code != kNotUtf8 ? code : byte < 0xA0 ? kFrom80[byte - 0x80] : byte);
  }
  return text;
}

std::size_t find_lone_return(std::string_view text, std::size_t from) {
  std::size_t at = text.find('\r', from);
  while (at != std::string_view::npos && text.substr(at).starts_with("\r\n")) {
    at = text.find('\r', at + 1);
  }
  return at;
}

}  // namespace

char32_t take_code_point(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  text.remove_prefix(1);
  if (size == 0) return lead;
  if (size == 1 || size > 4 || text.size() < size - 1) return kNotUtf8;
  char32_t code = lead & (0x7FU >> size);
  for (const char byte : text.substr(0, size - 1)) {
    if ((byte & 0xC0) != 0x80) return kNotUtf8;
    code = code << 6 | (byte & 0x3F);
  }
  constexpr std::array<char32_t, 3> kLeast{0x80, 0x800, 0x10000};
  if (code < kLeast[size - 2] || code > 0x10FFFF || is_surrogate(code)) return kNotUtf8;
  text.remove_prefix(size - 1);
  return code;
}

Source::Source(std::string_view bytes, std::string name) : name_(std::move(name)), text_(bytes) {
  decode();
  check_lines();
}

void Source::decode() {
  const auto* const wide = std::ranges::find_if(
      kWideEncodings, [&](const WideEncoding& encoding) { return is_encoded_as(text_, encoding); });
  if (wide != kWideEncodings.end()) text_ = decoded_ = from_wide(text_, *wide);
  if (const std::size_t zero = text_.find('\0'); zero != std::string_view::npos) {
    const auto line = static_cast<std::size_t>(std::ranges::count(text_.substr(0, zero), '\n'));
    refuse(line + 1, "binary data (a zero byte)", "text");
  }
  if (!is_utf8(text_)) text_ = decoded_ = from_windows_1252(text_);
  if (std::size_t at = find_lone_return(text_, 0); at != std::string_view::npos) {
    text_ = decoded_ = std::string(text_);
    for (; at != std::string_view::npos; at = find_lone_return(text_, at + 1)) decoded_[at] = '\n';
  }
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  while (text_.starts_with(kMark)) text_.remove_prefix(kMark.size());
  if (text_.ends_with('\x1A')) text_.remove_suffix(1);  // The end-of-file mark of DOS.
}

void Source::check_lines() {
  for (std::size_t start = 0; text_.size() - start > kMaxLineBytes;) {
    const std::size_t end = text_.substr(start, kMaxLineBytes + 1).rfind('\n');
    if (end == std::string_view::npos) {
      const auto line = static_cast<std::size_t>(std::ranges::count(text_.substr(0, start), '\n'));
      refuse(line + 1, "a longer line than the limit",
             "at most " + std::to_string(kMaxLineBytes) + " bytes");
    }
    start += end + 1;
  }
}

std::string Source::at(std::size_t line, std::string_view message) const {
  std::string text = name_;
  if (line > 0) text.append(":").append(std::to_string(line));
  return text.append(": ").append(message);
}

void Source::refuse(std::size_t line, std::string_view found, std::string_view expected) const {
  throw InputError(at(line, "found ").append(found).append(", expected ").append(expected));
}

std::string read_bytes(const std::string& path) {
  const auto failure = [&] { return path + ": " + std::generic_category().message(errno); };
  const auto close = [](std::FILE* file) { (void)std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> opened(
      path == "-" ? nullptr : std::fopen(path.c_str(), "rb"), close);
  if (path != "-" && !opened) {
    if (errno == ENOENT || errno == ENOTDIR) throw InputError(failure());
    throw IoError(failure());
  }
  std::FILE* const file = opened ? opened.get() : stdin;

  struct stat status {};
  if (fstat(fileno(file), &status) != 0) throw IoError(failure());
  if (S_ISDIR(status.st_mode)) throw InputError(path + ": found a folder, expected a file");
  const auto check_size = [&](std::size_t size) {
    if (size > kMaxFileBytes) throw InputError(path + ": found over 4 GiB, expected at most that");
  };
  const auto size = static_cast<std::size_t>(status.st_size);
  check_size(size);

  std::string bytes;
  bytes.reserve(size);
  std::array<char, 1 << 16> block{};
  std::size_t unbroken = 0;  // Bytes since the last block with a line end.
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file)) {
    const std::string_view piece(block.data(), count);
    bytes += piece;
    check_size(bytes.size());
    unbroken = piece.find_first_of("\r\n") == std::string_view::npos ? unbroken + count : 0;
    // In any encoding this line is too long, and `Source` will say so.
    if (unbroken > 8 * kMaxLineBytes) break;
  }
  if (std::ferror(file) != 0) throw IoError(failure());
  return bytes;
}

std::string excerpt(std::string_view text) {
  constexpr int kLongest = 48;
  std::string shown = "`";
  for (int count = 0; count < kLongest && !text.empty(); ++count) {
    const char32_t code = take_code_point(text);
    const bool control = code < ' ' || (code >= 0x7F && code < 0xA0);
    append_utf8(shown, code == '\t' ? U' ' : control ? kReplacement : code);
  }
  return shown + (text.empty() ? "`" : "...`");
}

}  // namespace carom
