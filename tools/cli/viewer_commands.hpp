#pragma once

#include "tools/cli/command.hpp"

namespace carom {

// The commands that carom and carom-view share. Each program sets their `run`.

[[nodiscard]] Command view_command();
[[nodiscard]] Command render_command();
[[nodiscard]] Command play_command();

}  // namespace carom
