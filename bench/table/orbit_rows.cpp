#include <algorithm>
#include <cmath>
#include <thread>

#include <fmt/format.h>

#include "bench/table/ias15.hpp"
#include "bench/table/position_error.hpp"
#include "bench/table/rows.hpp"
#include "bench/workloads.hpp"
#include "core/audit/energy.hpp"
#include "format/scene/scene_file.hpp"
#include "format/trace/trace_reader.hpp"

namespace carom::bench {
namespace {

/// The energy error at one time is a random number, so the figure eight's is taken at this many.
constexpr std::size_t kEnergySamples = 100;

double rms_energy_error(const Scene& scene, const std::vector<std::vector<BodyState>>& samples) {
  const double start = totals_of(scene, starting_states(scene)).energy;
  double sum = 0;
  for (const std::vector<BodyState>& states : samples) {
    const double error = (totals_of(scene, states).energy - start) / start;
    sum += error * error;
  }
  return std::sqrt(sum / static_cast<double>(samples.size()));
}

/// The states at evenly spaced times, of which `until` is the last.
std::vector<std::vector<BodyState>> sampled_states(const TraceReader& trace, double until) {
  Replay replay(trace);
  std::vector<std::vector<BodyState>> samples;
  for (std::size_t sample = 1; sample <= kEnergySamples; ++sample) {
    replay.seek(until * (static_cast<double>(sample) / kEnergySamples));
    samples.push_back(states_of(replay));
  }
  return samples;
}

/// The line for the loosest of three tight tolerances that keeps the energy as well as IAS15 does,
/// or else for the tightest.
void add_tight_eight(Session& session, const std::string& work, const Scene& scene,
                     const std::string& file, const std::optional<Ias15Run>& peer) {
  const double theirs = peer ? rms_energy_error(scene, peer->states) : 0;
  std::string tolerance;
  double error = 0;
  for (const double factor : {100, 10, 1}) {
    tolerance = fmt::format("{:g}", factor * kTightestTolerance);
    session.record(file, {"--tolerance", tolerance});
    error = rms_energy_error(
        scene, sampled_states(TraceReader(session.trace()), scene.queries.at(0).time));
    if (error <= theirs) break;
  }
  const double seconds =
      session.best_time([&] { session.carom({"run", file, "--tolerance", tolerance}); });
  const std::string name = work + ", tolerance " + tolerance;
  const std::string target = "> 1, error ≤ IAS15's";
  const std::string own =
      fmt::format("{} s at an rms energy error of {}", figure(seconds), figure(error));
  if (!peer) return session.add_without_peer(name, target, "REBOUND", own);
  session.add({name, figure(peer->seconds / seconds) + " × REBOUND's IAS15", target,
               error <= theirs && seconds < peer->seconds,
               fmt::format("{} against {} s at {}", own, figure(peer->seconds), figure(theirs))});
}

void add_attracting(Session& session, std::size_t count, std::uint64_t collisions) {
  const Scene scene = attracting_discs(count);
  double rate = 0;
  for (int round = 0; round < session.settings.rounds; ++round) {
    rate = std::max(rate, session.pace(scene, {.listed = collisions}).rate());
  }
  const std::string work = fmt::format("{} strongly attracting discs, recording", count);
  const auto peer = session.ask_peer("heyoka_discs", {static_cast<double>(collisions)}, scene);
  if (!peer) {
    return session.add_without_peer(work, "≥ 3", "heyoka", figure(rate) + " collisions a second");
  }
  const double theirs = static_cast<double>(collisions) / peer->at(0);
  session.add({work, figure(rate / theirs) + " × heyoka", "≥ 3", rate >= 3 * theirs,
               fmt::format("{} against {} collisions a second", figure(rate), figure(theirs))});
}

}  // namespace

void eight_row(Session& session) {
  const Scene scene = figure_eight(1000);
  const double until = scene.queries.at(0).time;
  const std::string file = session.folder.write("eight.toml", scene_to_toml(scene));
  const double seconds = session.best_time([&] { session.carom({"run", file}); });
  const double recording = session.best_time([&] { session.record(file); });
  const EnergyBalance balance = energy_balance(TraceReader(session.trace()));
  const double error = std::abs(balance.drift() / balance.start.energy);
  const std::string work = "1,000 periods of the figure eight";
  const std::string own = figure(seconds) + " s";
  session.add({work, figure(error) + " energy error", "< 1e-13", error < 1e-13,
               figure(recording) + " s when recording"});

  const auto ias15 = run_ias15(session, scene, kDefaultEpsilon, kEnergySamples);
  if (ias15) {
    const double theirs = ias15->seconds;
    session.add({work, figure(theirs / seconds) + " × REBOUND's IAS15", "≥ 10",
                 theirs >= 10 * seconds,
                 fmt::format("{} against {} s, whose energy error is {}", own, figure(theirs),
                             figure(rms_energy_error(scene, {ias15->states.back()})))});
  } else {
    session.add_without_peer(work, "≥ 10", "REBOUND", own);
  }
  add_tight_eight(session, work, scene, file, ias15);
  if (const auto peer = session.ask_peer("heyoka_orbit", {until}, scene)) {
    const double theirs = peer->at(0) + peer->at(1);
    session.add({work, figure(theirs / seconds) + " × heyoka with its compiling", "> 1",
                 theirs > seconds,
                 fmt::format("{} against {} s to compile and {} s to run", own, figure(peer->at(0)),
                             figure(peer->at(1)))});
  } else {
    session.add_without_peer(work, "> 1", "heyoka", own);
  }
}

void attracting_row(Session& session) {
  add_attracting(session, 16, 5000);
  add_attracting(session, 64, 1000);
}

void cluster_row(Session& session) {
  constexpr double kUntil = 0.05;
  // Short enough that IAS15 need not take it again.
  constexpr double kFirstStep = 1e-4;
  const Scene scene = cluster(10'000, kUntil);
  const auto on_threads = [&](std::size_t threads) {
    const ThreadLimit limit(threads);
    return session.least_of_rounds([&] { return session.pace(scene, {.until = kUntil}).total(); });
  };
  const double seconds = on_threads(1);
  const std::string work = "A cluster of 10,000, recording, one thread";
  const std::string own = [&] {
    const TraceReader trace(session.trace());
    return fmt::format("{} s, {} MB and an energy drift of {}", figure(seconds),
                       figure(static_cast<double>(trace.file_size()) / 1e6),
                       figure(energy_balance(trace).relative_drift()));
  }();
  if (const auto peer = session.ask_peer("rebound_step", {kFirstStep}, scene)) {
    const double theirs = peer->at(0) * kUntil / peer->at(1);
    session.add({work, figure(theirs / seconds) + " × REBOUND's IAS15, extrapolated", "",
                 std::nullopt,
                 fmt::format("{}, against {} s at the pace of one step of {} s", own,
                             figure(theirs), figure(peer->at(0)))});
  } else {
    session.add_without_peer(work, "", "REBOUND", own);
  }
  if (std::thread::hardware_concurrency() >= 2) {
    session.add_speedup("recording a cluster of 10,000", seconds, on_threads(2));
  }
}

}  // namespace carom::bench
