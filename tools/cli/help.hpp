#pragma once

#include <span>
#include <string>

#include "tools/cli/command.hpp"

namespace carom {

[[nodiscard]] std::string version_line();

/// What `carom --help` and `carom COMMAND --help` print.
[[nodiscard]] std::string program_help(std::span<const Command> commands);
[[nodiscard]] std::string command_help(const Command& command);

/// carom(1), in roff.
[[nodiscard]] std::string manual_page(std::span<const Command> commands);

/// A script that makes bash complete the commands, their options and their values.
[[nodiscard]] std::string bash_completion(std::span<const Command> commands);

}  // namespace carom
