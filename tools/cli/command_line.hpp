#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/cli/command.hpp"

namespace carom {

/// Runs the command that `words`, the program's arguments, name; the first of `commands` if they
/// name none. Turns every error into a message, and returns the exit status.
[[nodiscard]] int run_command_line(std::span<const Command> commands,
                                   std::vector<std::string> words);

}  // namespace carom
