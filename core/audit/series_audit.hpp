#pragma once

#include <map>

#include "core/audit/direct_sum.hpp"
#include "core/audit/findings.hpp"
#include "core/audit/stepping.hpp"
#include "core/numbers/random.hpp"

namespace carom {

/// Holds a sample of the series of free bodies to a direct sum of mutual gravity, at the start of
/// each and wherever an event or its end comes. The sample is the same every time.
class SeriesAudit final : public RunObserver {
 public:
  /// `all` is the progress of the whole run. `tracker` must see each record before this does.
  SeriesAudit(const Scene& scene, const Progress& all, const SteppingTracker& tracker,
              Findings& findings);

  void on_epoch(const Epoch& epoch, const Arcs& arcs) override;
  void on_arc_end(BodyId body, double offset, const Arcs& arcs) override;
  void on_event(const ReplayedEvent& replayed, const Arcs& arcs) override;

  /// How many arcs it has taken.
  [[nodiscard]] std::uint64_t samples() const { return samples_; }

 private:
  /// The mutual gravity on a body at one offset.
  struct Reading {
    double offset = 0;
    double speed = 0;
    SummedPull found{};
    SummedPull expected{};
  };

  void begin_arc(BodyId body, double offset, const Arcs& arcs);
  [[nodiscard]] Reading read(BodyId body, double offset, const Arcs& arcs);

  /// Reports a reading whose error is above `allowed`, in m/s^2, by more than rounding.
  [[nodiscard]] bool holds(BodyId body, const Reading& reading, double allowed);

  const Scene& scene_;
  const SteppingTracker& tracker_;
  Findings& findings_;
  bool is_recast_ = false;  ///< A body has been added or removed in this epoch.
  DirectSum sum_;
  double placed_at_ = -1;    ///< The offset at which `sum_` has the bodies, in this epoch.
  double disturbed_at_ = 0;  ///< The offset of the latest event that changed a velocity.
  DoubleDouble epoch_start_{};
  Random random_{1};
  double spacing_;    ///< The mean number of arcs from one sample to the next.
  double until_ = 0;  ///< Arcs until the next sample.
  std::uint64_t samples_ = 0;
  std::map<BodyId, Reading> starts_;  ///< Of the sampled arcs that are under way.
};

}  // namespace carom
