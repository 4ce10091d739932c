#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

namespace carom {

// The viewer is a program of its own, carom-view, so that carom links no graphics library. It is
// looked for beside this program and started without a shell. IoError says that it cannot be.

/// Replaces this process with `carom-view command words...`.
[[noreturn]] void become_viewer(const std::string& command, std::vector<std::string> words);

/// Whether the viewer is there and can open a window. Throws nothing.
[[nodiscard]] bool viewer_can_open();

/// A running `carom-view words...`.
class ViewerProcess {
 public:
  /// `input` is all of its standard input.
  ViewerProcess(std::vector<std::string> words, std::string_view input);

  /// Waits for it to end, and returns its exit status.
  [[nodiscard]] int wait() const;

 private:
  pid_t process_ = 0;
};

}  // namespace carom
