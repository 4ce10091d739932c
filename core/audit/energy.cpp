#include "core/audit/energy.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/audit/bookkeeper.hpp"
#include "core/scene/softening.hpp"

namespace carom {

bool is_in_flight(const Scene& scene, const Arcs& arcs, BodyId body) {
  constexpr double kError = 1e-12;
  const World& world = scene.world;
  if (has_mutual_gravity(scene)) return true;
  const Vec2 weight = scene.bodies[body].falls ? world.gravity : Vec2{};
  const Vec2 drag = arcs.line(body).velocity * world.drag;
  const Vec2 found = arcs.terms(body).empty() ? Vec2{} : arcs.terms(body)[0] * 2;
  return max_norm(found - (weight - drag)) <= kError * (max_norm(weight) + max_norm(drag));
}

bool spins_steadily(const Arcs& arcs, BodyId body) {
  return std::ranges::all_of(arcs.spins().terms(body), [](double term) { return term == 0; });
}

double energy_gain(const World& world, const Body& body, const BodyState& before,
                   const BodyState& after) {
  const double kinetic =
      dot(after.velocity - before.velocity, after.velocity + before.velocity) / 2;
  const double fallen = body.falls ? dot(world.gravity, after.position - before.position) : 0;
  return body.mass * (kinetic - fallen);
}

double spin_energy_gain(const World& world, const Body& body, double before, double after) {
  return turns(world, body) ? moment_of_inertia(body) * (after - before) * (after + before) / 2 : 0;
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

EnergyBalance EnergyBalance::followed_by(const EnergyBalance& next) const {
  return {start,
          next.end,
          {ledger.lost_in_impacts + next.ledger.lost_in_impacts,
           ledger.lost_to_resistance + next.ledger.lost_to_resistance,
           ledger.added_by_hops + next.ledger.added_by_hops,
           ledger.added_by_inputs + next.ledger.added_by_inputs,
           ledger.added_by_wraps + next.ledger.added_by_wraps}};
}

EnergyBalance energy_balance(const ChunkSource& source, const EnergyLedger& ledger) {
  const Scene& scene = source.scene();
  Replay replay(source);
  replay.seek(last_time(source));
  return {totals_of(scene, starting_states(scene), starting_spins(scene)),
          totals_of(scene, states_of(replay), spins_of(replay)), ledger};
}

EnergyBalance energy_balance(const ChunkSource& source, const Promise& promise) {
  const Scene& scene = source.scene();
  const Progress& progress = source.chunks().back().progress;
  Bookkeeper bookkeeper(scene, promise);
  if (is_dissipative(scene) || progress.events != progress.listed || is_driven(scene)) {
    walk_run(source, std::array<RunObserver*, 1>{&bookkeeper});
  }
  return energy_balance(source, bookkeeper.ledger());
}

EnergyBalance energy_balance(const ChunkSource& source) {
  return energy_balance(source, Promise::of(source.scene()));
}

}  // namespace carom
