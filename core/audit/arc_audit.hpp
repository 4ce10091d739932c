#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/audit/findings.hpp"
#include "core/audit/holds.hpp"
#include "core/audit/hop_laws.hpp"
#include "core/audit/promise.hpp"
#include "core/audit/scales.hpp"

namespace carom {

/// Holds each arc to what its kind says, and a new one to the velocity and the spin before it. The
/// forces of contacts and of mutual gravity are left to other audits.
class ArcAudit final : public RunObserver {
 public:
  /// `holds` and `scales` must see each record before this does.
  ArcAudit(const Scene& scene, const Promise& promise, const Holds& holds, const Scales& scales,
           Findings& findings);

  void on_epoch(const Epoch& epoch, const Arcs& arcs) override;
  void on_arc_end(BodyId body, double offset, const Arcs& arcs) override;
  void on_event(const ReplayedEvent& replayed, const Arcs& arcs) override;

 private:
  // These return what is wrong, or nothing.
  [[nodiscard]] std::string new_arc_fault(const ReplayedEvent& replayed, const NewArc& arc) const;
  [[nodiscard]] std::string arc_fault(BodyId body, double offset, const Arcs& arcs) const;

  /// By how much a new arc may change the speed of the centre and of the rim.
  [[nodiscard]] double allowed_change(const ReplayedEvent& replayed) const;

  const Scene& scene_;
  const Holds& holds_;
  const Scales& scales_;
  Findings& findings_;
  std::optional<HopLaws> hops_;
  DoubleDouble epoch_start_{};
  double top_kick_ = 0;  ///< Of the present epoch.
};

}  // namespace carom
