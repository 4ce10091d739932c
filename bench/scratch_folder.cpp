#include "bench/scratch_folder.hpp"

#include <cstdlib>
#include <fstream>

#include "core/base/errors.hpp"

namespace carom::bench {

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "carom-bench-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw IoError(name + ": cannot make the folder");
  folder_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string ScratchFolder::write(const std::string& name, std::string_view text) const {
  write_text_file(path(name), text);
  return path(name);
}

void write_text_file(const std::string& path, std::string_view text) {
  std::ofstream file(path, std::ios::binary);
  file << text;
  if (!file.flush()) throw IoError(path + ": cannot write the file");
}

}  // namespace carom::bench
