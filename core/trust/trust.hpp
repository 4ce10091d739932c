#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/engine/work_limit.hpp"
#include "core/trust/deviation.hpp"

namespace carom {

/// An answer, and how much of it means anything.
struct TrustedAnswer {
  static constexpr int kAllDigits = 15;

  bool exists = false;  ///< False unless the query is of a body in the world, from time 0 on.
  /// Not known where chaos had already taken every answer still to come; `error` is then infinite.
  std::optional<BodyState> state{};
  Deviation error = kUnbounded;  ///< An estimate, not a bound.
  double typical_speed = 0;      ///< The largest root-mean-square speed up to its time.
  /// The significant digits of position and velocity that survive. They are those of the larger
  /// component, taken as no less than a typical radius or a tenth of the typical speed.
  int digits = 0;
  int lost_to_tolerance = 0;  ///< The digits that a tighter tolerance would add.

  /// The digits that no program in doubles keeps.
  [[nodiscard]] int lost_to_chaos() const { return kAllDigits - digits - lost_to_tolerance; }
};

struct TrustReport {
  std::vector<TrustedAnswer> answers;  ///< One for each query of the scene.
  /// When more than half of the bodies that move were first seen with no digit left. Good to 5%.
  std::optional<double> horizon{};
  std::optional<double> chaos_horizon{};  ///< The same, were it not for the tolerance.
  double end = 0;                         ///< How far the horizons were looked for.
  /// Where the tolerance costs digits, one that wins them back: a power of ten.
  std::optional<double> better_tolerance{};
};

struct TrustOptions {
  double until = 0;    ///< Look for the horizon up to here, if that is after the last query.
  MaxWork max_work{};  ///< Of each run.
  std::function<void(double)> on_progress{};
};

/// Runs a valid scene beside copies that are nudged by a rounding or two and one at a tighter
/// tolerance, and sees how far they part. Throws what the simulator and the work limit throw.
[[nodiscard]] TrustReport assess_trust(const Scene& scene, const TrustOptions& options = {});

}  // namespace carom
