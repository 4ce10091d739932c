#include "viewer/window/display.hpp"

#include <X11/Xlib.h>

#include <cstdlib>

namespace carom {

std::optional<std::string> display_problem() {
  const char* name = std::getenv("DISPLAY");
  if (name == nullptr || *name == '\0') return "there is no display (DISPLAY is not set)";
  Display* display = XOpenDisplay(name);
  if (display == nullptr) return "there is no display (" + std::string(name) + " does not answer)";
  int unused = 0;
  const bool has_opengl = XQueryExtension(display, "GLX", &unused, &unused, &unused) != 0;
  XCloseDisplay(display);
  if (!has_opengl) return "there is no display with OpenGL (" + std::string(name) + " lacks GLX)";
  return std::nullopt;
}

}  // namespace carom
