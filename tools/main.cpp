#include "tools/cli/command_line.hpp"
#include "tools/commands/commands.hpp"

int main(int count, char** words) {
  return carom::run_command_line(carom::all_commands(), {words + 1, words + count});
}
