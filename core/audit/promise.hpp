#pragma once

#include "core/scene/scene.hpp"

namespace carom {

/// How closely the arcs of a run must follow mutual gravity.
class Promise {
 public:
  /// Of a run under the present engine: its tolerance bounds the errors of positions and
  /// velocities.
  [[nodiscard]] static Promise of(const Scene& scene);

  /// Of a trace in format 1, whose tolerance bounds the errors of positions alone and has another
  /// default.
  [[nodiscard]] static Promise of_format_1(const Scene& scene);

  [[nodiscard]] bool bounds_velocities() const { return bounds_velocities_; }
  [[nodiscard]] double tolerance() const { return tolerance_; }

  /// The typical length of the scene.
  [[nodiscard]] double length() const { return length_; }

  /// The scale of the error that one arc may add to a position.
  [[nodiscard]] double position_error() const { return tolerance_ * length_; }

  /// Likewise to a velocity. `duration` is above 0.
  [[nodiscard]] double speed_error(double speed, double duration) const;

 private:
  Promise(const Scene& scene, double tolerance, bool bounds_velocities);

  double tolerance_;
  double length_;
  bool bounds_velocities_;
};

}  // namespace carom
