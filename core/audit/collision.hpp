#pragma once

#include <array>
#include <string>

#include "core/audit/pairing.hpp"

namespace carom {

/// A collision, in the motion of the first body relative to the second. Impulses are over the
/// reduced mass of the two, so they are speeds. Each `_fault` tells what is wrong if the two meet
/// along `normal`, or nothing.
struct Collision {
  /// `relative_error` is that which the speeds may have.
  Collision(const Scene& scene, const ReplayedEvent& replayed, const Pairing& laws,
            double relative_error);

  [[nodiscard]] double approach(Vec2 normal) const { return -dot(before, normal); }
  [[nodiscard]] double rebound(Vec2 normal) const { return dot(after, normal); }

  /// The rebound that restitution gives.
  [[nodiscard]] double lawful_rebound(Vec2 normal) const;

  /// "they meet at 2 m/s and part at 1".
  [[nodiscard]] std::string speeds_text(Vec2 normal) const;

  [[nodiscard]] std::string pull_fault(Vec2 normal) const;
  [[nodiscard]] std::string rebound_fault(Vec2 normal) const;

  /// Friction and rolling resistance must take the slip and the relative spin as near to 0 as they
  /// can. With `may_slip`, friction may also do less.
  [[nodiscard]] std::string friction_fault(Vec2 normal, bool may_slip = false) const;

  /// They must keep within their bounds, which is all that holds for one of several impulses.
  [[nodiscard]] std::string bounds_fault(Vec2 normal) const;

  Pairing pairing;
  double soft_speed = 0;
  Vec2 before;
  Vec2 after;
  Vec2 impulse;
  std::array<double, 2> spins_before;
  std::array<double, 2> spins_after;
  /// The reduced mass over each body's moment of inertia; 0 if it does not turn.
  std::array<double, 2> mobilities{};
  double slack = 0;  ///< The error allowed in a speed.

 private:
  /// The angular impulse of rolling resistance on the first, as the body that turns more easily
  /// shows it.
  [[nodiscard]] double couple(Vec2 normal) const;

  /// How much more an impulse along the surface changes the slip than the centres' velocity.
  [[nodiscard]] double slip_mobility() const;

  /// The two spins must have changed by one impulse at the point of contact and one couple.
  [[nodiscard]] std::string torque_fault(Vec2 normal) const;
};

}  // namespace carom
