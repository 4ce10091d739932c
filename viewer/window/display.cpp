#include "viewer/window/display.hpp"

#include <X11/Xlib.h>

#include <chrono>
#include <cstdlib>
#include <thread>

namespace carom {
namespace {

/// A bare X server resets when its last client leaves, and turns others away meanwhile.
Display* connect(const char* name) {
  constexpr int kRetries = 4;
  Display* display = XOpenDisplay(name);
  for (int retry = 0; display == nullptr && retry < kRetries; ++retry) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    display = XOpenDisplay(name);
  }
  return display;
}

}  // namespace

std::optional<std::string> display_problem() {
  const char* name = std::getenv("DISPLAY");
  if (name == nullptr || *name == '\0') return "there is no display (DISPLAY is not set)";
  // Never closed, so that no reset can fall between SFML's own connections.
  static Display* const display = connect(name);
  if (display == nullptr) return "there is no display (" + std::string(name) + " does not answer)";
  int unused = 0;
  if (XQueryExtension(display, "GLX", &unused, &unused, &unused) == 0) {
    return "there is no display with OpenGL (" + std::string(name) + " lacks GLX)";
  }
  return std::nullopt;
}

}  // namespace carom
