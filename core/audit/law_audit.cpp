#include "core/audit/law_audit.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/history/wording.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

/// The error allowed in a velocity, as a fraction of the speeds that it was made from.
constexpr double kSpeedError = 1e-11;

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

/// The speeds that lasting contact may bring about.
struct HopLimits {
  double approach = 0;
  double rebound = 0;
};

/// A collision, in the velocity of the first body relative to the second.
struct Collision {
  Vec2 before;
  Vec2 after;
  double restitution = 1;
  double soft_speed = 0;
  double friction = 0;
  double slack = 0;  ///< The error allowed in a speed.
  std::optional<HopLimits> hop{};

  /// What is wrong with it if the two meet along `normal`, or nothing.
  [[nodiscard]] std::string fault(Vec2 normal) const {
    const double approach = -dot(before, normal);
    const double rebound = dot(after, normal);
    const auto speeds = [&] {
      return "they meet at " + number_text(approach) + " m/s and part at " + number_text(rebound);
    };
    if (approach + rebound < -slack) return "it pulls them together";
    if (hop) {
      const double most = std::max(std::abs(approach), hop->rebound);
      if (approach > hop->approach + slack || rebound < -slack || rebound > most + slack) {
        return speeds() + ", which is no hop";
      }
    } else {
      const double softness = approach < soft_speed ? approach / soft_speed : 1;
      const double expected = approach > 0 ? restitution * softness * approach : -approach;
      if (std::abs(rebound - expected) > slack)
        return speeds() + ", expected " + number_text(expected);
    }

    // Friction takes the slip as near to 0 as it can. In a hop, jammed bodies may slip instead.
    const double slip = cross(normal, before);
    const double left = cross(normal, after);
    const double grip = friction * std::max(approach + rebound, 0.0);
    const double expected = slip - std::clamp(slip, -grip, grip);
    const auto [least, most] = std::minmax({expected, hop ? slip : expected});
    if (std::abs(left - std::clamp(left, least, most)) <= slack * (1 + friction)) return {};
    return "their slip goes from " + number_text(slip) + " m/s to " + number_text(left) +
           ", expected " + number_text(expected);
  }
};

bool matches(const Input& input, const ReplayedEvent& replayed) {
  const Event& event = replayed.event;
  if (input.time != replayed.time || input.body != event.first) return false;
  if (input.kind == InputKind::kick) return event.contents == EventContents{KickInput{input.kick}};
  if (input.kind == InputKind::jump) return event.kind() == EventKind::jump;
  const auto* run = event.as<RunInput>();
  return run != nullptr && run->direction == input.run;
}

}  // namespace

LawAudit::LawAudit(const Scene& scene, const Bookkeeper& bookkeeper, Findings& findings)
    : scene_(scene),
      bookkeeper_(bookkeeper),
      findings_(findings),
      length_(typical_length(scene)),
      top_acceleration_(length(scene.world.gravity)),
      supported_(scene.bodies.size()) {}

void LawAudit::on_epoch(const Epoch& epoch, const Arcs& arcs) {
  epoch_start_ = epoch.start;
  for (BodyId body = 0; body < arcs.size(); ++body) {
    std::string fault;
    if (scene_.bodies[body].fixed) {
      const auto moves = [](Vec2 term) { return term != Vec2{}; };
      if (moves(arcs.line(body).velocity) || std::ranges::any_of(arcs.terms(body), moves)) {
        fault = "it is fixed, but moves";
      }
    } else if (scene_.world.gravity_constant == 0 && !epoch.kicks.empty() &&
               epoch.kicks[body] != Vec2{}) {
      fault = "it is kicked, with no mutual gravity";
    }
    if (!fault.empty()) findings_.add(round_up(epoch.start), party_text(body) + ": " + fault);
  }
}

void LawAudit::on_arc_end(BodyId body, double offset, const Arcs& arcs) {
  const std::span<const Vec2> terms = arcs.terms(body);
  const Line& line = arcs.line(body);
  const BodyState end =
      terms.empty()
          ? BodyState{line.position + line.velocity * (offset - line.since), line.velocity}
          : arcs.state_at(body, offset);
  top_speed_ = std::max(top_speed_, max_norm(end.velocity));
  if (!terms.empty()) top_acceleration_ = std::max(top_acceleration_, 2 * length(terms[0]));
  if (offset == line.since) return;
  if (const std::string fault = arc_fault(body, end, arcs); !fault.empty()) {
    findings_.add(time_at(epoch_start_, line.since), party_text(body) + ": " + fault);
  }
}

void LawAudit::on_event(const ReplayedEvent& replayed, const Arcs& /*arcs*/) {
  const Event& event = replayed.event;
  const std::string fault = is_contact(event.kind())          ? contact_fault(replayed)
                            : is_input(event.kind())          ? input_fault(replayed)
                            : event.kind() == EventKind::wrap ? wrap_fault(replayed)
                                                              : new_arc_fault(replayed);
  if (fault.empty()) return;
  const std::string number =
      (is_listed(event.kind()) ? "event " : "after event ") + std::to_string(replayed.number);
  findings_.add(replayed.time, number + ", " + event_text(event) + ": " + fault);
}

void LawAudit::finish(double end_time) { miss_inputs_before(std::nextafter(end_time, kInfinity)); }

double LawAudit::hop_speed(const ReplayedEvent& replayed) const {
  const double coordinate = max_norm(replayed.first_before.position) + max_norm(scene_.world.size);
  const double height = kHopHeight * length_ + kHopRounding * coordinate;
  // Two bodies may accelerate towards each other.
  return std::sqrt(2 * (2 * top_acceleration_) * height);
}

std::string LawAudit::contact_fault(const ReplayedEvent& replayed) const {
  const auto& [event, time, number, first_before, first_after, second_before, second_after,
               spins_before, spins_after] = replayed;
  const World& world = scene_.world;
  const Body& first = scene_.bodies[event.first];
  const Partner partner = *event.partner();
  const Body* const second = partner.is_wall() ? nullptr : &scene_.bodies[partner.body()];
  if (!is_solid(first) || (second != nullptr && !is_solid(*second))) return "one does not collide";
  if (second == nullptr && world.boundary != Boundary::walls) return "the world has no walls";

  const Keepout keepout(scene_, event.first, partner);
  const Vec2 place = second != nullptr ? keepout.nearest_place(
                                             world, first_before.position - second_before.position)
                                       : first_before.position - wall_origin(world, partner.wall());
  const double speeds = max_norm(first_before.velocity) + max_norm(second_before.velocity);
  const double distance = max_norm(first_before.position) + speeds * event.offset;
  const double leeway = keepout.leeway(distance);
  const Keepout::Clearances clearances = keepout.clearances(place);
  const Clearance widest = std::ranges::max(clearances.list(), {}, &Clearance::gap);
  if (widest.gap > leeway) return "they are " + rough_text(widest.gap) + " m apart";

  // A rounding of the positions turns the normal of a round surface.
  const double reach = widest.gap + keepout.radius();
  const double turn = keepout.radius() > 0 && second != nullptr && event.kind() != EventKind::bounce
                          ? keepout.rounding(distance) / std::abs(reach)
                          : 0;
  Collision collision{
      .before = first_before.velocity - second_before.velocity,
      .after = first_after.velocity - second_after.velocity,
      .restitution =
          std::min(first.restitution, second != nullptr ? second->restitution : world.restitution),
      .soft_speed = world.soft_speed,
      .friction = std::max(first.friction, second != nullptr ? second->friction : world.friction),
      .slack =
          (kSpeedError + turn) * (speeds + max_norm(first_after.velocity - second_after.velocity))};
  if (event.kind() == EventKind::hop) {
    const bool is_elastic = collision.restitution == 1 && world.soft_speed == 0;
    const double least = hop_speed(replayed);
    // A body that jams in a narrow V takes the sum of its endless impacts at once.
    const bool meets_fixed = second == nullptr || second->fixed;
    const bool can_jam = !is_elastic || collision.friction > 0;
    if (meets_fixed && can_jam && first_after.velocity == Vec2{}) return {};
    collision.hop = {kHopRange * least + (is_elastic ? 0 : kElasticFloor * top_speed_), least};
  }
  // At a sharp corner either face's normal will do.
  for (const Clearance& clearance : clearances.list()) {
    if (clearance.gap >= widest.gap - 2 * leeway && collision.fault(clearance.normal).empty())
      return {};
  }
  return collision.fault(widest.normal);
}

void LawAudit::miss_inputs_before(double time) {
  for (; next_input_ < scene_.inputs.size() && scene_.inputs[next_input_].time < time;
       ++next_input_) {
    const Input& input = scene_.inputs[next_input_];
    findings_.add(input.time, "the scene's input for " + party_text(input.body) + " is missing");
  }
}

std::string LawAudit::input_fault(const ReplayedEvent& replayed) {
  const Event& event = replayed.event;
  const Player player = scene_.player.value_or(Player{});
  miss_inputs_before(replayed.time);
  if (next_input_ < scene_.inputs.size() && matches(scene_.inputs[next_input_], replayed)) {
    ++next_input_;
  } else if (!scene_.player || event.first != player.body ||
             (event.kind() == EventKind::kick && *event.velocity_change() != player.kick)) {
    return "neither the scene nor its player has such an input";
  }
  if (event.kind() == EventKind::kick || *event.velocity_change() == Vec2{}) return {};
  const Vec2 before = replayed.first_before.velocity;
  const Vec2 after = replayed.first_after.velocity;
  const double slack = kSpeedError * (max_norm(before) + max_norm(after));
  // What is in its way may leave a runner slower.
  const bool is_lawful =
      event.kind() == EventKind::jump
          ? max_norm(after - Vec2{before.x, player.jump_speed}) <= slack
          : std::abs(after.x) <= std::max(player.run_speed, length(before)) + slack;
  return is_lawful ? ""
                   : "it moves " + vector_text(after) + ", which the player's speeds do not give";
}

std::string LawAudit::wrap_fault(const ReplayedEvent& replayed) const {
  const Event& event = replayed.event;
  const World& world = scene_.world;
  if (world.boundary != Boundary::wrap) return "the world does not wrap";
  const Wall side = event.as<Wrap>()->side;
  const int axis = axis_of(side);
  const double gap =
      std::abs(replayed.first_before.position[axis] - wall_origin(world, side)[axis]);
  const double flown = max_norm(replayed.first_before.velocity) * event.offset;
  if (gap <= Keepout(scene_, event.first, side).leeway(flown) + kSpeedError * world.size[axis])
    return {};
  return "it is " + rough_text(gap) + " m from the " + std::string(wall_name(side)) + " side";
}

std::string LawAudit::new_arc_fault(const ReplayedEvent& replayed) {
  const Event& event = replayed.event;
  if (event.kind() == EventKind::renew) {
    return scene_.world.gravity_constant > 0 ? "" : "there is no mutual gravity";
  }
  if (event.kind() == EventKind::drive)
    return bookkeeper_.runs(event.first) ? "" : "it holds no run";
  supported_[event.first] = event.kind() != EventKind::fly;
  const double change = length(replayed.first_after.velocity - replayed.first_before.velocity);
  const double hops = event.kind() == EventKind::sleep ? kSleepSpeed : 1;
  if (change <= hops * hop_speed(replayed) + kSpeedError * top_speed_) return {};
  return "its velocity changes by " + rough_text(change) + " m/s with no collision";
}

// Mutual gravity is left to `SeriesAudit` and `LeapfrogAudit`.
std::string LawAudit::arc_fault(BodyId body, const BodyState& end, const Arcs& arcs) const {
  if (is_in_flight(scene_, arcs, body) || bookkeeper_.runs(body)) return {};
  if (!supported_[body]) return "it is in the air, but does not follow gravity and drag";
  const World& world = scene_.world;
  const Line& line = arcs.line(body);
  const Body& slider = scene_.bodies[body];
  const double gain = energy_gain(world, slider, {line.position, line.velocity}, end);
  const double scale = length_squared(line.velocity) + length_squared(end.velocity) +
                       max_norm(world.gravity) * (max_norm(line.position) + max_norm(world.size));
  if (gain <= kSpeedError * slider.mass * scale) return {};
  return "it gains " + rough_text(gain) + " J as it slides";
}

}  // namespace carom
