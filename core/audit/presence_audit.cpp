#include "core/audit/presence_audit.hpp"

#include <algorithm>
#include <cmath>

#include "core/audit/keepout.hpp"
#include "core/history/wording.hpp"

namespace carom {
namespace {

/// A body leaves a sensor a little way out, so that rounding cannot have it enter again.
constexpr double kEdgeLeeways = 8;

}  // namespace

PresenceAudit::PresenceAudit(const Scene& scene, Findings& findings)
    : scene_(scene), findings_(findings) {}

void PresenceAudit::on_event(const ReplayedEvent& replayed, const Arcs& /*arcs*/) {
  if (stages_.empty()) {
    for (const Body& body : scene_.bodies)
      stages_.push_back(body.late ? Stage::coming : Stage::present);
    joined_at_.resize(stages_.size());
    hits_.resize(stages_.size());
  }
  if (const std::string fault = fault_of(replayed); !fault.empty()) findings_.add(replayed, fault);
}

void PresenceAudit::on_span(double from, double to, const Arcs& /*arcs*/) {
  if (to == from) return;
  for (const auto& [body, time] : spent_)
    findings_.add(time, party_text(body) + " should vanish, but stays");
  spent_.clear();
}

void PresenceAudit::count_hit(BodyId body, double time) {
  if (scene_.bodies[body].hits > 0 && ++hits_[body] == scene_.bodies[body].hits)
    spent_.emplace(body, time);
}

std::string PresenceAudit::fault_of(const ReplayedEvent& replayed) {
  const Event& event = replayed.event;
  const std::optional<BodyId> second = event.second();
  if (event.as<Addition>() != nullptr) {
    joined_at_[event.first] = replayed.time;
    return std::exchange(stages_[event.first], Stage::present) == Stage::coming
               ? ""
               : "it has been in the world";
  }
  if (stages_[event.first] != Stage::present ||
      stages_[second.value_or(event.first)] != Stage::present) {
    return second ? "one is not in the world" : "it is not in the world";
  }
  if (const auto* removal = event.as<Removal>()) {
    stages_[event.first] = Stage::gone;
    return spent_.erase(event.first) > 0 || removal->is_input
               ? ""
               : "neither its hits nor a sensor remove it";
  }
  if (const auto* sensing = event.as<Sensing>()) return sensing_fault(replayed, *sensing);
  if (is_contact(event.kind())) {
    count_hit(event.first, replayed.time);
    if (second) count_hit(*second, replayed.time);
  }
  return {};
}

std::string PresenceAudit::sensing_fault(const ReplayedEvent& replayed, const Sensing& sensing) {
  const BodyId body = replayed.event.first;
  const auto [sensor, enters] = sensing;
  if (!scene_.bodies[sensor].sensor || !is_sensed(scene_.bodies[body]))
    return "no sensor tells of it";
  if (enters) {
    if (!inside_.emplace(body, sensor).second) return "it is inside already";
    count_hit(sensor, replayed.time);
    if (scene_.bodies[sensor].removes) spent_.emplace(body, replayed.time);
  } else if (inside_.erase({body, sensor}) == 0) {
    return "it has not entered";
  }

  const BodyState& own = replayed.first_before;
  const BodyState& theirs = replayed.second_before;
  const Keepout keepout(scene_, body, sensor);
  const double gap =
      keepout.clearance(keepout.nearest_place(scene_.world, own.position - theirs.position)).gap;
  const double flown = (max_norm(own.velocity) + max_norm(theirs.velocity)) * replayed.event.offset;
  const double leeway = kEdgeLeeways * keepout.leeway(max_norm(own.position) + flown);
  const bool is_new = replayed.time == std::max(joined_at_[body], joined_at_[sensor]);
  if (gap <= leeway && (gap >= -leeway || (enters && is_new))) return {};
  return "it is " + rough_text(std::abs(gap)) + " m from the sensor's edge";
}

}  // namespace carom
