#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/audit/collision.hpp"
#include "core/audit/findings.hpp"
#include "core/audit/holds.hpp"
#include "core/audit/hop_laws.hpp"
#include "core/audit/joint_impacts.hpp"
#include "core/audit/promise.hpp"
#include "core/audit/scales.hpp"

namespace carom {

/// Holds each collision to touch, restitution, friction and rolling resistance, and the joint
/// impacts of an instant to their bounds and to gaining no energy.
class ImpactAudit final : public RunObserver {
 public:
  /// `holds` and `scales` must see each record before this does.
  ImpactAudit(const Scene& scene, const Promise& promise, const Holds& holds, const Scales& scales,
              Findings& findings);

  void on_event(const ReplayedEvent& replayed, const Arcs& arcs) override;
  void on_span(double from, double to, const Arcs& arcs) override;

 private:
  /// An impact that is plastic although its restitution is not 0, as only a pile may have it.
  struct Doubt {
    ReplayedEvent replayed;
    double step = 0;  ///< The longest step in which it would count as slow.
    std::string fault;
  };

  // These return what is wrong, or nothing.
  [[nodiscard]] std::string fault_of(const ReplayedEvent& replayed);
  [[nodiscard]] std::string fault_along(const ReplayedEvent& replayed, const Collision& collision,
                                        Vec2 normal);

  /// Whether the two may land on each other, with no rebound, outside a pile.
  [[nodiscard]] bool may_land(const ReplayedEvent& replayed, const Collision& collision,
                              Vec2 normal) const;

  void settle(const Doubt& doubt);
  void check_step(const ReplayedEvent& replayed);

  const Scene& scene_;
  const Holds& holds_;
  const Scales& scales_;
  Findings& findings_;
  std::optional<HopLaws> hops_;
  JointImpacts joint_;
  ReplayedEvent last_joint_;
  std::vector<Doubt> doubts_;     ///< Of the present instant.
  std::map<BodyId, Doubt> slow_;  ///< The fastest in each body's present step.
};

}  // namespace carom
