#include <algorithm>
#include <filesystem>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "bench/table/rows.hpp"
#include "bench/workloads.hpp"
#include "core/scene/generate.hpp"
#include "format/scene/scene_file.hpp"

namespace carom::bench {
namespace {

struct Race {
  std::string name;
  std::string file;
  std::vector<std::string> options;
  double least_ratio;
  double most_bytes = 5;
  double least_over_release = 1;
};

double released_time(const Session& session, const Race& race) {
  std::filesystem::remove(session.trace());
  std::vector<std::string> words{session.settings.release, "record", race.file, "-o",
                                 session.trace()};
  words.insert(words.end(), race.options.begin(), race.options.end());
  return run_process(session.folder, std::move(words)).seconds;
}

/// Whole processes, in alternation. The yardstick neither records nor computes gravity.
void run_race(Session& session, const Race& race) {
  double baseline = kInfinity;
  double seconds = kInfinity;
  double collisions = 0;
  double peak = 0;
  double released = kInfinity;
  for (int round = 0; round < session.settings.rounds; ++round) {
    const Outcome plain = run_process(session.folder, {CAROM_YARDSTICK}, race.file);
    if (!session.settings.release.empty())
      released = std::min(released, released_time(session, race));
    const Outcome tuned = session.record(race.file, race.options);
    baseline = std::min(baseline, plain.seconds);
    seconds = std::min(seconds, tuned.seconds);
    collisions = std::stod(plain.errors);
    peak = tuned.peak_bytes;
  }
  session.add({race.name + ", recording", figure(baseline / seconds) + " × the yardstick",
               fmt::format("≥ {}", race.least_ratio), baseline / seconds >= race.least_ratio,
               fmt::format("{} s against {} s; {} million collisions; {} MB", figure(seconds),
                           figure(baseline), figure(collisions / 1e6), figure(peak / 1e6))});
  if (released < kInfinity) {
    session.add({race.name + ", recording", figure(released / seconds) + " × commit 491277d",
                 fmt::format("≥ {}", race.least_over_release),
                 released / seconds >= race.least_over_release,
                 fmt::format("{} s against {} s", figure(seconds), figure(released))});
  }
  const auto bytes = static_cast<double>(std::filesystem::file_size(session.trace()));
  session.add({race.name + ", trace size", figure(bytes / collisions) + " B a collision",
               fmt::format("≤ {}", race.most_bytes), bytes / collisions <= race.most_bytes,
               figure(bytes / 1e6) + " MB"});
}

void race_lattice(Session& session, const std::string& name, const Scene& scene, double least_ratio,
                  double least_over_release = 1) {
  const std::string file = session.folder.write("gas.txt", scene_to_course(scene));
  run_race(session, {.name = name,
                     .file = file,
                     .options = {"--gravity-constant", "0"},
                     .least_ratio = least_ratio,
                     .least_over_release = least_over_release});
}

double best_rate(const Session& session, const Scene& scene, const Goal& goal) {
  double best = 0;
  for (int round = 0; round < session.settings.rounds; ++round) {
    best = std::max(best, session.pace(scene, goal).rate());
  }
  return best;
}

void add_scaling(Session& session, const std::string& name, double gravity_constant) {
  constexpr double kLargest = kPlotSizes.back();
  constexpr double kSeconds = 3;
  Curve curve{"a collision, " + name};
  std::string file;
  for (const double count : kPlotSizes) {
    Scene scene = generate_gas({.count = static_cast<std::size_t>(count)});
    scene.world.gravity_constant = gravity_constant;
    const Goal goal{.until = kSeconds * std::max(1.0, 1e5 / count)};
    curve.points.push_back({count, 1e9 / best_rate(session, scene, goal)});
    if (count == kLargest) file = session.folder.write("gas.txt", scene_to_course(scene));
  }
  const auto [before, after] = last_tenfold(curve);
  session.add({"100,000 to 1,000,000 discs, " + name,
               figure(after / before) + " × the time a collision", "≤ 2", after <= 2 * before,
               fmt::format("{} to {} ns", figure(before), figure(after))});
  session.plots["cost"]["time"].push_back(std::move(curve));

  const double bytes =
      session
          .record(file, {"--until", fmt::format("{}", kSeconds), "--gravity-constant",
                         fmt::format("{}", gravity_constant)})
          .peak_bytes;
  session.add({"Memory for 1,000,000 discs, " + name, figure(bytes / kLargest) + " B a disc",
               "≤ 700", bytes <= 700 * kLargest, "peak of the whole process, recording"});
}

}  // namespace

void dense_row(Session& session) {
  race_lattice(session, "Dense gas", lattice_gas(128, 0.7, 25), 3.5);
}

void thin_row(Session& session) {
  race_lattice(session, "Thin gas", lattice_gas(128, 0.3, 150), 4);
}

void large_row(Session& session) {
  race_lattice(session, "Large gas", lattice_gas(512, 0.7, 1), 3, 1.7);
}

void course_row(Session& session) {
  run_race(session, {session.course_name(), session.course_file(), {}, 1.5, 12});
}

void variants_row(Session& session) {
  const auto add = [&](const std::string& name, const Scene& plain, double most, auto change) {
    Scene variant = plain;
    change(variant);
    const Goal goal{.until = plain.queries.front().time};
    const auto [usual, seconds] =
        session.median_round([&] { return session.pace(plain, goal).seconds; },
                             [&] { return session.pace(variant, goal).seconds; });
    session.add({name, figure(seconds / usual) + " × the time of the plain gas",
                 fmt::format("≤ {}", most), seconds <= most * usual,
                 fmt::format("{} s against {} s", figure(seconds), figure(usual))});
  };
  const auto wrap = [](Scene& scene) { scene.world.boundary = Boundary::wrap; };
  const Scene dense = lattice_gas(128, 0.7, 25);
  add("Dense gas on a torus", dense, 1.25, wrap);
  add("81 discs on a torus", lattice_gas(9, 0.65, 2000), 1.5, wrap);
  add("Dense gas with a peg", dense, 1.25, [](Scene& scene) {
    scene.bodies.push_back({.position = scene.world.size / 128, .radius = 0.1, .fixed = true});
  });
  add("Dense gas at restitution 0.9999", dense, 1.4, [](Scene& scene) {
    scene.world.restitution = 0.9999;
    for (Body& body : scene.bodies) body.restitution = 0.9999;
  });
  add("Dense gas under faint uniform gravity", dense, 1.7,
      [](Scene& scene) { scene.world.gravity = {0, -0.001}; });
}

void segments_row(Session& session) {
  const Goal goal{.listed = 200'000};
  const double few = best_rate(session, discs_in_lanes(1000), goal);
  const double many = best_rate(session, discs_in_lanes(4000), goal);
  session.add({"100 discs among 1,000 to 4,000 long segments",
               figure(few / many) + " × the time a collision", "≤ 1.5", few <= 1.5 * many,
               fmt::format("{} to {} ns", figure(1e9 / few), figure(1e9 / many))});
}

void uneven_row(Session& session) {
  constexpr std::size_t kCount = 65'536;
  const auto rate_of = [&](const GasOptions& options) {
    return best_rate(session, generate_gas(options), {.listed = 10 * kCount});
  };
  const double even = rate_of({.count = kCount});
  const auto add = [&](const std::string& name, const GasOptions& options) {
    const double rate = rate_of(options);
    session.add({name, figure(rate / even) + " × the rate of an even gas", "≥ 0.5",
                 rate >= even / 2,
                 fmt::format("{} against {} million collisions a second", figure(rate / 1e6),
                             figure(even / 1e6))});
  };
  add("Radii spread 1,000 to 1", {.count = kCount, .radius_spread = 1000});
  add("One giant among dust", {.count = kCount, .giant = 1000});
  add("All discs in 1% of the box", {.count = kCount, .occupied = 0.01});
}

void scaling_row(Session& session) {
  add_scaling(session, "no gravity", 0);
  add_scaling(session, "weak gravity", kNewtonsConstant);
}

}  // namespace carom::bench
