#include "tests/paths.hpp"

namespace carom {

std::string source_path(const std::string& relative) { return CAROM_SOURCE_DIR "/" + relative; }

std::string program_path() { return CAROM_PROGRAM; }

}  // namespace carom
