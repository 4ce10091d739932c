#pragma once

#include <string>

// Only paths.cpp is compiled with absolute paths, so a compiler cache serves every other test from
// a checkout in any folder.

namespace carom {

/// The absolute path of a file or folder of the checkout, such as "examples/gas.txt".
[[nodiscard]] std::string source_path(const std::string& relative);

/// The absolute path of the built carom command. Empty if CAROM_TOOLS is off.
[[nodiscard]] std::string program_path();

}  // namespace carom
