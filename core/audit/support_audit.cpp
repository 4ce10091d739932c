#include "core/audit/support_audit.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/history/wording.hpp"
#include "core/scene/contact_bounds.hpp"

namespace carom {
namespace {

/// Forces must balance to this share of the sum of the loads in their island.
constexpr double kForceError = 1e-7;

/// A pile sleeps by its own estimate of its imbalance.
constexpr double kSleepMargin = 4;

/// The most that the terms which a series leaves out may excuse, as a share of the body's load.
constexpr double kMostTruncation = 1e-3;

constexpr double kMarks = 16;

/// A span is also judged at this share of its length.
constexpr double kLate = 0.875;

/// The second derivative of a polynomial whose terms begin with that of t^2, and the part of it
/// that the last term of a series gives.
template <class Value>
std::pair<Value, Value> second_derivative(std::span<const Value> terms, double time) {
  Value sum{};
  Value last{};
  double power = 1;
  for (std::size_t k = 0; k < terms.size(); ++k, power *= time) {
    last = terms[k] * (static_cast<double>((k + 1) * (k + 2)) * power);
    sum += last;
  }
  return {sum, terms.size() > 2 ? last : Value{}};
}

int sign_beyond(double value, double least) { return value > least ? 1 : value < -least ? -1 : 0; }

}  // namespace

SupportAudit::SupportAudit(const ChunkSource& run, const Holds& holds, const Scales& scales,
                           FeltGravity& gravity, Findings& findings)
    : scene_(run.scene()),
      holds_(holds),
      scales_(scales),
      gravity_(gravity),
      findings_(findings),
      allowance_(run.chunks().back().progress),
      end_time_(last_time(run)),
      judged_(scene_.bodies.size()),
      reported_(scene_.bodies.size()) {}

void SupportAudit::on_epoch(const Epoch& epoch, const Arcs& /*arcs*/) {
  epoch_start_ = epoch.start;
  allowance_.earn();
}

void SupportAudit::on_event(const ReplayedEvent& /*replayed*/, const Arcs& /*arcs*/) {
  allowance_.earn();
}

void SupportAudit::on_span(double from, double to, const Arcs& arcs) {
  const std::size_t held = holds_.count(ArcKind::slide) + holds_.count(ArcKind::rest) +
                           holds_.count(ArcKind::sleep) + holds_.runners();
  if (held == 0) return;
  const double end = time_at(epoch_start_, to);
  const bool is_marked = end >= next_mark_;
  if (is_marked) next_mark_ = std::min(end_time_, end + end_time_ / kMarks);
  if (!is_marked && !allowance_.has_some()) return;
  // An arc that lasts only a tick of the clock has no effect that forces must explain.
  if (to > from && (to - from) * scales_.pull() < kSpeedError * scales_.top_speed()) return;
  judge(from, arcs);
  if (to > from) judge(from + kLate * (to - from), arcs);
}

void SupportAudit::judge(double offset, const Arcs& arcs) {
  std::vector<Placed> bodies(arcs.size());
  for (BodyId id = 0; id < arcs.size(); ++id) {
    Placed& placed = bodies[id];
    if (!arcs.is_present(id)) continue;
    if (!is_dynamic(scene_.bodies[id]) || holds_.arc(id) == ArcKind::step) {
      placed.role = Placed::Role::support;
    } else if (holds_.is_free(id)) {
      continue;
    } else {
      placed.role = Placed::Role::member;
    }
    const BodyState state = arcs.state_at(id, offset);
    placed.position = state.position;
    placed.range = holds_.is_in_pile(id) ? kPileRange * scales_.length() : 0;
    placed.depth = holds_.has_stepped(id) ? kPileOverlap * scales_.length() : 0;
    placed.distance = max_norm(state.position) + max_norm(state.velocity) * offset;
  }
  gravity_.place(arcs, offset);

  double work = WorkAllowance::kPerBody * arcs.size();
  for (const TouchingGroup& island : find_islands(scene_, bodies)) {
    work += gravity_.work() * static_cast<double>(island.members.size());
    const IslandForces forces = forces_of(island, offset, arcs);
    const std::uint64_t hash = forces.hash();
    if (std::exchange(judged_[island.members.front()], hash) == hash) continue;
    ++samples_;
    const std::optional<IslandForces::Lack> lack = forces.solve(work);
    if (!lack || reported_[lack->body]) continue;
    reported_[lack->body] = true;
    findings_.add(
        time_at(epoch_start_, offset),
        party_text(lack->body) + ": no lawful forces hold it on its arc, by " + lack->text("N"));
  }
  allowance_.spend(work);
}

IslandForces SupportAudit::forces_of(const TouchingGroup& island, double offset,
                                     const Arcs& arcs) const {
  IslandForces forces(scene_, island.members);
  double loads = 0;
  for (const BodyId id : island.members) loads += add_member(forces, id, offset, arcs);
  double turn = 0;
  for (const PushDirection& touch : island.touches) {
    add_touch(forces, touch, offset, arcs);
    turn = std::max(turn, touch.turn);
  }
  forces.tolerate((kForceError + turn) * loads);
  return forces;
}

double SupportAudit::add_member(IslandForces& forces, BodyId id, double offset,
                                const Arcs& arcs) const {
  const World& world = scene_.world;
  const Body& body = scene_.bodies[id];
  const auto [position, velocity] = arcs.state_at(id, offset);
  const auto [acceleration, last] = second_derivative(arcs.terms(id), offset - arcs.line(id).since);
  const SummedPull gravity = gravity_.on(id);
  const Vec2 drag = velocity * -world.drag;
  const double mass = std::abs(body.mass);
  double load =
      mass * (length(acceleration) + gravity.magnitudes + length(drag) + world.deceleration);
  double truncation = mass * length(last);
  double torque = 0;
  if (turns(world, body)) {
    const auto [rate, last_rate] =
        second_derivative(arcs.spins().terms(id), offset - arcs.spins().since(id));
    torque = moment_of_inertia(body) * rate;
    load += std::abs(torque) / body.radius;
    truncation += moment_of_inertia(body) * std::abs(last_rate) / body.radius;
  }
  forces.require(id, (acceleration - gravity.acceleration - drag) * mass, torque);

  const double speed = length(velocity);
  if (world.deceleration > 0 && speed > scales_.settling_speed(body, position)) {
    forces.require(id, velocity * (mass * world.deceleration / speed));
  } else {
    forces.allow_any_direction(id, mass * world.deceleration);
  }
  if (holds_.run(id) != 0) forces.allow_motor(id);

  const double imbalance = holds_.arc(id) == ArcKind::sleep ? kSleepMargin * kPileImbalance : 0;
  forces.tolerate(imbalance * load + gravity_.error() * mass * gravity.magnitudes +
                  std::min(truncation, kMostTruncation * load));
  return load;
}

void SupportAudit::add_touch(IslandForces& forces, const PushDirection& touch, double offset,
                             const Arcs& arcs) const {
  const Pairing pairing = pairing_of(scene_, holds_, touch.body, touch.other);
  auto [position, velocity] = arcs.state_at(touch.body, offset);
  std::array spins{arcs.spins().at(touch.body, offset).spin, 0.0};
  double least = scales_.settling_speed(scene_.bodies[touch.body], position);
  if (!touch.other.is_wall() && !scene_.bodies[touch.other.body()].fixed) {
    const BodyId other = touch.other.body();
    velocity -= arcs.state_at(other, offset).velocity;
    spins[1] = arcs.spins().at(other, offset).spin;
    least = std::max(least, scales_.settling_speed(scene_.bodies[other], position));
    // The velocity of a step says little of its contacts.
    if (holds_.arc(other) == ArcKind::step) least = kInfinity;
  }
  least += kForceError * length(velocity);
  if (dot(velocity, touch.normal) > least) return;  // They are parting.
  const double lever = std::max(pairing.levers[0], pairing.levers[1]);
  forces.allow_contact(touch, pairing,
                       sign_beyond(pairing.slip(touch.normal, velocity, spins), least),
                       sign_beyond((spins[0] - spins[1]) * lever, least));
}

}  // namespace carom
