#pragma once

#include <vector>

#include "core/history/chunk.hpp"

namespace carom {

/// The inputs that the events of a stretch record, as a scene would script them.
[[nodiscard]] std::vector<Input> inputs_in(const Stretch& stretch);

}  // namespace carom
