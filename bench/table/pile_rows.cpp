#include <algorithm>
#include <filesystem>
#include <vector>

#include <fmt/format.h>

#include "bench/table/box2d_run.hpp"
#include "bench/table/rows.hpp"
#include "bench/workloads.hpp"
#include "core/history/replay.hpp"
#include "core/scene/overlaps.hpp"
#include "format/trace/trace_reader.hpp"

namespace carom::bench {
namespace {

constexpr double kUntil = 10;

/// Between bodies or with a wall, over half the width of the first body.
double deepest_overlap(const Scene& scene, std::span<const Vec2> centres) {
  double depth = 0;
  for (const Overlap& overlap : find_overlaps(scene.world, scene.bodies, centres)) {
    depth = std::max(depth, overlap.depth);
  }
  for (std::size_t k = 0; k < centres.size(); ++k) {
    Body body = scene.bodies[k];
    body.position = centres[k];
    for (const Wall wall : kWalls) depth = std::max(depth, depth_in_wall(scene.world, body, wall));
  }
  return depth / half_extent(scene.bodies.front()).x;
}

/// At the times of Box2D's steps.
double deepest_in_trace(const std::string& path) {
  const TraceReader trace(path);
  Replay replay(trace);
  std::vector<Vec2> centres(trace.scene().bodies.size());
  double deepest = 0;
  for (int step = 1; step <= kUntil * kBox2dRate; ++step) {
    replay.seek(static_cast<double>(step) / kBox2dRate);
    for (BodyId id = 0; id < centres.size(); ++id) centres[id] = replay.state(id).position;
    deepest = std::max(deepest, deepest_overlap(trace.scene(), centres));
  }
  return deepest;
}

void race_box2d(Session& session, const std::string& name, const Scene& scene) {
  double theirs_deepest = 0;
  const double theirs = session.least_of_rounds([&] {
    return run_in_box2d(scene, kUntil, [&](std::span<const Vec2> centres) {
      theirs_deepest = std::max(theirs_deepest, deepest_overlap(scene, centres));
    });
  });
  const double own =
      session.least_of_rounds([&] { return session.pace(scene, {.until = kUntil}).total(); });
  const auto bytes = static_cast<double>(std::filesystem::file_size(session.trace()));
  session.add(
      {name + ", recording", figure(own / theirs) + " × the time of Box2D", "≤ 2",
       own <= 2 * theirs,
       fmt::format("{} s against {} s; {} MB; deepest overlap {}% against {}%", figure(own),
                   figure(theirs), figure(bytes / 1e6),
                   figure(100 * deepest_in_trace(session.trace())), figure(100 * theirs_deepest))});
}

}  // namespace

void box2d_row(Session& session) {
  race_box2d(session, "A pit of 1,000 balls", ball_pit(1000));
  race_box2d(session, "A pit of 5,000 balls", ball_pit(5000));
  race_box2d(session, "A pyramid of 210 boxes", pyramid(20));
}

void awake_row(Session& session) {
  const auto seconds = [&](std::size_t trays) {
    return session.least_of_rounds(
        [&] { return session.pace(ball_pit(500 * trays, 50 * trays), {.until = 3}).total(); });
  };
  const double narrow = seconds(2);
  const double wide = seconds(16);
  session.add({"1,000 to 8,000 balls in a pit ten deep",
               figure(wide / narrow / 8) + " × the time a ball", "≤ 1.5", wide <= 12 * narrow,
               fmt::format("{} to {} s", figure(narrow), figure(wide))});
}

void pile_row(Session& session) {
  const Progress settled = session.pace(poured_pile(), {.until = 100}).progress;
  const Pace whole = session.pace(poured_pile(), {.until = 10'000});
  const std::uint64_t later = whole.progress.events - settled.events;
  session.add({"200 discs poured into a box, to t=10,000",
               fmt::format("{} s, {} events after t=100", figure(whole.seconds), later),
               "< 30, none", whole.seconds < 30 && later == 0,
               figure(static_cast<double>(settled.events) / 1e6) + " million events to settle"});
}

}  // namespace carom::bench
