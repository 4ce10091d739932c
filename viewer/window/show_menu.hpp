#pragma once

#include "viewer/window/ui.hpp"

namespace carom {

/// A button, and above it the menu of what is drawn and how.
void draw_show_menu(Session& session, Ui& ui);

}  // namespace carom
