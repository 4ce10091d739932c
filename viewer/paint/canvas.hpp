#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/numbers/vec2.hpp"
#include "core/scene/scene.hpp"

namespace carom {

/// A picture in memory, with antialiased shapes. Coordinates are pixels, y down, and the centre of
/// the top left pixel is (0.5, 0.5). A shape may reach any distance outside; only what shows costs.
///
/// Shapes are drawn here and not by OpenGL because a software OpenGL spends far longer setting up a
/// small triangle than this does filling a disc, and because `render` then needs no display.
class Canvas {
 public:
  void resize(int width, int height);
  void clear(Color color);

  void rectangle(Vec2 low, Vec2 high, Color color, float opacity = 1);

  /// A disc whose outer `rim_width` pixels have the colour `rim`.
  void disc(Vec2 centre, double radius, Color fill, Color rim, float rim_width);

  /// The outer `width` pixels of a disc.
  void ring(Vec2 centre, double radius, float width, Color color, float opacity = 1);

  /// A line with round ends.
  void line(Vec2 from, Vec2 to, float width, Color color, float opacity = 1);

  /// A line without ends, so that translucent pieces join without a bead.
  void stroke(Vec2 from, Vec2 to, float width, Color color, float opacity);

  /// Paints through a stencil of `columns` bytes a row, each an opacity, from the pixel at
  /// (`left`, `top`) on.
  void stencil(int left, int top, int columns, std::span<const std::uint8_t> opacities,
               Color color);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] Color at(int x, int y) const;

  /// Blue, green, red and 255 for each pixel, as screens have them, row by row from the top.
  [[nodiscard]] const std::uint8_t* bytes() const {
    return reinterpret_cast<const std::uint8_t*>(pixels_.data());
  }
  [[nodiscard]] std::size_t byte_count() const { return pixels_.size() * sizeof(std::uint32_t); }

 private:
  [[nodiscard]] std::uint32_t* row(int y) { return pixels_.data() + std::ptrdiff_t{y} * width_; }
  [[nodiscard]] bool misses(Vec2 centre, double reach) const;
  void small_disc(Vec2 centre, float radius, Color fill, Color rim, float rim_width);
  template <class Edge, class Inside>
  void scan_disc(Vec2 centre, double radius, double edge_width, Edge edge, Inside inside);
  template <bool kRoundEnds>
  void scan_line(Vec2 from, Vec2 to, float width, Color color, float opacity);

  int width_ = 0;
  int height_ = 0;
  std::vector<std::uint32_t> pixels_;
};

}  // namespace carom
