#pragma once

#include <filesystem>
#include <string>

namespace carom {

/// The name of a file that is to take the place of another, whole or not at all. Until `commit` the
/// other stays as it is, and if that never comes the new file is removed.
class Replacement {
 public:
  /// The new file lies beside the one that `path` names or links to. Throws IoError.
  explicit Replacement(const std::string& path);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  [[nodiscard]] std::string path() const { return temporary_; }

  /// Waits until the new file is on the disk, and moves it into place. Throws IoError.
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path temporary_;
};

}  // namespace carom
