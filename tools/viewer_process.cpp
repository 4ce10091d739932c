#include "tools/viewer_process.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <utility>

#include "core/base/errors.hpp"
#include "core/base/platform.hpp"
#include "tools/cli/console.hpp"

namespace carom {
namespace {

std::string viewer_program() {
  const char* chosen = std::getenv("CAROM_VIEW");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  return std::filesystem::path(program_file().value_or("")).replace_filename("carom-view");
}

std::vector<std::string> with_viewer(std::vector<std::string> words) {
  words.insert(words.begin(), viewer_program());
  return words;
}

[[noreturn]] void fail_to_start(int error) {
  throw IoError("cannot start the viewer, " + viewer_program() + ": " + std::strerror(error) +
                (error == ENOENT ? "; `./dev build` builds it, as does -DCAROM_VIEWER=ON" : ""));
}

}  // namespace

void become_viewer(std::vector<std::string> words) {
  words = with_viewer(std::move(words));
  const std::vector<char*> pointers = argument_vector(words);
  execvp(pointers[0], pointers.data());
  fail_to_start(errno);
}

ViewerProcess::ViewerProcess(std::vector<std::string> words, std::string_view input)
    : process_(with_viewer(std::move(words)), input, ChildProcess::Errors::with_output) {}

bool ViewerProcess::was_closed() { return process_.start_error() == 0 && process_.status() == 0; }

int ViewerProcess::wait() {
  if (process_.start_error() != 0) fail_to_start(process_.start_error());
  const int status = process_.wait([](std::string_view text) { write_all(STDERR_FILENO, text); });
  if (WIFEXITED(status)) return WEXITSTATUS(status);
  throw IoError(std::string("the viewer ended with a signal: ") + strsignal(WTERMSIG(status)));
}

}  // namespace carom
