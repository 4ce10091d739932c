#pragma once

#include <string>
#include <vector>

#include "bench/scratch_folder.hpp"

namespace carom::bench {

/// What a whole process cost and said.
struct Outcome {
  double seconds = 0;
  double peak_bytes = 0;
  std::string output;
  std::string errors;
};

/// Runs a program without a shell, reading the file `input`. Throws IoError if it fails, or has not
/// ended after five minutes.
Outcome run_process(const ScratchFolder& folder, std::vector<std::string> words,
                    const std::string& input = "/dev/null");

/// Seconds on a clock that never goes back.
[[nodiscard]] double seconds_now();

}  // namespace carom::bench
