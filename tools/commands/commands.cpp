#include "tools/commands/commands.hpp"

#include "tools/cli/console.hpp"
#include "tools/cli/help.hpp"

namespace carom {
namespace {

Command completion_command() {
  return {.name = "completion",
          .summary = "Print the script that completes these commands in bash",
          .examples = {{"source <(carom completion)", "Turn on completion in this shell"}},
          .run = [](const Arguments&) {
            print(bash_completion(all_commands()));
            return kExitDone;
          }};
}

Command manual_command() {
  return {.name = "manual",
          .summary = "Print the manual page, in roff",
          .examples = {{"carom manual | man -l -", "Read it"}},
          .run = [](const Arguments&) {
            print(manual_page(all_commands()));
            return kExitDone;
          }};
}

}  // namespace

std::vector<Command> all_commands() {
  // clang-format off
  return {
      run_command(),
      record_command(),
      query_command(),
      events_command(),
      state_command(),
      info_command(),
      verify_command(),
      diff_command(),
      golden_check_command(),
      golden_update_command(),
      view_command(),
      render_command(),
      play_command(),
      generate_command(),
      trust_command(),
      grade_command(),
      batch_command(),
      completion_command(),
      manual_command(),
  };
  // clang-format on
}

}  // namespace carom
