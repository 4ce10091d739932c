#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace carom::bench {

/// A new temporary folder, removed with all that it holds. Throws IoError.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }

  /// Writes a file in it and returns the path.
  [[nodiscard]] std::string write(const std::string& name, std::string_view text) const;

 private:
  std::filesystem::path folder_;
};

/// Throws IoError.
void write_text_file(const std::string& path, std::string_view text);

}  // namespace carom::bench
