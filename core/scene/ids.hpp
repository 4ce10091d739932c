#pragma once

#include <array>
#include <concepts>
#include <cstdint>

namespace carom {

/// The stated limit on bodies: so many fit a trace's keyframe, however long their arcs' series.
inline constexpr std::uint32_t kAssuredBodies = 1'000'000;

/// The most bodies that a scene or a trace may hold. Only plain scenes get so far.
inline constexpr std::uint32_t kMaxBodies = 1U << 24;

/// A body's index in its scene, by which users and traces know it. It serves wherever an integer
/// does, but only a constant becomes one without a cast.
class BodyId {
 public:
  constexpr BodyId() = default;
  consteval BodyId(int constant) : index_(static_cast<std::uint32_t>(constant)) {}
  template <std::integral T>
    requires(!std::same_as<T, int>)
  constexpr explicit BodyId(T index) : index_(static_cast<std::uint32_t>(index)) {}

  constexpr operator std::uint32_t() const { return index_; }
  [[nodiscard]] constexpr std::uint32_t index() const { return index_; }

  /// How fmt prints it.
  friend constexpr std::uint32_t format_as(BodyId body) { return body.index_; }

  constexpr BodyId& operator++() {
    ++index_;
    return *this;
  }

 private:
  std::uint32_t index_ = 0;
};

/// A side of the world: a wall, or in a wrapped world a seam.
enum class Wall : std::uint8_t { left, right, bottom, top };
inline constexpr std::array kWalls{Wall::left, Wall::right, Wall::bottom, Wall::top};

/// The axis that a wall stands across: 0 for left and right, 1 for bottom and top.
[[nodiscard]] constexpr int axis_of(Wall wall) { return static_cast<int>(wall) / 2; }

/// Whether a wall stands at the world's size, not at 0.
[[nodiscard]] constexpr bool is_far(Wall wall) { return static_cast<int>(wall) % 2 != 0; }

[[nodiscard]] constexpr Wall wall_across(int axis, bool far) {
  return static_cast<Wall>(2 * axis + (far ? 1 : 0));
}

}  // namespace carom
