#pragma once

#include "core/audit/energy.hpp"
#include "core/audit/stepping.hpp"

namespace carom {

/// Adds up how much energy a lawful run may gain or lose.
class DriftBudget final : public RunObserver {
 public:
  /// `tracker` must see each record before this does.
  DriftBudget(const Scene& scene, const SteppingTracker& tracker);

  void on_epoch(const Epoch& epoch, const Arcs& arcs) override;
  void on_arc_end(BodyId body, double offset, const Arcs& arcs) override;

  /// In joules. `periods` are those that the ledger has booked by their potentials.
  [[nodiscard]] double allowed(const EnergyBalance& balance, std::uint64_t periods) const;

 private:
  const Scene& scene_;
  const SteppingTracker& tracker_;
  double total_strength_ = 0;  ///< G times the sum of the masses' sizes.
  double last_elapsed_ = 0;    ///< The length of the latest epoch that had any.

  // In joules, summed over arcs.
  double rounding_ = 0;
  double stepping_ = 0;   ///< What errors of the size of the tolerance would cost.
  double unbounded_ = 0;  ///< The same for errors of velocity that the promise does not bound.
  double of_epoch_ = 0;   ///< The part of `stepping_` from the present epoch, if it is leapfrog's.
  double of_any_epoch_ = 0;  ///< The largest such part.
};

}  // namespace carom
