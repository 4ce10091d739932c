#pragma once

#include "viewer/window/ui.hpp"

namespace carom {

/// The part of the window that shows the scene, whose corner is the window's: what the mouse does
/// there, and the text that lies over the picture.
void draw_stage(Session& session, Ui& ui, const Area& area);

}  // namespace carom
