#pragma once

#include <optional>
#include <string>

namespace carom {

/// Why no window can open, if none can. SFML aborts in that case, so ask this first.
[[nodiscard]] std::optional<std::string> display_problem();

}  // namespace carom
