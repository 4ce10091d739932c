#pragma once

#include <cstdint>
#include <string>

#include "format/trace/bytes.hpp"

namespace carom {

/// An open file descriptor. Every failure throws IoError with the file's name and the cause.
class File {
 public:
  /// `flags` are those of `open`.
  File(std::string path, int flags);

  /// An empty file in the folder for temporary files, which has no name and so leaves no litter.
  [[nodiscard]] static File temporary();

  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_regular() const;
  [[nodiscard]] bool is_terminal() const;
  [[nodiscard]] std::uint64_t size() const;

  /// Fewer than `count` bytes only at the end of the file.
  [[nodiscard]] Bytes read_at(std::uint64_t offset, std::size_t count) const;

  void write_at(std::uint64_t offset, ByteView bytes) const;

  /// Writes on from the last `write`, which a pipe or a device can do too.
  void write(ByteView bytes) const;

  void resize(std::uint64_t size) const;

  /// Waits until what has been written is on the disk.
  void sync() const;

  /// False if another holds the lock. It is let go when this is closed or the process ends.
  [[nodiscard]] bool try_lock() const;

  /// Some file systems report a failed write only now.
  void close();

 private:
  File(int descriptor, std::string name) : name_(std::move(name)), descriptor_(descriptor) {}

  std::string name_;
  int descriptor_;
};

}  // namespace carom
