#include <algorithm>
#include <cmath>
#include <thread>

#include <fmt/format.h>

#include "bench/table/rows.hpp"
#include "bench/workloads.hpp"
#include "core/scene/generate.hpp"

namespace carom::bench {
namespace {

constexpr double kForceError = 1e-4;
constexpr std::size_t kForceBodies = 131'072;
/// The first bodies of a crowd, which are a random sample of it, are checked by the direct sum.
constexpr std::size_t kSamples = 1024;

std::vector<Vec2> sampled_direct_sum(const Crowd& crowd) {
  std::vector<Vec2> sums(kSamples);
  for (std::size_t i = 0; i < kSamples; ++i) {
    for (std::size_t j = 0; j < crowd.positions.size(); ++j) {
      const Vec2 offset = crowd.positions[j] - crowd.positions[i];
      const double squared = length_squared(offset) + crowd.softening * crowd.softening;
      sums[i] += offset * (crowd.strengths[j] / (squared * std::sqrt(squared)));
    }
  }
  return sums;
}

double rms_error(const std::vector<Vec2>& found, const std::vector<Vec2>& exact) {
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < exact.size(); ++i) {
    error += length_squared(found.at(i) - exact[i]);
    size += length_squared(exact[i]);
  }
  return std::sqrt(error / size);
}

double field_time(const Session& session, const Crowd& crowd, std::size_t threads) {
  const ThreadLimit limit(threads);
  const std::size_t repeats = std::max<std::size_t>(1, 400'000 / crowd.positions.size());
  double best = kInfinity;
  for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
    best = std::min(best,
                    session.best_time([&] { (void)gravity_field(crowd.sources(), kForceError); }));
  }
  return best;
}

std::string shape_name(bool clustered) { return clustered ? "clustered" : "uniform"; }

void add_forces(Session& session, bool clustered) {
  const Crowd crowd = make_crowd(kForceBodies, clustered);
  const std::vector<Vec2> exact = sampled_direct_sum(crowd);
  const double seconds = field_time(session, crowd, 1);
  const double error = rms_error(gravity_field(crowd.sources(), kForceError).accelerations, exact);
  const std::string work = "Forces on 131,072 bodies, " + shape_name(clustered) + ", one thread";
  const std::string target = "≥ 10, error ≤ 1e-4";
  const std::string own = fmt::format("{} s at an error of {}", figure(seconds), figure(error));

  Scene scene{.world = {.gravity_constant = 1, .softening = crowd.softening}};
  for (const Vec2 position : crowd.positions) scene.bodies.push_back({.position = position});
  const auto peer = session.ask_peer("rebound_tree", {kSamples}, scene);
  if (!peer) return session.add_without_peer(work, target, "REBOUND", own);
  std::vector<Vec2> theirs;
  for (std::size_t i = 1; i + 1 < peer->size(); i += 2)
    theirs.push_back({(*peer)[i], (*peer)[i + 1]});
  const double ratio = peer->at(0) / seconds;
  session.add({work, figure(ratio) + " × REBOUND's tree", target,
               ratio >= 10 && error <= kForceError,
               fmt::format("{} against {} s at {}", own, figure(peer->at(0)),
                           figure(rms_error(theirs, exact)))});
}

}  // namespace

void forces_row(Session& session) {
  add_forces(session, false);
  add_forces(session, true);
}

void threads_row(Session& session) {
  if (std::thread::hardware_concurrency() < 2) {
    return session.add({"Two threads", "there is one core", "≥ 1.7", std::nullopt, ""});
  }
  const Crowd crowd = make_crowd(kForceBodies, true);
  session.add_speedup("forces on 131,072 bodies", field_time(session, crowd, 1),
                      field_time(session, crowd, 2));

  const Scene galaxy = generate_galaxy({.count = 50'000});
  const auto on_threads = [&](std::size_t threads) {
    const ThreadLimit limit(threads);
    return session.pace(galaxy, {}, 30).seconds;
  };
  double one = kInfinity;
  double two = kInfinity;
  for (int round = 0; round < session.settings.rounds; ++round) {
    one = std::min(one, on_threads(1));
    two = std::min(two, on_threads(2));
  }
  session.add_speedup("recording a galaxy of 50,000", one, two);
}

void force_scaling_row(Session& session) {
  for (const bool clustered : {false, true}) {
    Curve curve{"forces on a body, " + shape_name(clustered)};
    for (const double count : kPlotSizes) {
      const Crowd crowd = make_crowd(static_cast<std::size_t>(count), clustered);
      curve.points.push_back({count, 1e9 * field_time(session, crowd, 1) / count});
    }
    const auto [before, after] = last_tenfold(curve);
    session.add({"Forces on 100,000 to 1,000,000 bodies, " + shape_name(clustered),
                 figure(after / before) + " × the time a body", "≤ 2", after <= 2 * before,
                 fmt::format("{} to {} ns on one thread", figure(before), figure(after))});
    session.plots["cost"]["time"].push_back(std::move(curve));
  }
}

}  // namespace carom::bench
