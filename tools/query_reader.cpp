#include "tools/query_reader.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <cstring>
#include <utility>

#include "core/base/errors.hpp"
#include "format/text/number.hpp"

namespace carom {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMaxBatch = 1U << 22;
constexpr std::size_t kMaxLine = 1U << 26;

/// A batch waits for more input this long for each query that it holds: far longer than a program
/// takes to write one, and too short for a person to notice.
constexpr auto kPatiencePerQuery = 20us;
constexpr auto kLongestPause = 100ms;

bool is_readable(std::chrono::milliseconds wait) {
  pollfd readable{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
  return poll(&readable, 1, static_cast<int>(wait.count())) > 0;
}

}  // namespace

void QueryBatch::add(std::string_view time, std::string_view body) {
  const std::optional<double> seconds = read_number(time);
  const std::optional<double> index = read_number(body);
  if (!seconds) {
    add_unreadable(fmt::format("found \"{}\", expected a time in seconds", time));
  } else if (!index || *index != std::floor(*index) || std::abs(*index) > 0x1p53) {
    add_unreadable(fmt::format("found \"{}\", expected the index of a body", body));
  } else {
    queries.push_back({*seconds, static_cast<std::int64_t>(*index)});
  }
}

void QueryBatch::add_unreadable(std::string reason) {
  unreadable.emplace(queries.size(), std::move(reason));
  queries.emplace_back();
}

QueryReader::QueryReader() {
  struct stat status{};
  if (fstat(STDIN_FILENO, &status) != 0 || !S_ISREG(status.st_mode)) return;
  while (!ended_) receive();
  fields_.learn(text_);
}

QueryBatch QueryReader::next_batch() {
  using std::chrono::steady_clock;
  QueryBatch batch;
  take_lines(batch);
  while (!ended_ && batch.queries.empty()) {
    if (is_readable(-1ms)) receive();
    take_lines(batch);
  }
  const steady_clock::time_point start = steady_clock::now();
  while (!ended_ && batch.queries.size() < kMaxBatch) {
    const auto patience = std::chrono::duration_cast<std::chrono::milliseconds>(
        start + kPatiencePerQuery * std::ssize(batch.queries) - steady_clock::now());
    if (!is_readable(std::clamp(patience, 0ms, kLongestPause))) break;
    receive();
    take_lines(batch);
  }
  return batch;
}

void QueryReader::receive() {
  std::array<char, 1U << 16> buffer;
  const ssize_t count = read(STDIN_FILENO, buffer.data(), buffer.size());
  if (count < 0) {
    if (errno == EINTR || errno == EAGAIN) return;
    throw IoError(std::string("standard input: ") + std::strerror(errno));
  }
  ended_ = count == 0;
  text_.erase(0, std::exchange(taken_, 0));
  const std::string piece = decoder_.decode({buffer.data(), buffer.data() + count}, ended_);
  const std::size_t line_end = piece.rfind('\n');
  unfinished_ =
      line_end == std::string::npos ? unfinished_ + piece.size() : piece.size() - line_end - 1;
  if (unfinished_ > kMaxLine) {
    throw InputError("standard input: found a line of over 64 MiB, expected a query on each line");
  }
  text_ += piece;
  if (!ended_) return;
  if (text_.ends_with('\x1A')) text_.pop_back();  // The end-of-file mark of DOS.
  unfinished_ = 0;
}

void QueryReader::take_lines(QueryBatch& batch) {
  const std::string_view whole_lines =
      std::string_view(text_).substr(0, text_.size() - unfinished_);
  Rows rows(whole_lines.substr(taken_), lines_);
  while (batch.queries.size() < kMaxBatch) {
    const std::optional<Row> row = rows.next();
    if (!row) break;
    take_row(*row, batch);
  }
  taken_ = whole_lines.size() - rows.rest().size();
  lines_ = rows.line();
}

void QueryReader::take_row(const Row& row, QueryBatch& batch) {
  if (in_heading_ && (fields_.is_prose(row, 2) || row.text.starts_with("sep="))) {
    order_.read_heading(row.text);
    return;
  }
  in_heading_ = false;
  if (const std::optional<Query> query = fields_.plain_query(row, order_)) {
    return batch.queries.push_back(*query);
  }
  const auto add = [&](const auto& read_query) {
    try {
      batch.queries.push_back(read_query());
    } catch (const RowError& error) {
      batch.add_unreadable(error.what());
    }
  };
  fields_.learn(row.text);
  std::vector<std::string> fields = fields_.split(row, 2);
  // A line may hold several pairs, but not if a comma among them may be a decimal one.
  if (fields.size() % 2 != 0 || (fields.size() > 2 && row.text.find(',') < row.text.find('#'))) {
    return add([&]() -> Query {
      fields_.refuse(row, excerpt(row.text), "a time and the index of a body");
    });
  }
  for (std::size_t k = 0; k < fields.size(); k += 2) {
    const std::span pair = std::span(fields).subspan(k, 2);
    order_.arrange(pair);
    add([&] {
      return Query{fields_.number(row, pair[0], "the time"),
                   fields_.whole(row, pair[1], "the index of a body")};
    });
  }
}

}  // namespace carom
