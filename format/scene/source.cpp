#include "format/scene/source.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

#include "core/base/errors.hpp"
#include "format/text/decoder.hpp"

namespace carom {

Source::Source(std::string bytes, std::string name)
    : name_(std::move(name)), text_(TextDecoder().decode(std::move(bytes), /*is_last=*/true)) {
  if (const std::size_t zero = text_.find('\0'); zero != std::string::npos) {
    refuse(line_at(zero), "binary data (a zero byte)", kExpectedEncoding);
  }
  constexpr std::string_view kMark = "\uFEFF";  // Some programs add one to a file that has one.
  std::size_t start = 0;
  while (text().substr(start).starts_with(kMark)) start += kMark.size();
  text_.erase(0, start);
  if (text_.ends_with('\x1A')) text_.pop_back();  // The end-of-file mark of DOS.
  check_lines();
}

void Source::check_lines() const {
  for (std::size_t start = 0; text_.size() - start > kMaxLineBytes;) {
    const std::size_t end = text().substr(start, kMaxLineBytes + 1).rfind('\n');
    if (end == std::string_view::npos) {
      refuse(line_at(start), "a longer line than the limit",
             "at most " + std::to_string(kMaxLineBytes) + " bytes");
    }
    start += end + 1;
  }
}

std::size_t Source::line_at(std::size_t place) const {
  return static_cast<std::size_t>(std::ranges::count(text().substr(0, place), '\n')) + 1;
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

  struct stat status{};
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

}  // namespace carom
