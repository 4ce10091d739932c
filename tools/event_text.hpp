#pragma once

#include <string>

#include "core/history/replay.hpp"

namespace carom {

/// It has the columns of spin only if the world has rotation.
[[nodiscard]] std::string event_header(const Scene& scene);

/// Appends the CSV row of a collision, a hop or an input.
void append_event_row(std::string& text, const Scene& scene, const ReplayedEvent& event);

}  // namespace carom
