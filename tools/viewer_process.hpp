#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/child_process.hpp"

namespace carom {

// The viewer is a program of its own, carom-view, so that carom links no graphics library. It is
// the one that $CAROM_VIEW names, else the one beside this program, or on the PATH where that place
// is unknown. It is started without a shell, and IoError says that it cannot be.

/// Replaces this process with `carom-view words...`.
[[noreturn]] void become_viewer(std::vector<std::string> words);

/// A running `carom-view words...`. What it says, or why it did not start, is kept for `wait`, so
/// that it comes after the results.
class ViewerProcess {
 public:
  /// `input` is all of its standard input.
  ViewerProcess(std::vector<std::string> words, std::string_view input);

  /// Whether it has ended, and well. Does not wait.
  [[nodiscard]] bool was_closed();

  /// Passes on its messages until it ends, and returns its exit status.
  [[nodiscard]] int wait();

 private:
  ChildProcess process_;
};

}  // namespace carom
