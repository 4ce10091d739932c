// The quantities that have a value for each time.

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/measure/gas.hpp"
#include "core/measure/quantities.hpp"
#include "core/measure/windings.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

/// kT of the spins, each of which is one degree of freedom.
double spin_temperature(const Playhead& run) {
  double sum = 0;
  double count = 0;
  run.for_gas([&](BodyId id, const Body& body, const BodyState&) {
    if (!turns(run.scene().world, body)) return;
    sum += moment_of_inertia(body) * run.spin(id) * run.spin(id);
    ++count;
  });
  return sum / count;
}

}  // namespace

Measured measure_temperature(Playhead& run, const std::vector<double>& times) {
  const bool drifts = is_adrift(run.scene());
  const bool rotates = run.scene().world.rotation;
  std::vector<double> temperatures, of_spins;
  for (const double time : times) {
    run.advance(time);
    temperatures.push_back(heat_of(run, drifts).temperature());
    if (rotates) of_spins.push_back(spin_temperature(run));
  }
  Measured found{.columns = {{"time", times}, {"temperature", std::move(temperatures)}}};
  if (rotates) found.columns.emplace_back("spin_temperature", std::move(of_spins));
  return found;
}

Measured measure_msd(Playhead& run, const std::vector<double>& times) {
  constexpr double kNotableDrift = 0.01;
  run.advance(times.front());
  std::vector<BodyState> origins(run.scene().bodies.size(), kAbsent);
  run.for_gas([&](BodyId id, const Body&, const BodyState& state) { origins[id] = state; });

  Windings windings(run.scene());
  std::vector<double> lags, means;
  double count = 0;
  double drift = 0;  // The square of the displacement of the centre of mass.
  for (const double time : times) {
    run.advance(time, [&](const Event& event) { windings.note(event); });
    double squares = 0;
    double mass = 0;
    Vec2 moment{};
    count = 0;
    run.for_gas([&](BodyId id, const Body& body, const BodyState& state) {
      if (is_absent(origins[id])) return;
      const Vec2 moved = windings.unwrapped(id, state).position - origins[id].position;
      squares += length_squared(moved);
      moment += body.mass * moved;
      mass += body.mass;
      ++count;
    });
    lags.push_back(time - times.front());
    means.push_back(squares / count);
    drift = length_squared(moment / mass);
  }

  const double share = drift / means.back();
  Measured found{.columns = {{"time", std::move(lags)}, {"msd", std::move(means)}}};
  if (count > 1 && is_adrift(run.scene()) && share > kNotableDrift) {
    found.warnings.push_back("the gas drifts as a whole, which makes about " +
                             number_text(std::round(100 * std::min(share, 1.0))) +
                             "% of the last msd");
  }
  return found;
}

}  // namespace carom
