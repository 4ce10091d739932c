#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "bench/reference.hpp"
#include "bench/table/ias15.hpp"
#include "bench/table/position_error.hpp"
#include "bench/table/rows.hpp"
#include "bench/workloads.hpp"
#include "core/audit/totals.hpp"
#include "format/trace/trace_reader.hpp"

namespace carom::bench {
namespace {

constexpr std::array kTolerances{1e-4, 1e-6, 1e-8, 1e-10, 1e-12, 1e-14, 1e-16, kTightestTolerance};
/// A looser one saves IAS15 little or no time, since its steps then need more iterations.
constexpr std::array kEpsilons{1e-3, 1e-5, kDefaultEpsilon};
/// After a run that takes longer, no tighter tolerance is tried.
constexpr double kLongRunSeconds = 10;

/// The cost and the error of one run.
struct Trial {
  double seconds = 0;
  double error = 0;
};
using Trials = std::vector<Trial>;

Trials carom_trials(const Session& session, Scene scene, const std::vector<Vec2>& exact) {
  const ThreadLimit limit(1);
  const double until = scene.queries.at(0).time;
  Trials trials;
  for (const double tolerance : kTolerances) {
    scene.world.tolerance = tolerance;
    const double seconds =
        session.least_of_rounds([&] { return session.pace(scene, {.until = until}).total(); });
    const TraceReader trace(session.trace());
    Replay replay(trace);
    replay.seek(until);
    trials.push_back({seconds, median_error(positions_of(states_of(replay)), exact, scene.world)});
    if (seconds > kLongRunSeconds) break;
  }
  return trials;
}

/// One for each of `kEpsilons`, or none if REBOUND is not installed.
Trials ias15_trials(const Session& session, const Scene& scene, const std::vector<Vec2>& exact) {
  Trials trials;
  for (const double epsilon : kEpsilons) {
    std::optional<Ias15Run> run;
    const double seconds = session.least_of_rounds([&] {
      run = run_ias15(session, scene, epsilon);
      return run ? run->seconds : kInfinity;
    });
    if (!run) return {};
    trials.push_back({seconds, median_error(positions_of(run->states.back()), exact, scene.world)});
  }
  return trials;
}

/// The trials that no other beats in both time and error, from the quickest to the most accurate.
Trials unbeaten(Trials trials) {
  std::ranges::sort(trials, {}, &Trial::seconds);
  Trials best;
  for (const Trial& trial : trials) {
    if (best.empty() || trial.error < best.back().error) best.push_back(trial);
  }
  return best;
}

/// The time that it takes to be within `error`, along straight lines between the logarithms of
/// `unbeaten` trials. Infinite if none of them is.
double seconds_for(const Trials& best, double error) {
  const auto within =
      std::ranges::find_if(best, [&](const Trial& trial) { return trial.error <= error; });
  if (within == best.end()) return kInfinity;
  if (within == best.begin()) return within->seconds;
  const Trial& before = *(within - 1);
  const double part = std::log(error / before.error) / std::log(within->error / before.error);
  return before.seconds * std::pow(within->seconds / before.seconds, part);
}

void add_ratio(Session& session, const std::string& work, const Trials& ours, const Trials& theirs,
               double error) {
  const double seconds = seconds_for(ours, error);
  const double other = seconds_for(theirs, error);
  if (std::isinf(seconds)) {
    return session.add(
        {work, "not as accurate", "≥ 10", false,
         fmt::format("an error of {} m in {} s against {} m in {} s", figure(ours.back().error),
                     figure(ours.back().seconds), figure(error), figure(other))});
  }
  session.add({work, figure(other / seconds) + " × REBOUND's IAS15", "≥ 10", other >= 10 * seconds,
               fmt::format("{} s against {} s for an error of {} m", figure(seconds), figure(other),
                           figure(error))});
}

/// The error at which carom's lead is least, of those that IAS15's curve spans and carom reaches;
/// or IAS15's largest if there are none. Between two trials the lead only rises or only falls, so
/// it is least at a trial.
double error_of_least_lead(const Trials& ours, const Trials& theirs) {
  const double most = theirs.front().error;
  const double least = std::min(most, std::max(ours.back().error, theirs.back().error));
  std::vector<double> errors;
  for (const Trials* trials : {&ours, &theirs}) {
    for (const Trial& trial : *trials) errors.push_back(std::clamp(trial.error, least, most));
  }
  return std::ranges::min(errors, {}, [&](double error) {
    return seconds_for(theirs, error) / seconds_for(ours, error);
  });
}

Curve curve_of(const std::string& name, const Trials& trials) {
  Curve curve{name};
  for (const Trial& trial : trials) curve.points.push_back({trial.seconds, trial.error});
  return curve;
}

/// Adds the lines for a scene, and returns its curves.
std::vector<Curve> race(Session& session, const std::string& name, const Scene& scene) {
  const std::vector<Vec2> exact = reference_positions(scene, scene.queries.at(0).time);
  const Trials own = carom_trials(session, scene, exact);
  const Trials peer = ias15_trials(session, scene, exact);
  const Trials ours = unbeaten(own);
  if (peer.empty()) {
    session.add_without_peer(name + ", recording", "≥ 10", "REBOUND",
                             fmt::format("{} s for an error of {} m", figure(ours.back().seconds),
                                         figure(ours.back().error)));
    return {curve_of("carom", own)};
  }
  const Trials theirs = unbeaten(peer);
  add_ratio(session, name + ", recording, least lead at equal error", ours, theirs,
            error_of_least_lead(ours, theirs));
  add_ratio(session, name + ", recording, at the error of IAS15's default", ours, {peer.back()},
            peer.back().error);
  return {curve_of("carom", own), curve_of("IAS15", peer), curve_of("its default", {peer.back()})};
}

}  // namespace

void ias15_row(Session& session) {
  Plot plot;
  plot["moons"] = race(session, "199 moons", without_collisions(planet_with_moons(199)));
  plot["cluster"] = race(session, "A cluster of 300", without_collisions(cluster(300, 1)));
  session.plots["ias15"] = std::move(plot);
}

}  // namespace carom::bench
