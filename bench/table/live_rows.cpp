#include <cmath>
#include <memory>

#include <fmt/format.h>

#include "bench/table/rows.hpp"
#include "core/engine/live_world.hpp"
#include "core/scene/generate.hpp"
#include "format/trace/trace_writer.hpp"

namespace carom::bench {
namespace {

constexpr double kFrame = 1.0 / 60;

/// A hero in a pen, and beside it bodies at rest: crates on a floor, or balls on a table.
Scene pen_among(std::size_t resting, bool falls) {
  const std::size_t columns = falls ? resting : static_cast<std::size_t>(std::sqrt(resting));
  const double side = 20 + 2 * static_cast<double>(columns);
  Scene scene{.world = {.size = {side, falls ? 20 : side},
                        .gravity = {0, falls ? -10.0 : 0},
                        .restitution = 0,
                        .friction = 0.5,
                        .deceleration = falls ? 0 : 1.0}};
  const auto add = [&](Vec2 position) {
    Body body{.position = position, .restitution = 0, .friction = 0.5};
    if (falls) {
      body.shape = Shape::box;
      body.size = {1, 1};
    } else {
      body.radius = 0.5;
    }
    scene.bodies.push_back(body);
  };
  add({5, 0.5});
  for (std::size_t k = 0; k < resting; ++k) {
    const std::size_t row = k / columns;
    add({15 + 2 * static_cast<double>(k % columns), 0.5 + 2 * static_cast<double>(row)});
  }
  return scene;
}

/// Of a frame in which the hero's velocity is set, in a world that is recorded.
double seconds_of_frame(const Session& session, Scene given) {
  constexpr int kFrames = 20'000;
  const auto scene = std::make_shared<Scene>(std::move(given));
  TraceWriter writer(session.trace(), scene, {.is_live = true});
  LiveWorld world(scene, &writer);
  world.advance(1);
  return session.best_time([&] {
    for (int frame = 0; frame < kFrames; ++frame) {
      world.give({.kind = InputKind::velocity, .velocity = {frame / 50 % 2 == 0 ? 3.0 : -3.0, 0}});
      world.advance(world.time() + kFrame, [](const ReplayedEvent&) { return true; });
    }
    writer.flush();
  }) / kFrames;
}

}  // namespace

void frames_row(Session& session) {
  for (const bool falls : {true, false}) {
    const double few = seconds_of_frame(session, pen_among(100, falls));
    const double many = seconds_of_frame(session, pen_among(10'000, falls));
    session.add({fmt::format("A recorded frame with one input, among 100 to 10,000 {}",
                             falls ? "crates on a floor" : "balls on a table"),
                 figure(many / few) + " × the time", "≤ 2", many <= 2 * few,
                 fmt::format("{} to {} µs", figure(few * 1e6), figure(many * 1e6))});
  }
}

void snapshot_row(Session& session) {
  constexpr int kTimes = 600;
  // At these speeds a disc crosses its own width in about twenty frames.
  Scene gas = generate_gas({.count = 1000, .area_fraction = 0.3});
  double speed = 0;
  for (const Body& disc : gas.bodies) speed += length(disc.velocity) / 1000;
  for (Body& disc : gas.bodies) disc.velocity = disc.velocity * (6 * disc.radius / speed);
  gas.world.gravity_constant = 0;
  LiveWorld world(std::make_shared<Scene>(std::move(gas)), nullptr);
  const double frames = session.best_time([&] {
    for (int frame = 0; frame < kTimes; ++frame) world.advance(world.time() + kFrame);
  });
  const double snapshots = session.best_time([&] {
    for (int time = 0; time < kTimes; ++time) world.restore(world.snapshot());
  });
  session.add({"A snapshot and restore of a gas of 1,000 discs",
               figure(snapshots / frames) + " frames", "< 10", snapshots < 10 * frames,
               fmt::format("{} µs, against {} µs a frame", figure(snapshots / kTimes * 1e6),
                           figure(frames / kTimes * 1e6))});
}

}  // namespace carom::bench
