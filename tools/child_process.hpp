#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace carom {

/// `words` as `execvp` takes them.
[[nodiscard]] std::vector<char*> argument_vector(std::vector<std::string>& words);

/// Another program, which is found on the PATH and started without a shell.
class ChildProcess {
 public:
  /// What becomes of its standard error.
  enum class Errors : std::uint8_t { with_output, dropped };

  /// `input` is all of its standard input, which it must read before it prints much.
  ChildProcess(std::vector<std::string> words, std::string_view input, Errors errors);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// An errno, or 0 if it has started. Only then may the rest be called.
  [[nodiscard]] int start_error() const { return start_error_; }

  /// Its status as `waitpid` gives it, if it has ended. Does not wait.
  [[nodiscard]] std::optional<int> status();

  /// Hands on its output until it ends, and returns that status.
  [[nodiscard]] int wait(const std::function<void(std::string_view)>& take_output);

 private:
  void reap(int options);

  int start_error_ = 0;
  pid_t process_ = 0;
  int output_ = -1;
  std::optional<int> status_;
};

}  // namespace carom
