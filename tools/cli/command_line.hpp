#pragma once

#include <string>
#include <vector>

#include "tools/cli/command.hpp"

namespace carom {

/// Runs the command that `words`, the program's arguments, ask for. Turns every error into a
/// message, and returns the exit status.
[[nodiscard]] int run_command_line(const Program& program, std::vector<std::string> words);

}  // namespace carom
