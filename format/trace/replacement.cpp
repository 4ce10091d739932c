#include "format/trace/replacement.hpp"

#include <fcntl.h>

#include "core/base/errors.hpp"
#include "format/trace/file.hpp"

namespace carom {

namespace fs = std::filesystem;

// The name is always the same, so that what a kill leaves goes with the next attempt.
Replacement::Replacement(const std::string& path) {
  std::error_code error;
  target_ = fs::canonical(path, error);
  if (error) throw IoError(path + ": " + error.message());
  temporary_ = target_.parent_path() / ("." + target_.filename().string() + ".new");
  fs::remove(temporary_, error);
}

Replacement::~Replacement() {
  std::error_code ignored;
  fs::remove(temporary_, ignored);
}

void Replacement::commit() {
  File(temporary_, O_RDONLY).sync();
  std::error_code error;
  const fs::perms permissions = fs::status(target_, error).permissions();
  if (!error) fs::permissions(temporary_, permissions, error);  // Not every file system has them.
  fs::rename(temporary_, target_, error);
  if (error) throw IoError(target_.string() + ": cannot be replaced: " + error.message());
}

}  // namespace carom
