#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace carom {

/// ffmpeg as a child process, started without a shell, that reads from this one.
class Ffmpeg {
 public:
  /// Throws IoError, which names ffmpeg if it is not installed.
  explicit Ffmpeg(std::vector<std::string> arguments);
  Ffmpeg(const Ffmpeg&) = delete;
  Ffmpeg& operator=(const Ffmpeg&) = delete;
  ~Ffmpeg();

  /// Throws IoError if ffmpeg has ended. Requires that SIGPIPE is ignored.
  void write(std::span<const std::uint8_t> bytes);

  /// Ends its input and waits. Throws IoError unless it succeeded.
  void finish();

 private:
  int wait();

  pid_t process_ = -1;
  int input_ = -1;
};

}  // namespace carom
