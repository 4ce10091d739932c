#include "core/base/platform.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/commands/commands.hpp"

int main(int count, char** words) {
  carom::prepare_heap();
  return carom::run_command_line(carom::carom_program(), {words + 1, words + count});
}
