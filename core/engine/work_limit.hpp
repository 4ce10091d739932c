#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/errors.hpp"
#include "core/engine/simulator.hpp"
#include "core/scene/softening.hpp"

namespace carom {

/// About a day's computing, in the units of `Simulator::work`.
inline constexpr double kDefaultMaxWork = 1e11;

/// The most work that a run may take, which may be infinite.
struct MaxWork {
  double units = kDefaultMaxWork;
  std::string_view setting = "max_work";  ///< What users call it, for the message of a refusal.
  GravitySettings gravity{};  ///< What they call the settings that make gravity cheaper.
  /// Point masses can bind into pairs whose orbits grow ever quicker, which no early estimate
  /// foresees. Unless `units` has been set, such a run stops once it has done this much, if it has
  /// as much again to go.
  double on_tight_pairs = 2.5e7;
};

class WorkLimitError : public InputError {
 public:
  using InputError::InputError;
};

/// Advances a simulator in slices of a few hundredths of a second, estimates the work of the whole
/// run from them, and refuses a run that would take too much. It reads no clock, so its verdict
/// repeats.
///
///     while (limit.advance(simulator, goal) == Stop::work) show(limit.fraction_done());
class WorkLimit {
 public:
  /// `end` is where the whole run will stop. `scene` must outlive this.
  WorkLimit(const Scene& scene, const Goal& end, MaxWork max_work = {});

  /// Runs one slice towards `goal`, which is `end` or a stop on the way, and whose `work` is
  /// ignored. Returns `Stop::work` if there is further to go. Throws WorkLimitError, with the
  /// estimate and the settings that lift the limit or cut the work, once the run is judged too
  /// long. Where point masses meet, the WedgedError names the softening as `max_work` does.
  Stop advance(Simulator& simulator, const Goal& goal);

  /// Whether a sound estimate has been within the limit. A later one may still refuse the run.
  [[nodiscard]] bool accepted() const { return accepted_; }

  /// From 0 to 1, by the last estimate.
  [[nodiscard]] double fraction_done() const { return fraction_done_; }

 private:
  struct Mark {
    double work = 0;
    double time = 0;
    double listed = 0;
  };

  void judge(const Mark& now);
  [[nodiscard]] double estimate(const Mark& from, const Mark& now) const;
  void check_for_tight_pairs(const Mark& now, double work) const;
  [[noreturn]] void refuse(const Mark& now, double work) const;
  [[nodiscard]] std::string outlook(const Mark& now, double work) const;

  const Scene* scene_;
  Goal end_;
  MaxWork max_work_;
  bool may_settle_;
  double patience_;  ///< No estimate refuses a run before it has done this much since `first_`.
  std::uint64_t slice_end_;
  std::optional<Mark> first_;  ///< After the slices that pay for setting up.
  Mark older_;                 ///< Some way back: at a half to a quarter of the work so far.
  Mark newer_;
  bool accepted_ = false;
  double fraction_done_ = 0;
};

}  // namespace carom
