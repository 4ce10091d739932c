#pragma once

#include "viewer/paint/canvas.hpp"
#include "viewer/state/session.hpp"

namespace carom {

/// Draws the moment that `session` shows, at the size of its camera's viewport. The window and
/// `carom render` both draw through this.
void paint(const Session& session, Canvas& canvas);

}  // namespace carom
