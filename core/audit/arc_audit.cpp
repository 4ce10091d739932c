#include "core/audit/arc_audit.hpp"

#include <algorithm>
#include <cmath>

#include "core/audit/energy.hpp"
#include "core/history/wording.hpp"
#include "core/scene/softening.hpp"

namespace carom {
namespace {

/// A body that leaves a pile may take the pull of this many steps.
constexpr double kLeavingSteps = 2;

/// For the simulator's rounding of a step's length.
constexpr double kStepMargin = 1.5;

bool bends(const Arcs& arcs, BodyId body) {
  return std::ranges::any_of(arcs.terms(body), [](Vec2 term) { return term != Vec2{}; });
}

bool moves(const Arcs& arcs, BodyId body) {
  return arcs.line(body).velocity != Vec2{} || bends(arcs, body);
}

}  // namespace

ArcAudit::ArcAudit(const Scene& scene, const Promise& promise, const Holds& holds,
                   const Scales& scales, Findings& findings)
    : scene_(scene), holds_(holds), scales_(scales), findings_(findings) {
  if (promise.has_hops()) hops_.emplace(scene, holds, scales);
}

void ArcAudit::on_epoch(const Epoch& epoch, const Arcs& arcs) {
  epoch_start_ = epoch.start;
  top_kick_ = 0;
  for (const Vec2 kick : epoch.kicks) top_kick_ = std::max(top_kick_, max_norm(kick));
  for (BodyId body = 0; body < arcs.size(); ++body) {
    std::string fault;
    if (scene_.bodies[body].fixed || !arcs.is_present(body)) {
      if (moves(arcs, body))
        fault =
            arcs.is_present(body) ? "it is fixed, but moves" : "it is not in the world, but moves";
    } else if (scene_.bodies[body].kinematic) {
      if (bends(arcs, body) || epoch.kick_of(body) != Vec2{})
        fault = "it is kinematic, but does not keep its velocity";
    } else if (scene_.world.gravity_constant == 0 && epoch.kick_of(body) != Vec2{}) {
      fault = "it is kicked, with no mutual gravity";
    }
    if (!fault.empty()) findings_.add(round_up(epoch.start), party_text(body) + ": " + fault);
  }
}

void ArcAudit::on_arc_end(BodyId body, double offset, const Arcs& arcs) {
  const double since = arcs.line(body).since;
  if (offset == since || scene_.bodies[body].kinematic) return;
  const std::string fault =
      hops_ ? hops_->arc_fault(body, offset, arcs) : arc_fault(body, offset, arcs);
  if (!fault.empty()) findings_.add(time_at(epoch_start_, since), party_text(body) + ": " + fault);
}

void ArcAudit::on_event(const ReplayedEvent& replayed, const Arcs& /*arcs*/) {
  const Event& event = replayed.event;
  if (event.as<Renewal>() != nullptr && scene_.world.gravity_constant == 0 && event.offset > 0) {
    findings_.add(replayed, "there is no mutual gravity");
  }
  const auto* arc = event.as<NewArc>();
  if (arc == nullptr) return;
  if (const std::string fault = new_arc_fault(replayed, *arc); !fault.empty()) {
    findings_.add(replayed, fault);
  }
}

std::string ArcAudit::new_arc_fault(const ReplayedEvent& replayed, const NewArc& arc) const {
  const BodyId id = replayed.event.first;
  const Body& body = scene_.bodies[id];
  if (arc.kind == ArcKind::drive && holds_.run(id) == 0) return "it holds no run";
  if (hops_) return hops_->new_arc_fault(replayed);

  const double spin_change = std::abs(replayed.spins_after[0] - replayed.spins_before[0]);
  if (spin_change > 0 && !turns(scene_.world, body)) return "it cannot turn, but takes a spin";
  if (arc.kind == ArcKind::step) {
    return arc.term_count == 0 && replayed.event.spin_count <= 1 ? "" : "it is not straight";
  }
  if (arc.kind == ArcKind::sleep && !holds_.has_stepped(id)) return "it has been in no pile";

  const Vec2 before = replayed.first_before.velocity;
  const double allowed = allowed_change(replayed);
  if (arc.kind == ArcKind::drive) {
    const double fastest = std::max(scene_.player.value_or(Player{}).run_speed, length(before));
    if (!(std::abs(arc.velocity.x) <= fastest + allowed)) {
      return "it moves " + vector_text(arc.velocity) + ", which the player's speeds do not give";
    }
  } else if (const double change = length(arc.velocity - before); !(change <= allowed)) {
    return "its velocity changes by " + rough_text(change) + " m/s with no collision";
  }
  const double rim_error = kSpeedError * std::abs(replayed.spins_before[0]) * body.radius;
  if (spin_change * body.radius <= allowed + rim_error) return {};
  return "its spin changes by " + rough_text(spin_change) + " rad/s with no collision";
}

double ArcAudit::allowed_change(const ReplayedEvent& replayed) const {
  const Event& event = replayed.event;
  double allowed =
      scales_.settling_speed(scene_.bodies[event.first], replayed.first_before.position);
  // Contacts take up the kicks of mutual gravity.
  if (event.offset == 0) allowed += 4 * top_kick_;
  if (holds_.replaced_arc() == ArcKind::step) {
    const double pull = scales_.pull();
    if (pull > 0) allowed += kStepMargin * kLeavingSteps * pull * scales_.longest_step(pull);
    const double drag = scene_.world.drag * length(replayed.first_before.velocity);
    allowed += kLeavingSteps * drag * holds_.replaced_duration();
  }
  return allowed;
}

std::string ArcAudit::arc_fault(BodyId body, double offset, const Arcs& arcs) const {
  const World& world = scene_.world;
  if (holds_.is_still(body)) return moves(arcs, body) ? "it rests, but moves" : "";
  if (holds_.arc(body) == ArcKind::step) {
    const double pull = scene_.bodies[body].falls ? length(world.gravity) : 0;
    const double end = time_at(epoch_start_, offset);
    const double duration = end - holds_.since(body);
    // Mutual gravity may lessen the pull. Its own audits then see a step that is too long.
    if (has_mutual_gravity(scene_) ||
        duration <= kStepMargin * scales_.longest_step(pull) + 2 * kEpsilon * end) {
      return {};
    }
    return "its step lasts " + rough_text(duration) + " s, expected at most " +
           rough_text(scales_.longest_step(pull));
  }
  if (!holds_.is_free(body)) return {};
  if (!is_in_flight(scene_, arcs, body)) {
    return "it is in the air, but does not follow gravity and drag";
  }
  if (!spins_steadily(arcs, body)) return "it is in the air, but its spin changes";
  if (world.deceleration > 0 && moves(arcs, body)) return "it moves with no deceleration";
  return {};
}

}  // namespace carom
