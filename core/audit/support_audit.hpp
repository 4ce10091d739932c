#pragma once

#include <cstdint>
#include <vector>

#include "core/audit/allowance.hpp"
#include "core/audit/felt_gravity.hpp"
#include "core/audit/findings.hpp"
#include "core/audit/holds.hpp"
#include "core/audit/island_forces.hpp"
#include "core/audit/scales.hpp"

namespace carom {

/// Checks that whatever slides, rests, sleeps or runs has lawful forces that explain its arc.
///
/// It judges the whole scene at moments between events: at the start of such a span, and near its
/// end. So a body that rests is judged again whenever its surroundings have changed. Where that
/// would cost too much it takes a sample of the spans, and always those at evenly spaced times.
class SupportAudit final : public RunObserver {
 public:
  /// `holds`, `scales` and `gravity` must see each record before this does.
  SupportAudit(const ChunkSource& run, const Holds& holds, const Scales& scales,
               FeltGravity& gravity, Findings& findings);

  void on_epoch(const Epoch& epoch, const Arcs& arcs) override;
  void on_event(const ReplayedEvent& replayed, const Arcs& arcs) override;
  void on_span(double from, double to, const Arcs& arcs) override;

  /// How many times it has looked for the forces of an island.
  [[nodiscard]] std::uint64_t samples() const { return samples_; }

 private:
  void judge(double offset, const Arcs& arcs);
  [[nodiscard]] IslandForces forces_of(const TouchingGroup& island, double offset,
                                       const Arcs& arcs) const;

  /// States what a member needs of its contacts. Returns the size of the forces on it.
  double add_member(IslandForces& forces, BodyId id, double offset, const Arcs& arcs) const;
  void add_touch(IslandForces& forces, const PushDirection& touch, double offset,
                 const Arcs& arcs) const;

  const Scene& scene_;
  const Holds& holds_;
  const Scales& scales_;
  FeltGravity& gravity_;
  Findings& findings_;
  WorkAllowance allowance_;
  double end_time_;
  double next_mark_ = 0;  ///< The span that holds this time is judged whatever it costs.
  DoubleDouble epoch_start_{};
  std::vector<std::uint64_t> judged_;  ///< By its first member: the hash of an island's problem.
  std::vector<bool> reported_;
  std::uint64_t samples_ = 0;
};

}  // namespace carom
