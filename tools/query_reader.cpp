#include "tools/query_reader.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <cstring>

#include "core/base/errors.hpp"
#include "tools/cli/command.hpp"

namespace carom {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMaxBatch = 1U << 22;
constexpr std::size_t kMaxLine = 1U << 26;

/// A batch waits for more input this long for each query that it holds: far longer than a program
/// takes to write one, and too short for a person to notice.
constexpr auto kPatiencePerQuery = 20us;
constexpr auto kLongestPause = 100ms;

bool is_separator(char letter) {
  return letter == ' ' || letter == '\t' || letter == ';' || letter == ',';
}

/// Removes the first word from `text` and returns it; empty if there is none.
std::string_view take_word(std::string_view& text) {
  const auto* const first = std::ranges::find_if_not(text, is_separator);
  const auto* const last = std::find_if(first, text.end(), is_separator);
  text = {last, text.end()};
  return {first, last};
}

bool is_readable(int descriptor, std::chrono::milliseconds wait) {
  pollfd readable{.fd = descriptor, .events = POLLIN, .revents = 0};
  return poll(&readable, 1, static_cast<int>(wait.count())) > 0;
}

}  // namespace

void QueryBatch::add(std::string_view time, std::string_view body) {
  const std::optional<double> seconds = read_number(time);
  const std::optional<double> index = read_number(body);
  if (!seconds) {
    add_unreadable(time, "a time in seconds");
  } else if (!index || *index != std::floor(*index) || std::abs(*index) > 0x1p53) {
    add_unreadable(body, "the index of a body");
  } else {
    queries.push_back({*seconds, static_cast<std::int64_t>(*index)});
  }
}

void QueryBatch::add_line(std::string_view line) {
  if (constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
      line.starts_with(kByteOrderMark)) {
    line.remove_prefix(kByteOrderMark.size());
  }
  line = line.substr(0, line.find('#'));
  std::size_t words = 0;
  for (std::string_view rest = line; !take_word(rest).empty();) ++words;
  // Among more than two words, a comma may be a decimal one.
  if (words % 2 != 0 || (words > 2 && line.find(',') != std::string_view::npos)) {
    add_unreadable(line, "a time and the index of a body");
    return;
  }
  for (; words > 0; words -= 2) {
    const std::string_view time = take_word(line);
    add(time, take_word(line));
  }
}

void QueryBatch::add_unreadable(std::string_view found, const std::string& expected) {
  constexpr std::size_t kMaxQuoted = 40;
  std::string quoted(found.substr(0, kMaxQuoted));
  std::ranges::replace_if(
      quoted, [](unsigned char letter) { return letter < ' '; }, ' ');
  if (found.size() > kMaxQuoted) quoted += "...";
  unreadable.emplace(queries.size(), "found \"" + quoted + "\", expected " + expected);
  queries.emplace_back();
}

QueryBatch QueryReader::next_batch() {
  using std::chrono::steady_clock;
  QueryBatch batch;
  while (!ended_ && batch.queries.empty()) {
    if (is_readable(descriptor_, -1ms)) read_into(batch);
  }
  const steady_clock::time_point start = steady_clock::now();
  while (!ended_ && batch.queries.size() < kMaxBatch) {
    const auto patience = std::chrono::duration_cast<std::chrono::milliseconds>(
        start + kPatiencePerQuery * std::ssize(batch.queries) - steady_clock::now());
    if (!is_readable(descriptor_, std::clamp(patience, 0ms, kLongestPause))) break;
    read_into(batch);
  }
  return batch;
}

void QueryReader::read_into(QueryBatch& batch) {
  std::array<char, 1U << 16> buffer;
  const ssize_t count = read(descriptor_, buffer.data(), buffer.size());
  if (count < 0) {
    if (errno == EINTR || errno == EAGAIN) return;
    throw IoError(std::string("standard input: ") + std::strerror(errno));
  }
  ended_ = count == 0;
  if (ended_) batch.add_line(partial_line_);
  for (const char letter : std::string_view(buffer.data(), static_cast<std::size_t>(count))) {
    if (letter == '\n' || letter == '\r') {
      batch.add_line(partial_line_);
      partial_line_.clear();
    } else {
      partial_line_ += letter;
    }
  }
  if (partial_line_.size() > kMaxLine) {
    throw InputError("standard input: found a line of over 64 MiB, expected a query on each line");
  }
}

}  // namespace carom
