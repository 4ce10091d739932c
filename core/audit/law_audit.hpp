#pragma once

#include <string>
#include <vector>

#include "core/audit/energy.hpp"
#include "core/audit/findings.hpp"
#include "core/audit/keepout.hpp"
#include "core/audit/walk.hpp"

namespace carom {

/// Holds each event to the laws of its scene: a collision to touch, restitution and friction, an
/// input to the script or the player, and an arc to the forces and the velocity before it.
class LawAudit final : public RunObserver {
 public:
  /// `bookkeeper` must see each event before this does.
  LawAudit(const Scene& scene, const Bookkeeper& bookkeeper, Findings& findings);

  void on_epoch(const Epoch& epoch, const Arcs& arcs) override;
  void on_arc_end(BodyId body, double offset, const Arcs& arcs) override;
  void on_event(const ReplayedEvent& replayed, const Arcs& arcs) override;

  /// Reports the scene's inputs up to `end_time` that the run does not hold.
  void finish(double end_time);

 private:
  // These return what is wrong, or nothing.
  [[nodiscard]] std::string contact_fault(const ReplayedEvent& replayed) const;
  [[nodiscard]] std::string input_fault(const ReplayedEvent& replayed);
  [[nodiscard]] std::string wrap_fault(const ReplayedEvent& replayed) const;
  [[nodiscard]] std::string new_arc_fault(const ReplayedEvent& replayed);
  [[nodiscard]] std::string arc_fault(BodyId body, const BodyState& end, const Arcs& arcs) const;

  /// The most that the stand-ins for lasting contact may change a speed by, at this event.
  [[nodiscard]] double hop_speed(const ReplayedEvent& replayed) const;

  void miss_inputs_before(double time);

  const Scene& scene_;
  const Bookkeeper& bookkeeper_;
  Findings& findings_;
  double length_;
  DoubleDouble epoch_start_{};
  double top_speed_ = 0;  ///< Of any body so far, as is the next.
  double top_acceleration_;
  std::vector<bool> supported_;  ///< The body's last new arc was one that slides, rests or sleeps.
  std::size_t next_input_ = 0;
};

}  // namespace carom
