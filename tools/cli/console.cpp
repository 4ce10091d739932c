#include "tools/cli/console.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <mutex>
#include <utility>

#include "core/base/errors.hpp"

namespace carom {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kBufferSize = 1U << 16;

struct Console {
  std::mutex mutex;
  std::string results;
  int output_error = 0;  ///< The errno of the first write that failed.
  bool outlives_reader = false;
  bool bar_drawn = false;
} console;

void wipe_bar() {
  if (std::exchange(console.bar_drawn, false)) write_all(STDERR_FILENO, "\r\033[K");
}

void write_results() {
  if (console.results.empty()) return;
  wipe_bar();
  if (console.output_error == 0) console.output_error = write_all(STDOUT_FILENO, console.results);
  console.results.clear();
}

void throw_output_error() {
  if (console.output_error == EPIPE) {
    if (!console.outlives_reader) throw OutputClosed{};
  } else if (console.output_error != 0) {
    throw IoError(std::string("standard output: ") + std::strerror(console.output_error));
  }
}

std::string duration_text(double seconds) {
  const auto whole = [](double value) { return std::to_string(std::lround(value)); };
  if (seconds < 100) return whole(seconds) + " s";
  if (seconds < 6000) return whole(seconds / 60) + " min";
  return seconds < 1000 * 3600 ? whole(seconds / 3600) + " h" : "over 1000 h";
}

}  // namespace

int write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd writable{.fd = descriptor, .events = POLLOUT, .revents = 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

void print(std::string_view text) {
  const std::scoped_lock lock(console.mutex);
  console.results += text;
  if (console.results.size() >= kBufferSize) write_results();
  throw_output_error();
}

void flush_output() {
  const std::scoped_lock lock(console.mutex);
  write_results();
  throw_output_error();
}

void outlive_reader() { console.outlives_reader = true; }

void tell(std::string_view message) {
  const std::scoped_lock lock(console.mutex);
  write_results();
  wipe_bar();
  write_all(STDERR_FILENO, "carom: " + std::string(message) + "\n");
}

std::string progress_line(std::string_view label, double fraction, double seconds) {
  constexpr std::size_t kWidth = 30;
  fraction = fraction > 0 ? std::min(fraction, 1.0) : 0;
  std::string bar(static_cast<std::size_t>(fraction * kWidth), '#');
  bar.resize(kWidth, '.');
  std::string line = std::string(label) + " [" + bar + "] ";
  line += std::to_string(static_cast<int>(fraction * 100)) + "%";
  if (fraction > 0) line += ", " + duration_text(seconds * (1 - fraction) / fraction) + " left";
  return line;
}

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)),
      on_terminal_(isatty(STDERR_FILENO) != 0),
      next_draw_(start_ + 500ms) {}

ProgressBar::~ProgressBar() {
  const std::scoped_lock lock(console.mutex);
  wipe_bar();
}

void ProgressBar::show(double fraction) {
  const auto line = [&] {
    const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    return progress_line(label_, fraction, seconds);
  };
  if (!on_terminal_) {
    if (!next_tenth_ || !(10 * fraction >= *next_tenth_)) return;
    next_tenth_ = static_cast<int>(10 * fraction) + 1;
    return tell(line());
  }
  const std::scoped_lock lock(console.mutex);
  const Clock::time_point now = Clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + 100ms;
  write_results();
  write_all(STDERR_FILENO, "\r" + line() + "\033[K");
  console.bar_drawn = true;
}

}  // namespace carom
