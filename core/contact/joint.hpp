#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/numbers/vec2.hpp"

// The problem that every solver of contacts is given. It has the same form for impulses and the
// changes of velocity that they cause, as for forces and accelerations.

namespace carom {

/// A velocity with its spin, or a change or a rate of them. Also a force with its torque.
struct Twist {
  Vec2 linear{};
  double angular = 0;

  friend constexpr bool operator==(Twist, Twist) = default;
  friend constexpr Twist operator+(Twist a, Twist b) {
    return {a.linear + b.linear, a.angular + b.angular};
  }
  friend constexpr Twist operator-(Twist a, Twist b) {
    return {a.linear - b.linear, a.angular - b.angular};
  }
  friend constexpr Twist operator*(Twist a, double k) { return {a.linear * k, a.angular * k}; }
  constexpr Twist& operator+=(Twist other) { return *this = *this + other; }
};

/// The inverses of a body's mass and moment of inertia. The second is 0 if it does not turn.
struct Mobility {
  double linear = 0;
  double angular = 0;

  [[nodiscard]] Twist under(Twist force) const {
    return {force.linear * linear, force.angular * angular};
  }
};

/// A number for each way in which two things can move against each other where they touch: apart
/// along the normal, slipping along its perpendicular, and rolling.
using Axes = std::array<double, 3>;
inline constexpr std::size_t kNormal = 0;
inline constexpr std::size_t kSlip = 1;
inline constexpr std::size_t kRoll = 2;

[[nodiscard]] inline double dot(const Axes& a, const Axes& b) {
  return a[kNormal] * b[kNormal] + a[kSlip] * b[kSlip] + a[kRoll] * b[kRoll];
}

[[nodiscard]] inline Axes scaled(const Axes& axes, double factor) {
  return {axes[kNormal] * factor, axes[kSlip] * factor, axes[kRoll] * factor};
}

[[nodiscard]] inline Axes sum(const Axes& a, const Axes& b) {
  return {a[kNormal] + b[kNormal], a[kSlip] + b[kSlip], a[kRoll] + b[kRoll]};
}

/// In place of a body's number: a wall, or a body that nothing can push.
inline constexpr std::uint32_t kGround = 0xFFFFFFFF;

enum class JointKind : std::uint8_t {
  contact,  ///< Pushes, with Coulomb's friction and rolling resistance.
  weld,     ///< Stops the motion along each axis whose `sense` is 0, with any force.
  grip,     ///< The friction and rolling resistance of a contact whose push is known: `limit`.
  motor,    ///< Stops the motion along the normal, with a force of up to `limit`.
  brake,    ///< Stops the motion in the plane, with a force of up to `limit`.
};

/// What limits the motion of one body against another.
struct Joint {
  JointKind kind = JointKind::contact;
  std::uint32_t first = 0;
  std::uint32_t second = kGround;
  Vec2 normal{};                   ///< Towards the first.
  std::array<double, 2> levers{};  ///< From each centre to where they touch; 0 if it cannot turn.
  double friction = 0;
  double rolling = 0;  ///< The most torque, over the push.
  double limit = 0;
  Vec2 ground_velocity{};  ///< Of a kinematic body, in place of the second.
  Axes rate{};             ///< The motion that there would be without any joint.
  /// Only for forces: the sign of the velocity along each axis. Where that is not 0, friction or a
  /// motor acts against it in full, whatever the acceleration.
  std::array<int, 3> sense{};

  [[nodiscard]] double coefficient(std::size_t axis) const {
    return axis == kSlip ? friction : rolling;
  }

  [[nodiscard]] Axes rate_of(Twist a, Twist b) const {
    const Vec2 relative = a.linear - b.linear;
    return {dot(normal, relative),
            cross(normal, relative) - levers[0] * a.angular - levers[1] * b.angular,
            a.angular - b.angular};
  }

  /// `motions` has one for each body. They are changes or accelerations, of which the ground has
  /// none.
  [[nodiscard]] Axes rate_of(std::span<const Twist> motions) const {
    return rate_of(motions[first], second == kGround ? Twist{} : motions[second]);
  }

  [[nodiscard]] Twist on_first(const Axes& force) const {
    return {normal * force[kNormal] + perpendicular(normal) * force[kSlip],
            force[kRoll] - levers[0] * force[kSlip]};
  }
  [[nodiscard]] Twist on_second(const Axes& force) const {
    return {-on_first(force).linear, -force[kRoll] - levers[1] * force[kSlip]};
  }
};

struct ContactProblem {
  std::vector<Mobility> bodies;
  std::vector<Joint> joints;

  /// Adds what a joint's force does to the motions of its bodies.
  void apply(const Joint& joint, const Axes& force, std::span<Twist> motions) const {
    motions[joint.first] += bodies[joint.first].under(joint.on_first(force));
    if (joint.second == kGround) return;
    motions[joint.second] += bodies[joint.second].under(joint.on_second(force));
  }
};

struct ContactSolution {
  std::vector<Axes> forces;    ///< Of each joint, on its first body.
  std::vector<Twist> changes;  ///< Of each body's motion.
};

}  // namespace carom
