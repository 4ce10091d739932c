#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/audit/allowance.hpp"
#include "core/audit/felt_gravity.hpp"
#include "core/audit/findings.hpp"
#include "core/audit/holds.hpp"
#include "core/audit/island_forces.hpp"
#include "core/audit/scales.hpp"

namespace carom {

/// Checks, for a sample of the steps of piles, that gravity, drag and lawful impulses explain how
/// the velocities and spins change. The sample is the same every time.
class StepAudit final : public RunObserver {
 public:
  /// `all` is the progress of the whole run. `holds`, `scales` and `gravity` must see each record
  /// before this does.
  StepAudit(const Scene& scene, const Progress& all, const Holds& holds, const Scales& scales,
            FeltGravity& gravity, Findings& findings);

  void on_event(const ReplayedEvent& replayed, const Arcs& arcs) override;
  void on_span(double from, double to, const Arcs& arcs) override;

  /// How many steps of islands it has judged.
  [[nodiscard]] std::uint64_t samples() const { return samples_; }

 private:
  /// What the `step` events of one instant do to a body.
  struct Change {
    Vec2 velocity_before{};
    Vec2 velocity{};
    double spin = 0;
    double last_step = 0;   ///< The length of its step before; 0 if it has just joined.
    double steady_for = 0;  ///< How long its steps have had that length.
    Vec2 pull{};
    int run = 0;
  };

  /// A step of one island, which is judged when its length is known.
  struct Sample {
    double time = 0;
    IslandForces forces;
    std::vector<std::pair<BodyId, Change>> changes{};
  };

  /// A run of steps of one length.
  struct Rhythm {
    double step = 0;
    double since = 0;
  };

  void take_samples(double offset, const Arcs& arcs);
  void judge(Sample& sample, double step);

  const Scene& scene_;
  const Holds& holds_;
  const Scales& scales_;
  FeltGravity& gravity_;
  Findings& findings_;
  WorkAllowance allowance_;
  bool has_impact_ = false;      ///< In the present instant.
  bool is_sampling_ = true;      ///< The present instant.
  double time_ = 0;              ///< Of the latest `step` event.
  std::vector<Rhythm> rhythms_;  ///< Of each body.
  std::map<BodyId, Change> changes_;
  std::map<BodyId, Sample> waiting_;  ///< By the first member.
  std::uint64_t samples_ = 0;
};

}  // namespace carom
