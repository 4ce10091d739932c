#include "tools/viewer_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>

#include "core/base/errors.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/console.hpp"

namespace carom {
namespace {

/// Puts the viewer's path before `words`, and returns them as `execv` takes them.
std::vector<char*> argument_vector(std::vector<std::string>& words) {
  std::error_code unknown;
  const std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe", unknown);
  words.insert(words.begin(), self.parent_path() / "carom-view");
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

[[noreturn]] void fail_to_start(const std::string& path, int error) {
  throw IoError("cannot start the viewer, " + path + ": " + std::strerror(error) +
                (error == ENOENT ? "; it is built with -DCAROM_VIEWER=ON" : ""));
}

}  // namespace

void become_viewer(const std::string& command, std::vector<std::string> words) {
  words.insert(words.begin(), command);
  const std::vector<char*> pointers = argument_vector(words);
  execv(pointers[0], pointers.data());
  fail_to_start(words[0], errno);
}

bool viewer_can_open() {
  try {
    return ViewerProcess({"probe"}, "").wait() == kExitDone;
  } catch (const IoError&) {
    return false;
  }
}

ViewerProcess::ViewerProcess(std::vector<std::string> words, std::string_view input) {
  const std::vector<char*> pointers = argument_vector(words);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(words[0], errno);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  const int error =
      posix_spawn(&process_, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  // A viewer that ends before it has read everything says why itself.
  if (error == 0) write_all(ends[1], input);
  close(ends[1]);
  if (error != 0) fail_to_start(words[0], error);
}

int ViewerProcess::wait() const {
  int status = 0;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFEXITED(status)) return WEXITSTATUS(status);
  throw IoError(std::string("the viewer ended with a signal: ") + strsignal(WTERMSIG(status)));
}

}  // namespace carom
