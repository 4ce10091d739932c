#include "core/audit/hop_laws.hpp"

#include <algorithm>
#include <cmath>

#include "core/audit/energy.hpp"
#include "core/history/wording.hpp"

namespace carom {
namespace {

/// A hop may be this high, as a fraction of a typical radius and of the coordinates. Those at the
/// bottom of a deep pile come near it.
constexpr double kHopHeight = 1e-2;
constexpr double kHopRounding = 1e-12;

/// A hop may come in this many times as fast as it may be made to leave.
constexpr double kHopRange = 4;

/// An inelastic collision may be an elastic hop below this fraction of the top speed.
constexpr double kElasticFloor = 0.02;

/// A pile may be put to sleep at this many times the speed of a hop.
constexpr double kSleepSpeed = 8;

}  // namespace

double HopLaws::hop_speed(const ReplayedEvent& replayed) const {
  const double coordinate = max_norm(replayed.first_before.position) + max_norm(scene_.world.size);
  const double height = kHopHeight * scales_.length() + kHopRounding * coordinate;
  // Two bodies may accelerate towards each other.
  return std::sqrt(2 * (2 * scales_.top_acceleration()) * height);
}

std::string HopLaws::hop_fault(const ReplayedEvent& replayed, const Collision& collision,
                               Vec2 normal) const {
  const bool is_elastic = collision.pairing.restitution == 1 && collision.soft_speed == 0;
  // A body that jams in a narrow V takes the sum of its endless impacts at once.
  const std::optional<BodyId> second = replayed.event.second();
  const bool meets_fixed = !second || scene_.bodies[*second].fixed;
  const bool can_jam = !is_elastic || collision.pairing.friction > 0;
  if (meets_fixed && can_jam && replayed.first_after.velocity == Vec2{}) return {};

  if (std::string fault = collision.pull_fault(normal); !fault.empty()) return fault;
  const double least = hop_speed(replayed);
  const double fastest = kHopRange * least + (is_elastic ? 0 : kElasticFloor * scales_.top_speed());
  const double approach = collision.approach(normal);
  const double rebound = collision.rebound(normal);
  const double slack = collision.slack;
  if (approach > fastest + slack || rebound < -slack ||
      rebound > std::max(std::abs(approach), least) + slack) {
    return collision.speeds_text(normal) + ", which is no hop";
  }
  return collision.friction_fault(normal, /*may_slip=*/true);
}

std::string HopLaws::new_arc_fault(const ReplayedEvent& replayed) const {
  const EventKind kind = replayed.event.kind();
  if (kind == EventKind::drive) return {};
  const double change = length(replayed.first_after.velocity - replayed.first_before.velocity);
  const double hops = kind == EventKind::sleep ? kSleepSpeed : 1;
  if (change <= hops * hop_speed(replayed) + kSpeedError * scales_.top_speed()) return {};
  return "its velocity changes by " + rough_text(change) + " m/s with no collision";
}

std::string HopLaws::arc_fault(BodyId body, double offset, const Arcs& arcs) const {
  if (is_in_flight(scene_, arcs, body) || holds_.run(body) != 0) return {};
  if (holds_.arc(body) == ArcKind::fly) {
    return "it is in the air, but does not follow gravity and drag";
  }
  const World& world = scene_.world;
  const Line& line = arcs.line(body);
  const BodyState end = arcs.state_at(body, offset);
  const Body& slider = scene_.bodies[body];
  const double gain = energy_gain(world, slider, {line.position, line.velocity}, end);
  const double scale = length_squared(line.velocity) + length_squared(end.velocity) +
                       max_norm(world.gravity) * (max_norm(line.position) + max_norm(world.size));
  if (gain <= kSpeedError * slider.mass * scale) return {};
  return "it gains " + rough_text(gain) + " J as it slides";
}

}  // namespace carom
