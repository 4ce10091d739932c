#include "viewer/window/presenter.hpp"

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

#include <SFML/Window/Context.hpp>

#include "core/base/errors.hpp"

namespace carom {

Presenter::Presenter() {
  if (!sf::Context::isExtensionAvailable("GL_ARB_framebuffer_object")) {
    throw IoError("the display's OpenGL lacks framebuffer objects; try LIBGL_ALWAYS_SOFTWARE=1");
  }
  glGenTextures(1, &texture_);
  glGenFramebuffers(1, &framebuffer_);
}

Presenter::~Presenter() {
  glDeleteFramebuffers(1, &framebuffer_);
  glDeleteTextures(1, &texture_);
}

void Presenter::present(const Canvas& canvas, int window_width, int window_height, Color surround) {
  glBindTexture(GL_TEXTURE_2D, texture_);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
  const Layout layout{canvas.width(), canvas.height(), window_width, window_height, surround};
  if (layout != layout_) {
    layout_ = layout;
    Canvas plain;
    plain.resize(window_width, window_height);
    plain.clear(surround);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, window_width, window_height, 0, GL_BGRA,
                 GL_UNSIGNED_BYTE, plain.bytes());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_, 0);
  }
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, canvas.width(), canvas.height(), GL_BGRA,
                  GL_UNSIGNED_BYTE, canvas.bytes());
  // OpenGL counts rows from the bottom.
  glBlitFramebuffer(0, 0, window_width, window_height, 0, window_height, window_width, 0,
                    GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
  glBindTexture(GL_TEXTURE_2D, 0);
}

}  // namespace carom
