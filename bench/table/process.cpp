#include "bench/table/process.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>

#include "core/base/errors.hpp"
#include "format/scene/source.hpp"

namespace carom::bench {
namespace {

constexpr unsigned kMostSeconds = 300;

bool redirect(int stream, const std::string& path, int flags) {
  const int file = open(path.c_str(), flags | O_CLOEXEC, 0600);
  return file >= 0 && dup2(file, stream) >= 0;
}

}  // namespace

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Outcome run_process(const ScratchFolder& folder, std::vector<std::string> words,
                    const std::string& input) {
  const std::string output = folder.write("output", "");
  const std::string errors = folder.write("errors", "");
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  // A child's peak memory starts from what its parent holds at the fork (with posix_spawn, from the
  // most that it ever held).
  malloc_trim(0);
  const double started = seconds_now();
  const pid_t child = fork();
  if (child == 0) {
    if (redirect(STDIN_FILENO, input, O_RDONLY) && redirect(STDOUT_FILENO, output, O_WRONLY) &&
        redirect(STDERR_FILENO, errors, O_WRONLY)) {
      alarm(kMostSeconds);
      execvp(arguments[0], arguments.data());
    }
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) < 0) throw IoError(words[0] + ": cannot start");
  Outcome outcome{seconds_now() - started, static_cast<double>(usage.ru_maxrss) * 1024,
                  read_bytes(output), read_bytes(errors)};
  if (status != 0) {
    const std::string how = WIFEXITED(status) ? "status " + std::to_string(WEXITSTATUS(status))
                                              : "signal " + std::to_string(WTERMSIG(status));
    throw IoError(words[0] + " ended with " + how + ": " + outcome.errors);
  }
  return outcome;
}

}  // namespace carom::bench
