#pragma once

#include <algorithm>
#include <cmath>

namespace carom {

struct Vec2 {
  double x = 0;
  double y = 0;

  /// Axis 0 is x and axis 1 is y.
  [[nodiscard]] constexpr double operator[](int axis) const { return axis == 0 ? x : y; }
  [[nodiscard]] constexpr double& operator[](int axis) { return axis == 0 ? x : y; }

  friend constexpr bool operator==(Vec2, Vec2) = default;
  friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
  friend constexpr Vec2 operator*(Vec2 a, double k) { return {a.x * k, a.y * k}; }
  friend constexpr Vec2 operator*(double k, Vec2 a) { return a * k; }
  friend constexpr Vec2 operator/(Vec2 a, double k) { return {a.x / k, a.y / k}; }
  constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
  constexpr Vec2& operator-=(Vec2 other) { return *this = *this - other; }
};

[[nodiscard]] constexpr double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
[[nodiscard]] constexpr double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
[[nodiscard]] constexpr double length_squared(Vec2 a) { return dot(a, a); }
[[nodiscard]] inline double length(Vec2 a) { return std::sqrt(dot(a, a)); }

/// `a` turned a quarter anticlockwise.
[[nodiscard]] constexpr Vec2 perpendicular(Vec2 a) { return {-a.y, a.x}; }

[[nodiscard]] inline Vec2 absolute(Vec2 a) { return {std::abs(a.x), std::abs(a.y)}; }

/// The larger magnitude of the two components.
[[nodiscard]] inline double max_norm(Vec2 a) { return std::max(std::abs(a.x), std::abs(a.y)); }

[[nodiscard]] inline bool is_finite(Vec2 a) { return std::isfinite(a.x) && std::isfinite(a.y); }

}  // namespace carom
