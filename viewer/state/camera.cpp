#include "viewer/state/camera.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double kWidestZoom = 1e-9;  // Relative to the fitted scale.
constexpr double kMostPixels = 1e14;  // From the origin, where a rounding is 0.01 pixels.

}  // namespace

void Camera::resize(Vec2 viewport) {
  viewport_ = {std::max(viewport.x, 1.0), std::max(viewport.y, 1.0)};
  if (fitted_) scale_ = fitting_scale();
}

void Camera::fit(const Rectangle& bounds, double fill) {
  if (!is_finite(bounds.size())) return;
  centre_ = bounds.centre();
  fill_ = fill;
  if (max_norm(bounds.size()) > 0) fitted_size_ = bounds.size();
  scale_ = fitting_scale();
  fitted_ = true;
}

void Camera::pan(Vec2 pixels) {
  centre_ -= Vec2{pixels.x, -pixels.y} / scale_;
  fitted_ = false;
}

void Camera::zoom(double factor, Vec2 pixel) {
  const Vec2 anchor = to_world(pixel);
  const double closest = kMostPixels / std::max(max_norm(anchor), max_norm(fitted_size_));
  scale_ = std::max(std::min(scale_ * factor, closest), fitting_scale() * kWidestZoom);
  centre_ += anchor - to_world(pixel);
  fitted_ = false;
}

void Camera::centre_on(Vec2 point) { centre_ = point; }

double Camera::fitting_scale() const {
  return fill_ / std::max(fitted_size_.x / viewport_.x, fitted_size_.y / viewport_.y);
}

}  // namespace carom
