#pragma once

#include <array>
#include <optional>
#include <span>

#include "core/history/event.hpp"
#include "core/scene/scene.hpp"

namespace carom {

/// A direction in which two things lie apart, and by how much: below 0 if they overlap along it.
struct Clearance {
  Vec2 normal{};  ///< Of length 1, towards the first.
  double gap = 0;
};

/// The places where a body's centre cannot be, seen from the centre of another body or from a
/// wall. It is convex: the sum of a box, a segment and a disc, or a half plane.
///
/// The simulator's `Obstacle` has faces and corners. This works with the support function instead,
/// so that the audit does not inherit the simulator's mistakes.
class Keepout {
 public:
  /// The directions that can be the best, for some place: faces first, then corners.
  struct Clearances {
    std::array<Clearance, 11> all{};
    std::size_t count = 0;

    [[nodiscard]] std::span<const Clearance> list() const { return {all.data(), count}; }
  };

  /// That which `other`, a body or a wall, is for `body`.
  Keepout(const Scene& scene, BodyId body, Partner other);

  /// Whether it is a disc, and then of `radius()`.
  [[nodiscard]] bool is_disc() const { return half_ == Vec2{} && along_ == Vec2{} && !inward_; }
  [[nodiscard]] double radius() const { return radius_; }

  /// The gap along `normal` when the body's centre is at `place`. No gap exceeds the true one.
  [[nodiscard]] double gap_along(Vec2 normal, Vec2 place) const {
    return dot(normal, place) - half_.x * std::abs(normal.x) - half_.y * std::abs(normal.y) -
           std::abs(dot(normal, along_)) - radius_;
  }

  [[nodiscard]] Clearances clearances(Vec2 place) const;

  /// The widest of `clearances`, whose gap is the signed distance between the two.
  [[nodiscard]] Clearance clearance(Vec2 place) const;

  /// `place`, or in a wrapped world its image that is nearest.
  [[nodiscard]] Vec2 nearest_place(const World& world, Vec2 place) const;

  /// What rounding may do to a gap, for centres that have come about `distance` from the origin.
  [[nodiscard]] double rounding(double distance) const;

  /// The gap or overlap that still counts as touching there.
  [[nodiscard]] double leeway(double distance) const;

  /// The signed distance between the two as the scene starts.
  [[nodiscard]] double starting_gap() const { return clearance(starting_place_).gap; }

 private:
  void add(const Body& body);

  Vec2 half_{};
  Vec2 along_{};  ///< Half of the segment.
  double radius_ = 0;
  std::optional<Vec2> inward_{};  ///< Of a wall.
  double thickness_;              ///< The least half extent of the two bodies.
  double scale_;  ///< Of the coordinates that may have been rounded on the way here.
  Vec2 starting_place_{};
};

/// The point of a wall that its Keepout is seen from.
[[nodiscard]] inline Vec2 wall_origin(const World& world, Wall wall) {
  return is_far(wall) ? world.size : Vec2{};
}

}  // namespace carom
