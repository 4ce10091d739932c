#pragma once

#include <sys/resource.h>

#include <filesystem>
#include <memory>
#include <string>

#include "core/history/memory_trace.hpp"
#include "format/trace/bytes.hpp"
#include "format/trace/trace_reader.hpp"
#include "format/trace/trace_writer.hpp"

namespace carom::trace_test {

/// A folder of a test's own, removed with this.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  [[nodiscard]] std::string operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

/// Makes a write past `bytes` fail, as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(std::uint64_t bytes) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() { setrlimit(RLIMIT_FSIZE, &before_); }

 private:
  rlimit before_{};
};

[[nodiscard]] Bytes read_file(const std::string& path);
void write_file(const std::string& path, ByteView bytes);
[[nodiscard]] std::unique_ptr<TraceReader> open_bytes(Bytes bytes);

/// The message of the `Error` that `action` throws; empty if it throws nothing.
template <class Error, class Action>
std::string message_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

/// A valid scene in which no field has its default everywhere.
[[nodiscard]] Scene scene_with_every_field();

/// A lawful history of that scene, though not physics, so that no change to the engine changes it.
/// It is `rounds` times a keyframe and two stretches of a second each, with every kind of event.
/// Each round ends in a compensated epoch, and the odd ones begin with one.
[[nodiscard]] MemoryTrace made_up_run(int rounds);

/// Writes the chunks of `run` from `begin` to before `end`.
void copy_chunks(const ChunkSource& run, ChunkSink& sink, std::size_t begin, std::size_t end);

void expect_same_chunks(const ChunkSource& found, const ChunkSource& expected);

/// `run` as a finished trace.
[[nodiscard]] Bytes trace_bytes(const ChunkSource& run, WriterOptions options = {});

}  // namespace carom::trace_test
