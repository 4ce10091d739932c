#pragma once

#include <array>

#include "core/numbers/compensated.hpp"
#include "core/numbers/vec2.hpp"
#include "core/scene/scene.hpp"

namespace carom {

/// How a point stands to an `Obstacle`.
struct Separation {
  double gap = 0;   ///< Negative inside.
  Vec2 normal{};    ///< Unit length, out of the obstacle.
  int feature = 0;  ///< The index of the nearest face, or corner if `round`.
  bool round = false;
  /// For a sharp obstacle, how far the point is from being nearer to another face.
  double to_edge = 0;
};

/// That of a point which is `outward` from the centre of a corner of this radius.
[[nodiscard]] inline Separation separation_from_corner(Vec2 outward, double radius) {
  const double distance = length(outward);
  return {.gap = distance - radius,
          .normal = distance > 0 ? outward / distance : Vec2{0, 1},
          .round = true,
          .to_edge = kInfinity};
}

/// The positions of one body, relative to another, at which the two overlap. For any two of our
/// shapes that is a convex polygon with rounded corners, so one test serves every pair.
class Obstacle {
 public:
  /// That of two discs whose radii add up to `reach`.
  explicit Obstacle(double reach) : radius_(reach) {}

  /// At most one of the two may be a segment.
  Obstacle(const Body& first, const Body& second);

  /// The positions at which a body of this half extent reaches past one of the world's walls.
  Obstacle(Vec2 half_extent, Wall wall, Vec2 world_size);

  /// The gap is the distance to the surface, except off a sharp corner, where it is the distance
  /// to the nearer face's line. Either way it is a convex function of the point.
  [[nodiscard]] Separation separation(Vec2 point) const;

  [[nodiscard]] bool is_disc() const { return faces_ == 0; }
  [[nodiscard]] int faces() const { return faces_; }
  [[nodiscard]] double radius() const { return radius_; }

  /// Faces run anticlockwise: face k leads from corner k to corner k + 1. Indices wrap around.
  [[nodiscard]] Vec2 corner(int index) const { return is_disc() ? Vec2{} : corners_[wrap(index)]; }
  [[nodiscard]] Vec2 normal(int face) const { return normals_[wrap(face)]; }

 private:
  [[nodiscard]] int wrap(int index) const { return (index + faces_) % faces_; }
  [[nodiscard]] Separation from_corner(Vec2 point, int index) const;

  int faces_ = 0;
  double radius_ = 0;
  std::array<Vec2, 6> corners_;
  std::array<Vec2, 6> normals_;
};

/// What to add to `apart`, the position of one body relative to another, to get the copy across
/// the seams of a wrapped world that is nearest to `obstacle`. Zero in any other world.
[[nodiscard]] Vec2 nearest_image(const World& world, const Obstacle& obstacle, Vec2 apart);

/// Where two touching bodies meet; for two flat faces, the middle of what they share.
[[nodiscard]] Vec2 contact_point(const Body& first, Vec2 first_position, const Body& second,
                                 Vec2 second_position);

}  // namespace carom
