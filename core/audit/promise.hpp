#pragma once

#include "core/scene/scene.hpp"

namespace carom {

/// How closely the arcs of a run must follow mutual gravity, and what stands for lasting contact.
class Promise {
 public:
  /// Of a run under the present engine: its tolerance bounds the errors of positions and
  /// velocities.
  [[nodiscard]] static Promise of(const Scene& scene);

  /// Of a run under engine version 1, whose tolerance bounds the errors of positions alone and has
  /// another default. It has hops, and no forces of contact.
  [[nodiscard]] static Promise of_engine_1(const Scene& scene);

  /// What is left of it once a body has been in lasting contact.
  [[nodiscard]] Promise after_contact() const;

  [[nodiscard]] bool bounds_velocities() const { return !is_engine_1_; }
  [[nodiscard]] bool has_hops() const { return is_engine_1_; }
  [[nodiscard]] double tolerance() const { return tolerance_; }

  /// The typical length of the scene.
  [[nodiscard]] double length() const { return length_; }

  /// The scale of the error that one arc may add to a position.
  [[nodiscard]] double position_error() const { return tolerance_ * length_; }

  /// Likewise to a velocity. `duration` is above 0.
  [[nodiscard]] double speed_error(double speed, double duration) const;

 private:
  Promise(const Scene& scene, double tolerance, bool is_engine_1);

  double tolerance_;
  double length_;
  bool is_engine_1_;
};

}  // namespace carom
