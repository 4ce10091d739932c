#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace carom {

/// Thrown by `print` when nobody reads standard output any more. It ends the program quietly.
struct OutputClosed {};

/// Writes all of `text` to an open file or pipe. Returns 0 or an errno.
int write_all(int descriptor, std::string_view text);

/// Writes results to standard output, through a buffer. Throws OutputClosed or IoError.
void print(std::string_view text);
void flush_output();

/// From now on, output that nobody reads is dropped and OutputClosed is not thrown.
void outlive_reader();

/// Writes `carom: message` as a line of standard error, after the results so far.
void tell(std::string_view message);

/// A bar with the time left, on standard error if that is a terminal. It appears only once the
/// work has taken a moment, and is wiped by `print`, by `tell` and at its end.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// `fraction` of the work is done. Cheap enough to call often.
  void show(double fraction);

  /// From now on, a standard error that is no terminal gets a line for each tenth of the work.
  void show_anywhere() { next_tenth_ = 0; }

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  bool on_terminal_;
  std::optional<int> next_tenth_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_;
};

/// What a ProgressBar draws after `seconds` of work.
[[nodiscard]] std::string progress_line(std::string_view label, double fraction, double seconds);

}  // namespace carom
