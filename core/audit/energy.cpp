#include "core/audit/energy.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace carom {
namespace {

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

}  // namespace

bool is_in_flight(const Scene& scene, const Arcs& arcs, BodyId body) {
  constexpr double kError = 1e-12;
  const World& world = scene.world;
  if (world.gravity_constant > 0 && scene.bodies.size() > 1) return true;
  const Vec2 weight = scene.bodies[body].falls ? world.gravity : Vec2{};
  const Vec2 drag = arcs.line(body).velocity * world.drag;
  const Vec2 found = arcs.terms(body).empty() ? Vec2{} : arcs.terms(body)[0] * 2;
  return max_norm(found - (weight - drag)) <= kError * (max_norm(weight) + max_norm(drag));
}

double energy_gain(const World& world, const Body& body, const BodyState& before,
                   const BodyState& after) {
  const double kinetic =
      dot(after.velocity - before.velocity, after.velocity + before.velocity) / 2;
  const double fallen = body.falls ? dot(world.gravity, after.position - before.position) : 0;
  return body.mass * (kinetic - fallen);
}

double EnergyBalance::drift() const {
  return (end.energy - start.energy) + ledger.lost_in_impacts + ledger.lost_to_resistance -
         ledger.added_by_hops - ledger.added_by_inputs - ledger.added_by_wraps;
}

double EnergyBalance::relative_drift() const {
  double scale = 0;
  for (const double energy :
       {start.scale, end.scale, ledger.lost_in_impacts, ledger.lost_to_resistance,
        ledger.added_by_inputs, ledger.added_by_wraps}) {
    scale = std::max(scale, std::abs(energy));
  }
  return scale > 0 ? std::abs(drift()) / scale : 0;
}

Bookkeeper::Bookkeeper(const Scene& scene) : scene_(scene), running_(scene.bodies.size()) {}

void Bookkeeper::on_arc_end(BodyId body, double offset, const Arcs& arcs) {
  const Line& line = arcs.line(body);
  if (offset == line.since) return;
  if (!is_in_flight(scene_, arcs, body)) {
    DoubleDouble& account = runs(body) ? inputs_ : resistance_;
    account = account + energy_gain(scene_.world, scene_.bodies[body],
                                    {line.position, line.velocity}, arcs.state_at(body, offset));
  } else if (scene_.world.drag > 0) {
    const double integral =
        squared_speed_integral(line.velocity, arcs.terms(body), offset - line.since);
    resistance_ = resistance_ + -scene_.world.drag * scene_.bodies[body].mass * integral;
  }
}

void Bookkeeper::on_event(const ReplayedEvent& replayed, const Arcs& /*arcs*/) {
  const Event& event = replayed.event;
  const EventKind kind = event.kind();
  if (kind == EventKind::bounce || kind == EventKind::reflect || kind == EventKind::renew) return;
  double gain = energy_gain(scene_.world, scene_.bodies[event.first], replayed.first_before,
                            replayed.first_after);
  if (const std::optional<BodyId> second = event.second()) {
    gain += energy_gain(scene_.world, scene_.bodies[*second], replayed.second_before,
                        replayed.second_after);
  }
  DoubleDouble* account = &resistance_;
  if (kind == EventKind::impact) account = &impacts_;
  if (kind == EventKind::hop) account = &hops_;
  if (kind == EventKind::wrap) account = &wraps_;
  if (is_input(kind) || kind == EventKind::drive) account = &inputs_;
  *account = *account + gain;

  if (const auto* run = event.as<RunInput>()) running_[event.first] = run->direction != 0;
}

EnergyLedger Bookkeeper::ledger() const {
  return {0 - impacts_.high, 0 - resistance_.high, hops_.high, inputs_.high, wraps_.high};
}

EnergyBalance energy_balance(const ChunkSource& source, const EnergyLedger& ledger) {
  const Scene& scene = source.scene();
  Replay replay(source);
  replay.seek(last_time(source));
  return {totals_of(scene, starting_states(scene)), totals_of(scene, states_of(replay)), ledger};
}

EnergyBalance energy_balance(const ChunkSource& source) {
  const Scene& scene = source.scene();
  const Progress& progress = source.chunks().back().progress;
  Bookkeeper bookkeeper(scene);
  if (is_dissipative(scene) || progress.events != progress.listed || !scene.inputs.empty() ||
      scene.player) {
    walk_run(source, std::array<RunObserver*, 1>{&bookkeeper});
  }
  return energy_balance(source, bookkeeper.ledger());
}

}  // namespace carom
