#pragma once

#include "core/audit/walk.hpp"

namespace carom {

/// The error allowed in a velocity, as a fraction of the speeds that it was made from.
inline constexpr double kSpeedError = 1e-11;

/// The speeds and accelerations of a run so far, from which the bounds on lasting contact follow.
class Scales final : public RunObserver {
 public:
  explicit Scales(const Scene& scene);

  void on_epoch(const Epoch& epoch, const Arcs& arcs) override;
  void on_arc_end(BodyId body, double offset, const Arcs& arcs) override;

  /// The typical length of the scene.
  [[nodiscard]] double length() const { return length_; }

  /// Of any arc that has ended.
  [[nodiscard]] double top_speed() const { return top_speed_; }
  [[nodiscard]] double top_acceleration() const { return top_acceleration_; }

  /// The most that may accelerate a body, also where no arc shows it.
  [[nodiscard]] double pull() const;

  /// The speed of a bounce that counts as a landing, for things of this contact size at `position`.
  [[nodiscard]] double landing_speed(double size, Vec2 position) const;

  /// The speed up to which lasting contact may be taken as no motion: a few landing speeds.
  [[nodiscard]] double settling_speed(const Body& body, Vec2 position) const;

  /// The most that the kicks of a step can give a pair; 0 if no epoch has been on lines.
  [[nodiscard]] double kick_speed() const;

  /// The longest step of a pile that feels `pull`. Infinite if that is 0.
  [[nodiscard]] double longest_step(double pull) const;

 private:
  const Scene& scene_;
  double length_;
  double top_speed_ = 0;
  double top_acceleration_;
  double most_attraction_ = 0;  ///< That of all the mass, from a typical length away.
  double motor_ = 0;        ///< The acceleration of a runner, even if a wall keeps it from showing.
  bool has_lines_ = false;  ///< An epoch has left all of mutual gravity to its kicks.
};

}  // namespace carom
