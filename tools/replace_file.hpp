#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace carom {

/// Makes `text` the content of `path`, whole or not at all. `writer` tells this process's temporary
/// file from those of others. Throws IoError.
void replace_file(const std::filesystem::path& path, std::string_view text,
                  const std::string& writer);

}  // namespace carom
