#include "core/audit/bookkeeper.hpp"

#include <algorithm>
#include <array>

#include "core/scene/softening.hpp"

namespace carom {
namespace {

/// Each end of a period costs a potential. Among more bodies than this, a period therefore lasts
/// for at least one record a body.
constexpr std::uint32_t kFewBodies = 64;

/// The integral of the squared speed along an arc.
double squared_speed_integral(Vec2 velocity, std::span<const Vec2> terms, double duration) {
  // The velocity's coefficients, in the fraction of the duration.
  std::array<Vec2, kMaxTerms + 1> speed{velocity};
  for (std::size_t k = 0; k < terms.size(); ++k) {
    speed[k + 1] = terms[k] * static_cast<double>(k + 2);
    for (std::size_t power = 0; power <= k; ++power) speed[k + 1] = speed[k + 1] * duration;
  }
  double sum = 0;
  for (std::size_t i = 0; i <= terms.size(); ++i) {
    for (std::size_t j = 0; j <= terms.size(); ++j) {
      sum += dot(speed[i], speed[j]) / static_cast<double>(i + j + 1);
    }
  }
  return sum * duration;
}

bool has_friction(const Scene& scene) {
  const auto rubs = [](const auto& it) { return it.friction > 0 || it.rolling_resistance > 0; };
  return scene.world.deceleration > 0 || rubs(scene.world) ||
         std::ranges::any_of(scene.bodies, rubs);
}

std::vector<double> spins_at(const Arcs& arcs, double offset) {
  std::vector<double> spins(arcs.spins().empty() ? 0 : arcs.size());
  for (BodyId body = 0; body < spins.size(); ++body) {
    spins[body] = arcs.spins().at(body, offset).spin;
  }
  return spins;
}

}  // namespace

Bookkeeper::Bookkeeper(const Scene& scene, const Promise& promise, double potential_error)
    : scene_(scene),
      potential_error_(potential_error),
      holds_(scene),
      joint_(scene),
      has_forces_(!promise.has_hops()),
      has_periods_(has_forces_ && has_mutual_gravity(scene)),
      has_friction_(has_friction(scene)) {
  for (BodyId id = 0; id < scene.bodies.size(); ++id) {
    const Body& body = scene.bodies[id];
    if (body.kinematic && !body.late && body.velocity != Vec2{}) pushers_.insert(id);
  }
}

double Bookkeeper::own_energy(BodyId id, const BodyState& state, double spin, double offset,
                              const Arcs& arcs) const {
  const World& world = scene_.world;
  const Body& body = scene_.bodies[id];
  DoubleDouble energy;
  if (is_dynamic(body))
    energy.high = energy_gain(world, body, {}, state) + spin_energy_gain(world, body, 0, spin);
  for (BodyId other = 0; other < arcs.size() && world.gravity_constant > 0; ++other) {
    if (other == id || !arcs.is_present(other)) continue;
    const double squared = length_squared(arcs.state_at(other, offset).position - state.position) +
                           world.softening * world.softening;
    if (squared == 0) continue;
    energy = energy +
             -world.gravity_constant * body.mass * scene_.bodies[other].mass / std::sqrt(squared);
  }
  return energy.high;
}

void Bookkeeper::on_epoch(const Epoch& epoch, const Arcs& arcs) {
  if (!has_periods_) return;
  records_ += arcs.size();
  epoch_has_steps_ = false;
  kick_gain_ = 0;
  for (BodyId body = 0; body < epoch.kicks.size(); ++body) {
    const Vec2 kick = epoch.kicks[body];
    kick_gain_ += scene_.bodies[body].mass * dot(kick, arcs.line(body).velocity - kick / 2);
  }
}

double Bookkeeper::drag_gain(BodyId body, double offset, const Arcs& arcs) const {
  const Line& line = arcs.line(body);
  return -scene_.world.drag * scene_.bodies[body].mass *
         squared_speed_integral(line.velocity, arcs.terms(body), offset - line.since);
}

void Bookkeeper::on_arc_end(BodyId id, double offset, const Arcs& arcs) {
  const Line& line = arcs.line(id);
  if (offset == line.since || scene_.bodies[id].kinematic) return;
  if (has_forces_ ? has_periods_ || holds_.is_free(id) : is_in_flight(scene_, arcs, id)) {
    if (scene_.world.drag > 0) resistance_ = resistance_ + drag_gain(id, offset, arcs);
    return;
  }
  const Body& body = scene_.bodies[id];
  const double gain =
      energy_gain(scene_.world, body, {line.position, line.velocity}, arcs.state_at(id, offset)) +
      spin_energy_gain(scene_.world, body, arcs.spins().at(id, line.since).spin,
                       arcs.spins().at(id, offset).spin);
  DoubleDouble& account = holds_.run(id) != 0 ? inputs_ : held_arcs_;
  account = account + gain;
  may_be_pushed_ |= has_forces_ && (holds_.runners() > 0 || !pushers_.empty()) &&
                    holds_.arc(id) == ArcKind::slide;
}

void Bookkeeper::on_event(const ReplayedEvent& replayed, const Arcs& arcs) {
  const Event& event = replayed.event;
  const EventKind kind = event.kind();
  ++records_;
  if (kind == EventKind::bounce || kind == EventKind::reflect || kind == EventKind::renew) return;
  if (is_joint(event)) {
    joint_.add(replayed);
    return;
  }
  if (scene_.bodies[event.first].kinematic) {
    pushers_.erase(event.first);
    if (replayed.first_after.velocity != Vec2{}) pushers_.insert(event.first);
  }
  if (adds_or_removes(kind)) {
    inputs_ = inputs_ + (kind == EventKind::add
                             ? own_energy(event.first, replayed.first_after,
                                          replayed.spins_after[0], event.offset, arcs)
                             : -own_energy(event.first, replayed.first_before,
                                           replayed.spins_before[0], event.offset, arcs));
    holds_.take(replayed);
    return;
  }
  if (scene_.bodies[event.first].kinematic) return;
  const auto gain_of = [&](BodyId id, const BodyState& before, const BodyState& after,
                           std::size_t k) {
    return energy_gain(scene_.world, scene_.bodies[id], before, after) +
           spin_energy_gain(scene_.world, scene_.bodies[id], replayed.spins_before[k],
                            replayed.spins_after[k]);
  };
  double gain = gain_of(event.first, replayed.first_before, replayed.first_after, 0);
  if (const std::optional<BodyId> second = event.second()) {
    gain += gain_of(*second, replayed.second_before, replayed.second_after, 1);
    if (kind == EventKind::impact && scene_.bodies[*second].kinematic) {
      const double work = scene_.bodies[event.first].mass *
                          dot(*event.velocity_change(), replayed.second_before.velocity);
      inputs_ = inputs_ + work;
      gain -= work;
    }
  }
  DoubleDouble* account = &resistance_;
  if (kind == EventKind::impact) account = &impacts_;
  if (kind == EventKind::hop) account = &hops_;
  if (kind == EventKind::wrap) account = &wraps_;
  if (is_input(kind) || kind == EventKind::drive) account = &inputs_;
  if (kind == EventKind::step && holds_.run(event.first) != 0) account = &inputs_;
  *account = *account + gain;

  epoch_has_steps_ |= kind == EventKind::step;
  holds_.take(replayed);
}

// Contacts give no energy, so what an island gains has come from the motor of a runner.
void Bookkeeper::book_held_arcs() {
  DoubleDouble& account = may_be_pushed_ && held_arcs_.high > 0 ? inputs_ : resistance_;
  account = account + held_arcs_;
  held_arcs_ = {};
  may_be_pushed_ = false;
}

void Bookkeeper::on_span(double from, double /*to*/, const Arcs& arcs) {
  if (!joint_.empty()) {
    const JointImpacts::Sum sum = joint_.take();
    impacts_ = impacts_ + (sum.gain - sum.work);
    inputs_ = inputs_ + sum.work;
  }
  if (held_arcs_.high != 0) book_held_arcs();
  if (!has_periods_) return;
  const Period wanted = wanted_period();
  const bool is_too_soon =
      wanted == Period::none && arcs.size() > kFewBodies && records_ < arcs.size();
  if (wanted == period_ || is_too_soon) return;
  const bool begins = period_ == Period::none;
  change_period(wanted, from, arcs);
  // The kicks before a first step belong to it.
  if (begins && from == 0 && epoch_has_steps_) period_start_ -= kick_gain_;
}

void Bookkeeper::on_run_end(const Arcs& arcs) {
  if (period_ != Period::none) change_period(Period::none, 0, arcs);
  book_held_arcs();
  last_spins_ = spins_at(arcs, 0);
}

Bookkeeper::Period Bookkeeper::wanted_period() const {
  if (holds_.runners() > 0 || !pushers_.empty()) return Period::runner;
  const bool rubs = has_friction_ && holds_.count(ArcKind::slide) > 0;
  return rubs || epoch_has_steps_ || holds_.count(ArcKind::step) > 0 ? Period::resistance
                                                                     : Period::none;
}

void Bookkeeper::change_period(Period next, double offset, const Arcs& arcs) {
  const double energy = unbooked_energy(offset, arcs);
  if (period_ == Period::none) {
    period_start_ = energy;
  } else {
    // That leaves the unbooked energy as it was at the start.
    DoubleDouble& account = period_ == Period::runner ? inputs_ : resistance_;
    account = account + (energy - period_start_);
    ++periods_;
  }
  period_ = next;
  records_ = 0;
}

double Bookkeeper::unbooked_energy(double offset, const Arcs& arcs) const {
  DoubleDouble booked = impacts_ + resistance_ + inputs_ + wraps_;
  std::vector<BodyState> states(arcs.size());
  for (BodyId body = 0; body < arcs.size(); ++body) {
    states[body] = arcs.is_present(body) ? arcs.state_at(body, offset) : kAbsent;
    if (scene_.world.drag > 0 && arcs.mass(body) < kInfinity)
      booked = booked + drag_gain(body, offset, arcs);
  }
  const double energy = totals_of(scene_, states, spins_at(arcs, offset), potential_error_).energy;
  return (-booked + energy).high;
}

EnergyLedger Bookkeeper::ledger() const {
  return {0 - impacts_.high, 0 - resistance_.high, hops_.high, inputs_.high, wraps_.high};
}

}  // namespace carom
