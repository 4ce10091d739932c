#include <array>
#include <filesystem>
#include <fstream>
#include <string_view>

#include "format/trace/trace_reader.hpp"

namespace carom {

bool is_trace_file(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return false;
  std::array<char, 8> start{};
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  return std::string_view(start.data(), start.size()) == "\211carom\r\n";
}

}  // namespace carom
