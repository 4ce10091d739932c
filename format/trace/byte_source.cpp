#include "format/trace/byte_source.hpp"

#include <fcntl.h>

#include <algorithm>
#include <utility>

#include "core/base/errors.hpp"
#include "format/trace/file.hpp"

namespace carom {
namespace {

class FileSource final : public ByteSource {
 public:
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  explicit FileSource(const std::string& path) : file_(path, O_RDONLY | O_NONBLOCK) {
    if (!file_.is_regular()) {
      throw InputError(path + ": found a folder, pipe or device, expected a trace in a file");
    }
  }

  [[nodiscard]] const std::string& name() const override { return file_.name(); }
  [[nodiscard]] std::uint64_t size() const override { return file_.size(); }
  [[nodiscard]] Bytes read(std::uint64_t offset, std::size_t count) const override {
    return file_.read_at(offset, count);
  }

 private:
  File file_;
};

class MemorySource final : public ByteSource {
 public:
  MemorySource(Bytes bytes, std::string name) : bytes_(std::move(bytes)), name_(std::move(name)) {}

  [[nodiscard]] const std::string& name() const override { return name_; }
  [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }
  [[nodiscard]] Bytes read(std::uint64_t offset, std::size_t count) const override {
    const ByteView rest = ByteView(bytes_).subspan(std::min<std::uint64_t>(offset, bytes_.size()));
    const ByteView part = rest.first(std::min(count, rest.size()));
    return {part.begin(), part.end()};
  }

 private:
  Bytes bytes_;
  std::string name_;
};

}  // namespace

std::unique_ptr<ByteSource> open_file_source(const std::string& path) {
  return std::make_unique<FileSource>(path);
}

std::unique_ptr<ByteSource> make_memory_source(Bytes bytes, std::string name) {
  return std::make_unique<MemorySource>(std::move(bytes), std::move(name));
}

}  // namespace carom
