#include "tools/viewer_process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>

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

/// Puts the viewer's program before `words`, and returns them as `execvp` takes them.
std::vector<char*> argument_vector(std::vector<std::string>& words) {
  words.insert(words.begin(), viewer_program());
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

[[noreturn]] void fail_to_start(const std::string& path, int error) {
  throw IoError("cannot start the viewer, " + path + ": " + std::strerror(error) +
                (error == ENOENT ? "; `./dev build` builds it, as does -DCAROM_VIEWER=ON" : ""));
}

}  // namespace

void become_viewer(std::vector<std::string> words) {
  const std::vector<char*> pointers = argument_vector(words);
  execvp(pointers[0], pointers.data());
  fail_to_start(words[0], errno);
}

ViewerProcess::ViewerProcess(std::vector<std::string> words, std::string_view input) {
  const std::vector<char*> pointers = argument_vector(words);
  path_ = words[0];
  const std::array<int, 2> in = private_pipe();
  const std::array<int, 2> out = private_pipe();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out[1], STDERR_FILENO);
  start_error_ =
      posix_spawnp(&process_, pointers[0], &actions, nullptr, pointers.data(), environment());
  posix_spawn_file_actions_destroy(&actions);
  close(in[0]);
  close(out[1]);
  messages_ = out[0];
  // A viewer that ends before it has read everything says why itself.
  if (start_error_ == 0) write_all(in[1], input);
  close(in[1]);
}

ViewerProcess::~ViewerProcess() { close(messages_); }

void ViewerProcess::reap(int options) {
  int status = 0;
  if (!status_ && waitpid(process_, &status, options) == process_) status_ = status;
}

bool ViewerProcess::was_closed() {
  if (start_error_ == 0) reap(WNOHANG);
  return status_ == 0;
}

int ViewerProcess::wait() {
  if (start_error_ != 0) fail_to_start(path_, start_error_);
  std::array<char, 4096> text{};
  for (ssize_t size = 0; (size = read(messages_, text.data(), text.size())) > 0;) {
    write_all(STDERR_FILENO, {text.data(), static_cast<std::size_t>(size)});
  }
  reap(0);
  const int status = status_.value_or(0);
  if (WIFEXITED(status)) return WEXITSTATUS(status);
  throw IoError(std::string("the viewer ended with a signal: ") + strsignal(WTERMSIG(status)));
}

}  // namespace carom
