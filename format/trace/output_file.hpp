#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "core/base/errors.hpp"
#include "format/trace/file.hpp"

namespace carom {

/// Something that must not be overwritten stands where a trace was to go.
class OutputInTheWayError : public InputError {
 public:
  using InputError::InputError;
};

/// The file that a trace goes to, locked against other writers. What is appended is provisional
/// until `accept`: if this is destroyed before, the path is left as it was found.
class OutputFile {
 public:
  /// For a new trace, in place of any that is there. A pipe or a device such as /dev/null will do.
  /// Throws InputError if `path` holds anything else, and IoError.
  [[nodiscard]] static std::unique_ptr<OutputFile> create(const std::string& path);

  /// For the trace that is there. Call `carry_on_from` before appending.
  [[nodiscard]] static std::unique_ptr<OutputFile> reopen(const std::string& path);

  OutputFile(File file, bool is_new);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Keeps the bytes before `offset`. The rest are overwritten, not dropped first: a run repeats
  /// its bytes, so a resume that is stopped on the way loses none of the chunks further on.
  void carry_on_from(std::uint64_t offset);

  void append(ByteView bytes);

  /// Appends the two parts of a frame.
  void append(ByteView head, ByteView payload);

  /// Takes the last `count` bytes off a file that has been accepted, and returns them.
  [[nodiscard]] Bytes take_back(std::size_t count);

  void accept();

  /// Accepts, and ends the file after the last byte appended.
  void close();

  [[nodiscard]] const std::string& name() const { return file_.name(); }
  [[nodiscard]] std::uint64_t position() const { return position_; }

  /// Whether the path held a trace when it was opened.
  [[nodiscard]] bool held_trace() const { return held_trace_; }

 private:
  void put(std::uint64_t offset, ByteView bytes);

  File file_;
  bool is_new_;
  bool is_stream_;
  bool held_trace_;
  bool accepted_ = false;
  std::uint64_t start_ = 0;
  std::uint64_t position_ = 0;
  std::uint64_t old_end_ = 0;  ///< Of the trace that is carried on.
  std::optional<File> spool_;  ///< Takes what would overwrite a trace, until `accept`.
};

}  // namespace carom
