#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/engine/work_limit.hpp"
#include "core/scene/scene.hpp"

namespace carom {

/// How far apart two states of a body are, in the larger component of each vector.
struct Deviation {
  double position = 0;
  double velocity = 0;
};

[[nodiscard]] Deviation deviation(const World& world, const BodyState& a, const BodyState& b);

/// An answer, and how much of it means anything.
struct TrustedAnswer {
  bool exists = false;  ///< False for a query of no body, or of a time below 0.
  /// Not known where chaos had already taken every answer still to come; `error` is then infinite.
  std::optional<BodyState> state{};
  Deviation error{kInfinity, kInfinity};  ///< An estimate, not a bound.
  double typical_speed = 0;               ///< The largest root-mean-square speed up to its time.
  /// The significant digits of position and velocity that survive, from 0 to 15. They are those of
  /// the larger component, taken as no less than a typical radius or a tenth of the typical speed.
  int digits = 0;
};

struct TrustReport {
  std::vector<TrustedAnswer> answers;  ///< One for each query of the scene.
  /// When more than half of the bodies that move were first seen with no digit left. Good to 5%.
  std::optional<double> horizon{};
  double end = 0;  ///< How far the horizon was looked for.
};

struct TrustOptions {
  double until = 0;    ///< Look for the horizon up to here, if that is after the last query.
  MaxWork max_work{};  ///< Of each run.
  std::function<void(double)> on_progress{};
};

/// The scene with the positions, velocities and masses of its moving bodies changed by a rounding
/// or two. Zeros stay, and equal numbers stay equal: discs on one line are there by design, and
/// every program keeps them on it.
[[nodiscard]] Scene nudged(Scene scene, std::uint64_t seed);

/// Runs a valid scene beside nudged copies, one of them at a tighter tolerance, and sees how far
/// they part. Throws what the simulator and the work limit throw.
[[nodiscard]] TrustReport assess_trust(const Scene& scene, const TrustOptions& options = {});

}  // namespace carom
