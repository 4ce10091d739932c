#include "format/trace/output_file.hpp"

#include <fcntl.h>

#include <filesystem>
#include <utility>

#include "core/base/errors.hpp"
#include "format/trace/frame.hpp"

namespace carom {
namespace {

constexpr std::size_t kCopySize = 1U << 20;

[[noreturn]] void refuse(const std::string& path, const char* found) {
  throw OutputInTheWayError(path + ": found " + found +
                            ", expected a trace or a new file to write to");
}

void lock(const File& file) {
  if (!file.try_lock()) throw IoError(file.name() + ": another process is writing this trace");
}

}  // namespace

std::unique_ptr<OutputFile> OutputFile::create(const std::string& path) {
  using std::filesystem::file_type;
  std::error_code ignored;
  const file_type type = std::filesystem::status(path, ignored).type();
  if (type == file_type::directory) refuse(path, "a folder");
  if (type == file_type::block) refuse(path, "a disk");
  if (type == file_type::character || type == file_type::fifo) {
    File stream(path, O_WRONLY);
    if (stream.is_terminal()) refuse(path, "a terminal");
    return std::make_unique<OutputFile>(std::move(stream), false);
  }
  const bool is_new = !std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
  File file(path, O_RDWR | O_CREAT);
  lock(file);
  if (const Bytes start = file.read_at(0, kSniffSize); !start.empty() && !looks_like_trace(start)) {
    refuse(path, "a file that is not a trace");
  }
  return std::make_unique<OutputFile>(std::move(file), is_new);
}

std::unique_ptr<OutputFile> OutputFile::reopen(const std::string& path) {
  File file(path, O_RDWR | O_NONBLOCK);
  if (!file.is_regular()) throw InputError(path + ": found a pipe or device, expected a trace");
  lock(file);
  return std::make_unique<OutputFile>(std::move(file), false);
}

OutputFile::OutputFile(File file, bool is_new)
    : file_(std::move(file)),
      is_new_(is_new),
      is_stream_(!file_.is_regular()),
      held_trace_(!is_stream_ && file_.size() > 0) {}

OutputFile::~OutputFile() {
  if (accepted_ || is_stream_ || held_trace_) return;
  std::error_code ignored;
  if (is_new_) {
    std::filesystem::remove(file_.name(), ignored);
  } else {
    std::filesystem::resize_file(file_.name(), 0, ignored);
  }
}

void OutputFile::carry_on_from(std::uint64_t offset) {
  start_ = position_ = offset;
  old_end_ = file_.size();
}

void OutputFile::append(ByteView bytes) {
  if (is_stream_) {
    file_.write(bytes);
  } else if (held_trace_ && !accepted_) {
    if (!spool_) spool_.emplace(File::temporary());
    spool_->write(bytes);
  } else {
    put(position_, bytes);
  }
  position_ += bytes.size();
}

void OutputFile::append(ByteView head, ByteView payload) {
  if (position_ < old_end_) {
    Bytes frame(head.begin(), head.end());
    frame.insert(frame.end(), payload.begin(), payload.end());
    append(frame);  // In one piece, for the sake of `put`.
  } else {
    append(head);
    append(payload);
  }
}

// What lengthens an old trace goes first, so that a full disk fails before its end is overwritten.
void OutputFile::put(std::uint64_t offset, ByteView bytes) {
  if (offset < old_end_ && offset + bytes.size() > old_end_) {
    try {
      file_.write_at(old_end_, bytes.subspan(old_end_ - offset));
    } catch (const IoError&) {
      file_.resize(old_end_);
      throw;
    }
    bytes = bytes.first(old_end_ - offset);
  }
  file_.write_at(offset, bytes);
}

Bytes OutputFile::take_back(std::size_t count) {
  if (is_stream_)
    throw IoError(name() + ": cannot roll back a trace that has gone into a pipe or device");
  position_ -= count;
  Bytes bytes = file_.read_at(position_, count);
  file_.resize(position_);
  return bytes;
}

void OutputFile::accept() {
  if (std::exchange(accepted_, true) || !held_trace_) return;
  if (old_end_ == 0) file_.resize(0);
  for (std::uint64_t done = 0; start_ + done < position_; done += kCopySize) {
    put(start_ + done, spool_->read_at(done, kCopySize));
  }
  spool_.reset();
}

void OutputFile::close() {
  accept();
  if (position_ < old_end_) file_.resize(position_);
  file_.close();
}

}  // namespace carom
