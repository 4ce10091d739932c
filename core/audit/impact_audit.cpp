#include "core/audit/impact_audit.hpp"

#include <algorithm>
#include <cmath>

#include "core/audit/keepout.hpp"
#include "core/history/wording.hpp"
#include "core/scene/contact_bounds.hpp"

namespace carom {
namespace {

/// The impulses of an instant come from one solve, which is good to this share.
constexpr double kJointError = 1e-7;

/// The simulator estimates the speeds below which an impact is plastic. This allows for that.
constexpr double kPlasticMargin = 4;

/// An inelastic impact may be plastic below this share of the typical speed.
constexpr double kCollapseShare = 1e-8;

}  // namespace

ImpactAudit::ImpactAudit(const Scene& scene, const Promise& promise, const Holds& holds,
                         const Scales& scales, Findings& findings)
    : scene_(scene), holds_(holds), scales_(scales), findings_(findings), joint_(scene) {
  if (promise.has_hops()) hops_.emplace(scene, holds, scales);
}

void ImpactAudit::on_event(const ReplayedEvent& replayed, const Arcs& /*arcs*/) {
  const Event& event = replayed.event;
  if (!is_contact(event.kind())) {
    if (!slow_.empty()) check_step(replayed);
    return;
  }
  if (is_joint(event)) {
    joint_.add(replayed);
    last_joint_ = replayed;
  }
  if (const std::string fault = fault_of(replayed); !fault.empty()) findings_.add(replayed, fault);
}

void ImpactAudit::on_span(double /*from*/, double /*to*/, const Arcs& /*arcs*/) {
  for (const Doubt& doubt : doubts_) settle(doubt);
  doubts_.clear();
  if (joint_.empty()) return;
  const auto [gain, kinetic, rounding, work] = joint_.take();
  if (gain - work <= kJointError * (kinetic + std::abs(work)) + rounding) return;
  findings_.add(last_joint_,
                "the joint impacts of this instant gain " + rough_text(gain - work) + " J");
}

std::string ImpactAudit::fault_of(const ReplayedEvent& replayed) {
  const Event& event = replayed.event;
  const World& world = scene_.world;
  const Partner partner = *event.partner();
  const bool is_wall = partner.is_wall();
  if (!is_solid(scene_.bodies[event.first]) ||
      (!is_wall && !is_solid(scene_.bodies[partner.body()]))) {
    return "one does not collide";
  }
  if (is_wall && world.boundary != Boundary::walls) return "the world has no walls";
  if (event.kind() == EventKind::hop && !hops_)
    return "only a run of engine version 1 may have hops";

  const BodyState& first = replayed.first_before;
  const BodyState& second = replayed.second_before;
  const Keepout keepout(scene_, event.first, partner);
  const Vec2 place = is_wall ? first.position - wall_origin(world, partner.wall())
                             : keepout.nearest_place(world, first.position - second.position);
  const double speeds = max_norm(first.velocity) + max_norm(second.velocity);
  const double flown = (is_joint(event) ? 2 * scales_.top_speed() : speeds) * event.offset;
  const double distance = max_norm(first.position) + flown;
  const double leeway = keepout.leeway(distance);
  const Keepout::Clearances clearances = keepout.clearances(place);
  const Clearance widest = std::ranges::max(clearances.list(), {}, &Clearance::gap);
  if (widest.gap > leeway) return "they are " + rough_text(widest.gap) + " m apart";
  const auto is_from_above = [&](const Clearance& clearance) {
    return clearance.gap >= widest.gap - 2 * leeway && clearance.normal.y > -kSpeedError;
  };
  if (!is_wall && scene_.bodies[partner.body()].one_way &&
      std::ranges::none_of(clearances.list(), is_from_above)) {
    return "a one-way body stops it from below";
  }

  // A rounding of the positions turns the normal of a round surface.
  const double reach = widest.gap + keepout.radius();
  const double turn = keepout.radius() > 0 && !is_wall && event.kind() != EventKind::bounce
                          ? keepout.rounding(distance) / std::abs(reach)
                          : 0;
  Pairing pairing = hops_ ? pairing_of(scene_, event.first, partner)
                          : pairing_of(scene_, holds_, event.first, partner);
  pairing.share_gap(widest.gap);
  Collision collision(scene_, replayed, pairing, kSpeedError + turn);
  if (is_joint(event)) collision.slack += kJointError * max_norm(collision.impulse);

  // At a sharp corner either face's normal will do.
  for (const Clearance& clearance : clearances.list()) {
    if (clearance.gap >= widest.gap - 2 * leeway &&
        fault_along(replayed, collision, clearance.normal).empty()) {
      return {};
    }
  }
  return fault_along(replayed, collision, widest.normal);
}

std::string ImpactAudit::fault_along(const ReplayedEvent& replayed, const Collision& collision,
                                     Vec2 normal) {
  const Event& event = replayed.event;
  if (event.kind() == EventKind::hop) return hops_->hop_fault(replayed, collision, normal);
  if (std::string fault = collision.pull_fault(normal); !fault.empty()) return fault;
  if (is_joint(event) && !hops_) return collision.bounds_fault(normal);

  const bool is_plastic = !hops_ && event.kind() == EventKind::impact &&
                          std::abs(collision.rebound(normal)) <= collision.slack;
  if (!is_plastic) {
    if (std::string fault = collision.rebound_fault(normal); !fault.empty()) return fault;
  }
  std::string fault = collision.friction_fault(normal);
  if (fault.empty() && is_plastic && !may_land(replayed, collision, normal)) {
    const double size = size_of_pair(scene_, scales_.length(), event.first, *event.partner());
    doubts_.push_back({replayed, kPlasticMargin * kPileOverlap * size / collision.approach(normal),
                       collision.rebound_fault(normal)});
  }
  return fault;
}

bool ImpactAudit::may_land(const ReplayedEvent& replayed, const Collision& collision,
                           Vec2 normal) const {
  const Event& event = replayed.event;
  const double size = size_of_pair(scene_, scales_.length(), event.first, *event.partner());
  const double landing = scales_.landing_speed(size, replayed.first_before.position);
  if (collision.lawful_rebound(normal) <= kPlasticMargin * landing + 2 * collision.slack) {
    return true;
  }
  // Where kicks stand for mutual gravity, the next would undo such a rebound.
  if (holds_.is_in_pile(event.first) && collision.lawful_rebound(normal) <= scales_.kick_speed())
    return true;
  const bool is_elastic = collision.pairing.restitution == 1 && collision.soft_speed == 0;
  const double collapse = kPlasticMargin * kCollapseShare * scales_.top_speed();
  if (!is_elastic && collision.approach(normal) <= collapse) return true;

  // A runner does not bounce off something fixed that is in its way.
  const std::optional<BodyId> second = event.second();
  return (!second || !is_dynamic(scene_.bodies[*second])) && holds_.run(event.first) * normal.x < 0;
}

void ImpactAudit::settle(const Doubt& doubt) {
  const Event& event = doubt.replayed.event;
  for (const BodyId body : {event.first, event.second().value_or(event.first)}) {
    // A body may also have left its pile in that instant.
    const bool has_left = holds_.since(body) == doubt.replayed.time && holds_.has_stepped(body);
    if (!holds_.is_in_pile(body) && !has_left) continue;
    if (holds_.arc(body) != ArcKind::step) return;
    const auto [place, is_new] = slow_.try_emplace(body, doubt);
    if (!is_new && doubt.step < place->second.step) place->second = doubt;
    return;
  }
  findings_.add(doubt.replayed, doubt.fault);
}

// The length of a step is known once it has ended.
void ImpactAudit::check_step(const ReplayedEvent& replayed) {
  const auto* arc = replayed.event.as<NewArc>();
  if (arc == nullptr || arc->kind == ArcKind::drive) return;
  const auto found = slow_.find(replayed.event.first);
  if (found == slow_.end()) return;
  const Doubt& doubt = found->second;
  if (holds_.replaced_duration() > doubt.step) {
    findings_.add(doubt.replayed, doubt.fault + ", as that is not slow for a step of " +
                                      rough_text(holds_.replaced_duration()) + " s");
  }
  slow_.erase(found);
}

}  // namespace carom
