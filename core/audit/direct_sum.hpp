#pragma once

#include <vector>

#include "core/history/arcs.hpp"

namespace carom {

/// The mutual gravity on one body.
struct SummedPull {
  Vec2 acceleration{};
  double magnitudes = 0;  ///< The sum of the pulls' sizes, to which rounding is proportional.
  double gradient = 0;    ///< The sum of G |mass| / r^3: how fast it changes with position.
};

/// Newton's law with softening, pair by pair. It shares no code with the simulator's forces, so
/// that it can check them.
class DirectSum {
 public:
  explicit DirectSum(const Scene& scene);

  /// Puts every body where its arc has it at `offset`, which is not before any arc's start.
  void place(const Arcs& arcs, double offset);

  /// Call it after `place`. Two bodies at one point exert nothing on each other.
  [[nodiscard]] SummedPull on(BodyId body) const;

 private:
  struct Source {
    Vec2 position{};
    Vec2 residue{};  ///< In a close pass it is a real part of the distance.
    double strength = 0;
    bool is_present = true;
  };

  double softening_squared_;
  std::vector<Source> sources_;
};

/// The acceleration of a body's arc at `offset`, less what uniform gravity and drag give: the
/// mutual gravity that the arc stands for. `magnitudes` is the size of what has been subtracted.
[[nodiscard]] SummedPull implied_attraction(const Scene& scene, const Arcs& arcs, BodyId body,
                                            double offset);

}  // namespace carom
