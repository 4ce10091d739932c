#include "tools/child_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "core/base/platform.hpp"
#include "tools/cli/console.hpp"

namespace carom {

std::vector<char*> argument_vector(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

ChildProcess::ChildProcess(std::vector<std::string> words, std::string_view input, Errors errors) {
  const std::vector<char*> pointers = argument_vector(words);
  const std::array<int, 2> in = private_pipe();
  const std::array<int, 2> out = private_pipe();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
  if (errors == Errors::with_output) {
    posix_spawn_file_actions_adddup2(&actions, out[1], STDERR_FILENO);
  } else {
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  }
  start_error_ =
      posix_spawnp(&process_, pointers[0], &actions, nullptr, pointers.data(), environment());
  posix_spawn_file_actions_destroy(&actions);
  close(in[0]);
  close(out[1]);
  output_ = out[0];
  // One that ends before it has read everything tells so by its status.
  if (start_error_ == 0) write_all(in[1], input);
  close(in[1]);
}

ChildProcess::~ChildProcess() { close(output_); }

void ChildProcess::reap(int options) {
  int found = 0;
  if (!status_ && waitpid(process_, &found, options) == process_) status_ = found;
}

std::optional<int> ChildProcess::status() {
  reap(WNOHANG);
  return status_;
}

int ChildProcess::wait(const std::function<void(std::string_view)>& take_output) {
  std::array<char, 4096> text{};
  for (ssize_t size = 0; (size = read(output_, text.data(), text.size())) > 0;) {
    take_output({text.data(), static_cast<std::size_t>(size)});
  }
  reap(0);
  return status_.value_or(0);
}

}  // namespace carom
