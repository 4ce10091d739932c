#pragma once

#include <vector>

#include "tools/cli/command.hpp"

namespace carom {

[[nodiscard]] Program carom_program();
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
Command generate_command();
Command measure_command();
Command trust_command();
Command grade_command();
Command batch_command();

}  // namespace carom
