#pragma once

#include "viewer/paint/canvas.hpp"
#include "viewer/state/session.hpp"

namespace carom {

/// Colours and the histogram run from speed 0 to this many times the scene's typical speed.
inline constexpr double kTopSpeedFactor = 2.5;

/// Draws the moment that `session` shows, at the size of its camera's viewport. The window and
/// `carom render` both draw through this.
void paint(const Session& session, Canvas& canvas);

}  // namespace carom
