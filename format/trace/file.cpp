#include "format/trace/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "core/base/errors.hpp"

namespace carom {
namespace {

static_assert(sizeof(off_t) == sizeof(std::uint64_t), "A trace may be larger than 4 GiB.");

constexpr mode_t kNewFileMode = 0666;

[[noreturn]] void fail(const std::string& name, const char* action) {
  const std::string cause = std::generic_category().message(errno);
  throw IoError(name + ": could not " + action + ": " + cause);
}

/// The result of a system call, made again if a signal interrupts it.
template <class Call>
std::size_t checked(const std::string& name, const char* action, Call call) {
  while (true) {
    if (const auto result = call(); result >= 0) return static_cast<std::size_t>(result);
    if (errno != EINTR) fail(name, action);
  }
}

struct stat status_of(int descriptor, const std::string& name) {
  struct stat status{};
  checked(name, "inspect", [&] { return ::fstat(descriptor, &status); });
  return status;
}

}  // namespace

File::File(std::string path, int flags)
    : name_(std::move(path)), descriptor_(static_cast<int>(checked(name_, "open", [&] {
        return ::open(name_.c_str(), flags | O_CLOEXEC | O_NOCTTY, kNewFileMode);
      }))) {}

File File::temporary() {
  const char* folder = std::getenv("TMPDIR");
  std::string path = folder != nullptr && *folder != '\0' ? folder : "/tmp";
  path += "/carom-XXXXXX";
  const int descriptor = ::mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) fail(path, "create a temporary file");
  ::unlink(path.c_str());
  return {descriptor, std::move(path)};
}

File::File(File&& other) noexcept
    : name_(std::move(other.name_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

bool File::is_regular() const { return S_ISREG(status_of(descriptor_, name_).st_mode); }

bool File::is_terminal() const { return ::isatty(descriptor_) != 0; }

std::uint64_t File::size() const { return status_of(descriptor_, name_).st_size; }

Bytes File::read_at(std::uint64_t offset, std::size_t count) const {
  Bytes bytes(count);
  std::size_t done = 0;
  while (done < count) {
    const std::size_t part = checked(name_, "read", [&] {
      return ::pread(descriptor_, &bytes[done], count - done, static_cast<off_t>(offset + done));
    });
    if (part == 0) break;
    done += part;
  }
  bytes.resize(done);
  return bytes;
}

void File::write_at(std::uint64_t offset, ByteView bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    done += checked(name_, "write", [&] {
      return ::pwrite(descriptor_, &bytes[done], bytes.size() - done,
                      static_cast<off_t>(offset + done));
    });
  }
}

void File::write(ByteView bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    done += checked(name_, "write",
                    [&] { return ::write(descriptor_, &bytes[done], bytes.size() - done); });
  }
}

void File::resize(std::uint64_t size) const {
  checked(name_, "resize", [&] { return ::ftruncate(descriptor_, static_cast<off_t>(size)); });
}

void File::sync() const {
  checked(name_, "write", [&] { return ::fsync(descriptor_); });
}

// A file system that has no locks is still one to write on.
bool File::try_lock() const {
  return ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0 && errno != EINTR) fail(name_, "write");
}

}  // namespace carom
