#pragma once

#include <string>

#include "tools/cli/command.hpp"

namespace carom {

/// carom(1), in roff.
[[nodiscard]] std::string manual_page(const Program& program);

}  // namespace carom
