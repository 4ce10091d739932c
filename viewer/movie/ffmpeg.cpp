#include "viewer/movie/ffmpeg.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "core/base/errors.hpp"
#include "core/base/platform.hpp"

namespace carom {

Ffmpeg::Ffmpeg(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"ffmpeg", "-hide_banner", "-loglevel", "error", "-y"});
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);

  const std::array<int, 2> ends = private_pipe();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  const int error =
      posix_spawnp(&process_, words[0], &actions, nullptr, words.data(), environment());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  if (error != 0) {
    close(ends[1]);
    throw IoError(error == ENOENT ? "a .gif or .mp4 needs ffmpeg, which is not on PATH; install it "
                                    "(sudo apt install ffmpeg), or render a .png"
                                  : std::string("cannot start ffmpeg: ") + std::strerror(error));
  }
  input_ = ends[1];
}

Ffmpeg::~Ffmpeg() {
  if (input_ >= 0) wait();
}

void Ffmpeg::write(std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::write(input_, bytes.data(), bytes.size());
    if (sent < 0 && errno != EINTR) {
      finish();
      throw IoError("ffmpeg ended before the last frame");
    }
    if (sent > 0) bytes = bytes.subspan(static_cast<std::size_t>(sent));
  }
}

void Ffmpeg::finish() {
  const int status = wait();
  if (status == 0) return;
  throw IoError(WIFEXITED(status)
                    ? "ffmpeg failed with status " + std::to_string(WEXITSTATUS(status))
                    : "ffmpeg was ended by signal " + std::to_string(WTERMSIG(status)));
}

int Ffmpeg::wait() {
  close(input_);
  input_ = -1;
  int status = 0;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace carom
