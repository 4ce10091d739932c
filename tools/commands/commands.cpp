#include "tools/commands/commands.hpp"

#include "core/engine/simulator.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/viewer_commands.hpp"
#include "tools/completion.hpp"
#include "tools/manual.hpp"
#include "tools/viewer_process.hpp"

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
            print(manual_page(carom_program()));
            return kExitDone;
          }};
}

/// Leaves a command to carom-view, once its arguments have passed here.
Command in_viewer(Command command) {
  command.run = [](const Arguments& given) -> int { become_viewer(given.words()); };
  return command;
}

}  // namespace

Program carom_program() {
  return {
      .name = "carom",
      .version = CAROM_VERSION " (engine " + std::to_string(kEngineVersion) + ")",
      .about =
          "carom simulates a scene from event to event, records the run in a trace, and answers "
          "questions from the trace alone. Without a command it does `run`. Standard output holds "
          "results only; messages go to standard error.",
      .commands = all_commands()};
}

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
      in_viewer(view_command()),
      in_viewer(render_command()),
      in_viewer(play_command()),
      generate_command(),
      measure_command(),
      trust_command(),
      grade_command(),
      batch_command(),
      completion_command(),
      manual_command(),
  };
  // clang-format on
}

}  // namespace carom
