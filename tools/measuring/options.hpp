#pragma once

#include <vector>

#include "core/measure/measure.hpp"
#include "tools/cli/command.hpp"

namespace carom {

/// Those that `measure` and `batch --measure` share, but for --until and --max-work.
[[nodiscard]] std::vector<Option> measure_options();

/// Throws InputError for a request that suits no scene.
[[nodiscard]] MeasureRequest measure_request(const std::string& quantity,
                                             const Arguments& arguments);

}  // namespace carom
