#pragma once

#include <set>
#include <string>

#include "core/audit/findings.hpp"
#include "core/audit/walk.hpp"

namespace carom {

/// Holds each input to the script or the player, and each wrap to the side that it crosses.
class InputAudit final : public RunObserver {
 public:
  InputAudit(const Scene& scene, Findings& findings) : scene_(scene), findings_(findings) {}

  void on_event(const ReplayedEvent& replayed, const Arcs& arcs) override;

  /// Reports the scene's inputs up to `end_time` that the run does not hold.
  void finish(double end_time);

 private:
  // These return what is wrong, or nothing.
  [[nodiscard]] std::string input_fault(const ReplayedEvent& replayed);
  [[nodiscard]] std::string wrap_fault(const ReplayedEvent& replayed) const;

  void miss_inputs_before(double time);

  const Scene& scene_;
  Findings& findings_;
  std::size_t next_input_ = 0;
  std::set<BodyId> vanished_;  ///< The inputs that are left for them do nothing.
};

}  // namespace carom
