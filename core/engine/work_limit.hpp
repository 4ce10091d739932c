#pragma once

#include <cstdint>

#include "core/engine/simulator.hpp"

namespace carom {

/// About a day's computing, in the units of `Simulator::work`.
inline constexpr double kDefaultMaxWork = 1e11;

/// Advances a simulator in slices of a few hundredths of a second, estimates the work of the whole
/// run from them, and refuses a run that would take too much. It reads no clock, so its verdict
/// repeats.
///
///     while (limit.advance(simulator, goal) == Stop::work) show(limit.fraction_done());
class WorkLimit {
 public:
  /// `end` is where the whole run will stop. `max_work` may be infinite.
  WorkLimit(const Scene& scene, const Goal& end, double max_work = kDefaultMaxWork);

  /// Runs one slice towards `goal`, which is `end` or a stop on the way, and whose `work` is
  /// ignored. Returns `Stop::work` if there is further to go. Throws InputError, with the estimate
  /// and the option `--max-work`, once the run is judged too long.
  Stop advance(Simulator& simulator, const Goal& goal);

  /// Whether an estimate has been within the limit. A later one may still refuse the run.
  [[nodiscard]] bool accepted() const { return accepted_; }

  /// From 0 to 1, by the last estimate.
  [[nodiscard]] double fraction_done() const { return fraction_done_; }

 private:
  bool accepted_ = false;
  double fraction_done_ = 0;
};

}  // namespace carom
