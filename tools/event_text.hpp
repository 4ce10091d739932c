#pragma once

#include <string>
#include <string_view>

#include "core/history/replay.hpp"

namespace carom {

inline constexpr std::string_view kEventHeader =
    "number,time,kind,first,second,x,y,impulse_x,impulse_y\n";

/// Appends the CSV row of a collision, a hop or an input.
void append_event_row(std::string& text, const Scene& scene, const ReplayedEvent& event);

}  // namespace carom
