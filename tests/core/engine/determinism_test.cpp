// One scene has one run, however it is computed, stopped or stored.

#include <atomic>
#include <chrono>
#include <thread>

#include <gtest/gtest.h>

#include "core/base/parallel.hpp"
#include "core/history/check_chunk.hpp"
#include "core/scene/generate.hpp"
#include "tests/core/engine/random_scenes.hpp"
#include "tests/core/engine/seeds.hpp"
#include "tests/threads.hpp"

namespace carom::test {
namespace {

/// Point masses that each take a series of their own, and a few discs that collide among them.
Scene random_cluster(std::uint32_t seed) {
  Scene scene = random_gas(seed, 60, 0.05);
  for (Body& body : std::span(scene.bodies).subspan(4)) body.radius = 0;
  return scene;
}

/// A scene of each way to move, and a goal that is soon met.
std::pair<Scene, Goal> any_scene(std::uint32_t seed) {
  switch (seed % 7) {
    case 0:
      return {random_gas(seed, 80), {.listed = 10'000}};
    case 1:
      return {random_gas(seed, 8, 0.1), {.until = 20}};
    case 2:
      return {random_gas(seed, 130, seed % 2 == 0 ? 1e-10 : 1e-6), {.until = 100, .work = 20'000}};
    case 3:
      return {random_mixed_gas(seed, 60), {.listed = 10'000, .work = 50'000}};
    case 4:
      return {random_cluster(seed), {.until = 3, .work = 100'000}};
    default:
      return {random_game(seed), {.until = 8, .work = 50'000}};
  }
}

TEST(Looking, ReplayEqualsTheSimulatorWhereverItStops) {
  for_seeds(20, [](std::uint32_t seed) {
    const auto [scene, goal] = any_scene(seed);
    const Outcome run(scene, goal, {.stretch_size = 100});
    Simulator simulator(std::make_shared<Scene>(scene), nullptr);
    Replay replay(run.trace);
    for (int step = 0; step <= 16; ++step) {
      const double time = run.progress.covers * step / 16;
      simulator.advance({.until = time});
      if (step % 3 == 0) replay.seek(0);
      replay.seek(time);
      for (BodyId body = 0; body < scene.bodies.size(); ++body) {
        RC_ASSERT(replay.state(body) == simulator.state(body));
      }
    }
  });
}

TEST(Looking, AShorterRunIsAPrefixWhateverTheChunkSize) {
  for_seeds(20, [](std::uint32_t seed) {
    const auto [scene, goal] = any_scene(seed);
    const Outcome longer(scene, goal);
    const History whole = history_of(longer.trace);
    const History part =
        history_of(Outcome(scene, 0.6 * longer.progress.covers, {.stretch_size = 7}).trace);
    RC_ASSERT(part.events.size() <= whole.events.size() &&
              part.epochs.size() <= whole.epochs.size());
    RC_ASSERT(std::equal(part.events.begin(), part.events.end(), whole.events.begin()));
    RC_ASSERT(std::equal(part.epochs.begin(), part.epochs.end(), whole.epochs.begin()));
  });
}

TEST(Looking, AResumedRunWritesTheChunksOfAnUnbrokenOne) {
  for_seeds(20, [](std::uint32_t seed) {
    const auto [scene, goal] = any_scene(seed);
    const SimulatorOptions options{.stretch_size = 20};
    const Outcome run(scene, goal, options);
    std::vector<std::size_t> keyframes;
    ChunkInfo before = kBeforeRun;
    for (std::size_t index = 0; index < run.trace.chunks().size(); ++index) {
      if (run.trace.chunks()[index].kind == ChunkKind::keyframe) {
        keyframes.push_back(index);
        check_chunk(scene, *run.trace.keyframe(index), before);
      } else {
        check_chunk(scene, *run.trace.stretch(index), before);
      }
      before = run.trace.chunks()[index];
    }
    const std::size_t middle = keyframes[keyframes.size() / 2];
    const auto shared = std::make_shared<Scene>(scene);
    MemoryTrace rest(shared);
    Simulator resumed(shared, *run.trace.keyframe(middle), &rest, options);
    while (resumed.advance({.until = run.progress.covers, .work = resumed.work() + 500}) ==
           Stop::work) {
    }
    resumed.finish();
    RC_ASSERT(is_tail_of(rest, run.trace, middle + 1));
  });
}

TEST(Looking, LiveInputsGiveTheRunOfScriptedOnes) {
  int inputs = 0;
  for (std::uint32_t seed = 0; seed < 30; ++seed) {
    const Scene scripted = random_game(seed);
    if (scripted.inputs.empty()) continue;
    const Outcome run(scripted, {.until = 8, .work = 50'000});
    auto bare = std::make_shared<Scene>(scripted);
    bare->inputs.clear();
    MemoryTrace played(bare);
    Simulator simulator(bare, &played);
    for (const Input& input : scripted.inputs) {
      if (input.time > run.progress.covers) break;
      simulator.advance({.until = just_before(input.time)});
      simulator.add_input(input);
      ++inputs;
    }
    simulator.advance({.until = run.progress.covers});
    simulator.finish();
    EXPECT_TRUE(is_tail_of(played, run.trace, 0)) << "seed " << seed;
  }
  EXPECT_GT(inputs, 20);
}

/// Whether so many threads can be in a parallel loop at once.
bool have_threads(int count) {
  std::atomic<int> waiting = 0;
  std::atomic<bool> met = false;
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  parallel_for(static_cast<std::size_t>(count), [&](std::size_t) {
    if (++waiting == count) met = true;
    while (!met && std::chrono::steady_clock::now() < give_up) std::this_thread::yield();
    --waiting;
  });
  return met;
}

// The loops over bodies go parallel above 4,096 of them.
TEST(Threads, OneTwoAndFiveGiveTheSameRun) {
  const auto gas_in = [](const World& laws) {
    Scene scene = generate_gas({.count = 5200, .radius_spread = 3});
    const Vec2 size = scene.world.size;
    scene.world = laws;
    scene.world.size = size;
    // Each outruns the grid of times, and so ends an epoch.
    scene.inputs = {{.time = 0.1, .kick = {100, 0}}, {.time = 0.2, .body = 1, .kick = {0, 1000}}};
    return scene;
  };
  Scene falling = gas_in({.boundary = Boundary::wrap, .gravity = {0, -0.1}});
  falling.bodies[7] = fixed(box(falling.bodies[7].position, {0.5, 0.5}));
  for (const Scene& scene : {gas_in({.gravity_constant = 1e-10}),
                             gas_in({.gravity_constant = 1e-2, .tolerance = 1e-4}), falling}) {
    const auto run_on = [&](int threads) {
      return on_threads(threads, [&] {
        EXPECT_TRUE(have_threads(threads));
        return history_of(Outcome(scene, 1.0).trace);
      });
    };
    const History alone = run_on(1);
    EXPECT_GT(alone.epochs.size(), 2U);
    EXPECT_GT(alone.events.size(), 200U);
    EXPECT_TRUE(alone == run_on(2));
    EXPECT_TRUE(alone == run_on(5));
  }
}

// So many series at once take their far field from the multipole method.
TEST(Threads, OneAndThreeGiveTheSameIndividualSeries) {
  Scene cloud = generate_gas({.count = 4000, .area_fraction = 0.01});
  cloud.world.gravity_constant = 1;
  cloud.world.tolerance = 1e-7;
  const auto run_on = [&](int threads) {
    return on_threads(threads, [&] {
      return history_of(
          Outcome(cloud, {.work = 1'000'000}, {.gravity_method = GravityMethod::individual_series})
              .trace);
    });
  };
  const History alone = run_on(1);
  EXPECT_GT(alone.events.size(), cloud.bodies.size());
  EXPECT_TRUE(alone == run_on(3));
}

}  // namespace
}  // namespace carom::test
