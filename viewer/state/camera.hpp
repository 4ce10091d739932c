#pragma once

#include "core/numbers/vec2.hpp"

namespace carom {

/// An axis-aligned rectangle.
struct Rectangle {
  Vec2 low{};
  Vec2 high{};

  [[nodiscard]] Vec2 size() const { return high - low; }
  [[nodiscard]] Vec2 centre() const { return low / 2 + high / 2; }

  [[nodiscard]] bool overlaps(const Rectangle& other) const {
    return low.x < other.high.x && other.low.x < high.x && low.y < other.high.y &&
           other.low.y < high.y;
  }

  /// Grows to hold the box of half-size `half` around `point`.
  void include(Vec2 point, Vec2 half = {}) {
    low = {std::min(low.x, point.x - half.x), std::min(low.y, point.y - half.y)};
    high = {std::max(high.x, point.x + half.x), std::max(high.y, point.y + half.y)};
  }
};

/// Maps the world, y up, to the pixels of a viewport, y down from its top left corner.
class Camera {
 public:
  /// A fitted view stays fitted. Any other keeps its centre and scale.
  void resize(Vec2 viewport);

  /// Shows all of `bounds`, which take up the share `fill` of the viewport's width or height.
  void fit(const Rectangle& bounds, double fill = 0.95);

  /// Whether it has been neither panned nor zoomed since the last `fit`.
  [[nodiscard]] bool fitted() const { return fitted_; }
  [[nodiscard]] Vec2 fitted_size() const { return fitted_size_; }

  /// Moves the picture by `pixels`.
  void pan(Vec2 pixels);

  /// Magnifies by `factor` about `pixel`, which goes on showing the same point. It stops where
  /// doubles could no longer tell pixels apart.
  void zoom(double factor, Vec2 pixel);

  void centre_on(Vec2 point);

  [[nodiscard]] Vec2 to_pixel(Vec2 point) const {
    return {viewport_.x / 2 + (point.x - centre_.x) * scale_,
            viewport_.y / 2 - (point.y - centre_.y) * scale_};
  }
  [[nodiscard]] Vec2 to_world(Vec2 pixel) const {
    return {centre_.x + (pixel.x - viewport_.x / 2) / scale_,
            centre_.y - (pixel.y - viewport_.y / 2) / scale_};
  }

  [[nodiscard]] Vec2 viewport() const { return viewport_; }
  [[nodiscard]] Vec2 centre() const { return centre_; }

  /// Pixels a metre.
  [[nodiscard]] double scale() const { return scale_; }

 private:
  [[nodiscard]] double fitting_scale() const;

  Vec2 viewport_{1, 1};
  Vec2 centre_{};
  double scale_ = 1;
  Vec2 fitted_size_{1, 1};  ///< Of the bounds last fitted.
  double fill_ = 1;
  bool fitted_ = false;
};

}  // namespace carom
