#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "core/contact/joint.hpp"
#include "core/geometry/obstacle.hpp"
#include "core/state/bodies.hpp"

// The collision of two things alone.

namespace carom {

/// An inelastic collision that is slower than this share of the speeds around it has no rebound.
inline constexpr double kLeastApproach = 1e-8;

/// The speed along the normal at which a pair parts that met at `approach`.
[[nodiscard]] inline double rebound_speed(double approach, double restitution, double soft_speed) {
  return restitution * approach * (approach < soft_speed ? approach / soft_speed : 1);
}

/// Of a body that is not fixed. A point mass may be negative, but only `deceleration` holds one.
[[nodiscard]] inline Mobility mobility_of(const Bodies& bodies, Slot body) {
  return {1 / std::abs(bodies.arcs().mass(body)),
          bodies.turns(body) ? 1 / moment_of_inertia(bodies.body(body)) : 0};
}

/// A contact between bodies whose `radii` are 0 unless they turn. Two discs share any gap between
/// their levers, so that their friction acts at one point and keeps the angular momentum.
[[nodiscard]] inline Joint contact_joint(const Separation& separation, const Material& material,
                                         std::array<double, 2> radii) {
  const auto [smaller, larger] = std::minmax(radii[0], radii[1]);
  const double extra = smaller > 0 ? std::max(separation.gap, -smaller) / 2 : 0;
  return {.normal = separation.normal,
          .levers = {radii[0] + extra, radii[1] + extra},
          .friction = material.friction,
          .rolling = material.rolling_resistance * (smaller > 0 ? smaller : larger)};
}

/// What an impact does: to the velocity of the first relative to the second, and to their spins.
struct PairChange {
  Vec2 velocity{};
  std::array<double, 2> spins{};
};

/// The impulses along the slip and the roll that leave the least kinetic energy, within bounds.
/// `response` is how each changes its own rate, and then how it changes the other's.
[[nodiscard]] std::array<double, 2> gripping_impulses(std::array<double, 2> rates,
                                                      std::array<double, 2> bounds,
                                                      std::array<double, 3> response);

/// The impact that changes the rate of a contact along its normal by `normal_change`, with as much
/// friction and rolling resistance as that allows.
[[nodiscard]] inline PairChange pair_change(const Joint& joint, Mobility first, Mobility second,
                                            double normal_change) {
  const Vec2 push = joint.normal * normal_change;
  const Vec2 along = perpendicular(joint.normal);
  const double grip = joint.friction * normal_change;
  if (first.angular == 0 && second.angular == 0) {
    return {push - along * std::clamp(joint.rate[kSlip], -grip, grip)};
  }
  // Impulses are over the reduced mass, so they are changes of the relative velocity.
  const double linear = first.linear + second.linear;
  const double a = first.angular / linear;
  const double b = second.angular / linear;
  const auto [lever_a, lever_b] = joint.levers;
  const double slip_response = 1 + lever_a * lever_a * a + lever_b * lever_b * b;
  std::array impulses{-std::clamp(joint.rate[kSlip] / slip_response, -grip, grip), 0.0};
  if (joint.rolling > 0) {
    impulses = gripping_impulses({joint.rate[kSlip], joint.rate[kRoll]},
                                 {grip, joint.rolling * normal_change},
                                 {slip_response, a + b, lever_b * b - lever_a * a});
  }
  const auto [slip, roll] = impulses;
  return {push + along * slip, {(roll - lever_a * slip) * a, (-roll - lever_b * slip) * b}};
}

}  // namespace carom
