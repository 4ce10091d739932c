#pragma once

#include <span>
#include <string>

#include "core/history/replay.hpp"

namespace carom {

/// It has the columns of spin only if the world has rotation.
[[nodiscard]] std::string event_header(const Scene& scene);

/// Appends the CSV rows of collisions, hops and inputs.
void append_event_rows(std::string& text, const Scene& scene,
                       std::span<const ReplayedEvent> events);

}  // namespace carom
