#include "tools/cli/command_line.hpp"
#include "tools/commands/commands.hpp"
#include "tools/quick_start.hpp"

int main(int count, char** words) {
  carom::start_quickly();
  return carom::run_command_line(carom::all_commands(), {words + 1, words + count});
}
