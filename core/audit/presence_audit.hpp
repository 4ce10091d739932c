#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/audit/findings.hpp"
#include "core/audit/walk.hpp"

namespace carom {

/// Follows which bodies are in the world, and in which sensors. Nothing happens to a body that is
/// not there. One enters and leaves a sensor by turns and at its edge, and vanishes when its `hits`
/// have run out or a sensor removes it, and only then.
class PresenceAudit final : public RunObserver {
 public:
  PresenceAudit(const Scene& scene, Findings& findings);

  void on_event(const ReplayedEvent& replayed, const Arcs& arcs) override;
  void on_span(double from, double to, const Arcs& arcs) override;

 private:
  enum class Stage : std::uint8_t { coming, present, gone };

  // These return what is wrong, or nothing.
  [[nodiscard]] std::string fault_of(const ReplayedEvent& replayed);
  [[nodiscard]] std::string sensing_fault(const ReplayedEvent& replayed, const Sensing& sensing);

  void count_hit(BodyId body, double time);

  const Scene& scene_;
  Findings& findings_;
  std::vector<Stage> stages_;
  std::vector<double> joined_at_;
  std::vector<std::uint32_t> hits_;
  std::set<std::pair<BodyId, BodyId>> inside_;  ///< Bodies and sensors.
  std::map<BodyId, double> spent_;              ///< Since when each has been due to vanish.
};

}  // namespace carom
