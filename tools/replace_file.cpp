#include "tools/replace_file.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

#include "core/base/errors.hpp"

namespace carom {

void replace_file(const std::filesystem::path& path, std::string_view text,
                  const std::string& writer) {
  const std::filesystem::path temporary =
      path.parent_path() / ("." + path.filename().string() + "." + writer);
  std::ofstream file(temporary, std::ios::binary);
  file << text;
  file.close();
  std::error_code error(file ? 0 : errno == 0 ? EIO : errno, std::generic_category());
  if (!error) std::filesystem::rename(temporary, path, error);
  if (!error) return;
  std::error_code ignored;
  std::filesystem::remove(temporary, ignored);
  throw IoError(path.string() + ": " + error.message());
}

}  // namespace carom
