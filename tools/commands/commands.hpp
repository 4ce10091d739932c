#pragma once

#include <vector>

#include "tools/cli/command.hpp"

namespace carom {

/// Every subcommand, in the order of the help. The first runs when none is named.
[[nodiscard]] std::vector<Command> all_commands();

Command run_command();
Command record_command();
Command query_command();
Command events_command();
Command state_command();
Command info_command();
Command verify_command();
Command diff_command();
Command golden_check_command();
Command golden_update_command();
Command view_command();
Command render_command();
Command play_command();
Command generate_command();
Command trust_command();
Command grade_command();
Command batch_command();

}  // namespace carom
