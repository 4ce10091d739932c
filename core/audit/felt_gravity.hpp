#pragma once

#include <vector>

#include "core/audit/direct_sum.hpp"
#include "core/audit/stepping.hpp"

namespace carom {

/// The gravity, uniform and mutual, that the forces of contacts have to answer. Under leapfrog that
/// is what the epoch's own arcs have, which `LeapfrogAudit` checks.
class FeltGravity final : public RunObserver {
 public:
  /// `tracker` must see each record before this does.
  FeltGravity(const Scene& scene, const SteppingTracker& tracker);

  void on_epoch(const Epoch& epoch, const Arcs& arcs) override;

  /// Puts every body where its arc has it at `offset`.
  void place(const Arcs& arcs, double offset);

  /// Call it after `place`.
  [[nodiscard]] SummedPull on(BodyId body) const;

  /// What one call of `on` costs, in multiplications.
  [[nodiscard]] double work() const;

  /// The share of its magnitudes by which the simulator's may differ from it.
  [[nodiscard]] double error() const;

 private:
  [[nodiscard]] bool is_summed() const;

  const Scene& scene_;
  const SteppingTracker& tracker_;
  DirectSum sum_;
  Stepping last_ = Stepping::none;  ///< Of the latest epoch in which bodies moved.
  std::vector<Vec2> parabolas_;     ///< The mutual gravity in that epoch's, if it had them.
};

}  // namespace carom
