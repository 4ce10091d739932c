#pragma once

#include <vector>

#include "format/scene/scene_file.hpp"
#include "tools/cli/command.hpp"

namespace carom {

/// --threads, --gravity-constant, --softening, --tolerance and --strict, which whatever simulates
/// takes.
[[nodiscard]] std::vector<Option> simulation_options();

/// Applies --threads, and returns what the others say.
[[nodiscard]] SceneOptions apply_simulation_options(const Arguments& arguments);

}  // namespace carom
