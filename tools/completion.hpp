#pragma once

#include <span>
#include <string>

#include "tools/cli/command.hpp"

namespace carom {

/// A script that makes bash complete the commands, their options and their values.
[[nodiscard]] std::string bash_completion(std::span<const Command> commands);

}  // namespace carom
