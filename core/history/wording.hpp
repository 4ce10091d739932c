#pragma once

#include <string>
#include <string_view>

#include "core/history/event.hpp"

namespace carom {

/// The name of the enumerator, which is what users see.
[[nodiscard]] std::string_view kind_name(EventKind kind);

/// "left", "right", "bottom" or "top".
[[nodiscard]] std::string_view wall_name(Wall wall);

/// "body 3" or "the left wall".
[[nodiscard]] std::string party_text(Partner party);

/// "bounce of body 0 and body 3", "kick of body 2".
[[nodiscard]] std::string event_text(const Event& event);

/// "(1, 0.5)".
[[nodiscard]] std::string vector_text(Vec2 vector);

/// `number` to three digits, for sizes of errors.
[[nodiscard]] std::string rough_text(double number);

}  // namespace carom
