#pragma once

#include <span>
#include <vector>

#include "core/numbers/vec2.hpp"

namespace carom {

/// Bodies that attract each other by Newton's law, with r^2 + softening^2 in place of r^2.
/// Two at one point, or closer than 1e-90 times the largest coordinate, exert nothing on each
/// other.
struct Sources {
  std::span<const Vec2> positions;
  std::span<const double> strengths;  ///< G times the mass. A negative one repels.
  double softening = 0;
};

/// What gravity does at each source.
struct Field {
  std::vector<Vec2> accelerations;
  /// The sum of |strength| / r^3 over the other bodies, in 1/s^2, to about a factor of 2: how fast
  /// the acceleration changes as the bodies move.
  std::vector<double> gradients;
};

/// The field, by the direct sum or the multipole method, whichever is quicker. The rms error of the
/// accelerations is at most about `relative_error` times their rms, down to 1e-13. Where nearly all
/// pulls cancel, as on an even ring, it can be some tens of times that. The same bits come out on
/// any processor, vector width and thread count. One source that is not finite spoils every number.
[[nodiscard]] Field gravity_field(const Sources& sources, double relative_error);

/// The sum over pairs of -strength * strength / r, which is G times the potential energy.
/// Good to rounding up to 20,000 bodies; beyond that it takes linear time and is good to about
/// 1e-12.
[[nodiscard]] double gravity_potential(const Sources& sources);

/// The same to about `relative_error` or better, in about the time of a `gravity_field`.
[[nodiscard]] double gravity_potential(const Sources& sources, double relative_error);

}  // namespace carom
