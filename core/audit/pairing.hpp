#pragma once

#include <algorithm>
#include <array>

#include "core/audit/holds.hpp"

namespace carom {

/// The laws of contact between a body and a partner.
struct Pairing {
  double restitution = 1;
  double friction = 0;
  double rolling = 0;  ///< In metres: the most torque against rolling, over the normal force.
  std::array<double, 2> levers{};  ///< The radius of each if it turns, else 0.

  /// Two that turn rub at one point, in the middle of their gap or overlap.
  void share_gap(double gap) {
    const double smaller = std::min(levers[0], levers[1]);
    if (smaller == 0) return;
    for (double& lever : levers) lever += std::max(gap, -smaller) / 2;
  }

  /// How fast the first's surface slides over the second's, along `perpendicular(normal)`.
  /// `normal` points towards the first, and `velocity` is the first's relative to the second.
  [[nodiscard]] double slip(Vec2 normal, Vec2 velocity, std::array<double, 2> spins) const {
    return cross(normal, velocity) - levers[0] * spins[0] - levers[1] * spins[1];
  }
};

/// As the materials of the two give it.
[[nodiscard]] Pairing pairing_of(const Scene& scene, BodyId body, Partner other);

/// The same, but with no friction or rolling resistance if one of the two holds a `run`.
[[nodiscard]] Pairing pairing_of(const Scene& scene, const Holds& holds, BodyId body,
                                 Partner other);

/// The smaller `contact_size` of the two.
[[nodiscard]] double size_of_pair(const Scene& scene, double typical, BodyId body, Partner other);

}  // namespace carom
