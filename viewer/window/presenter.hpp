#pragma once

#include "viewer/paint/canvas.hpp"

namespace carom {

/// Fills the current OpenGL window with a canvas in its top left corner and a plain colour around.
///
/// It copies a texture that has the window's own layout of bytes. A software OpenGL does that as a
/// copy of memory, several times faster than it clears the window and draws a textured rectangle.
class Presenter {
 public:
  /// Throws IoError if OpenGL is too old.
  Presenter();
  Presenter(const Presenter&) = delete;
  Presenter& operator=(const Presenter&) = delete;
  ~Presenter();

  /// The canvas is no larger than the window.
  void present(const Canvas& canvas, int window_width, int window_height, Color surround);

 private:
  struct Layout {
    int canvas_width = 0;
    int canvas_height = 0;
    int window_width = 0;
    int window_height = 0;
    Color surround{};

    friend bool operator==(const Layout&, const Layout&) = default;
  };

  unsigned texture_ = 0;
  unsigned framebuffer_ = 0;
  Layout layout_;
};

}  // namespace carom
