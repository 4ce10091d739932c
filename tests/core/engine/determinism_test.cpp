// One scene has one run, however it is computed, stopped or stored.

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "core/history/check_chunk.hpp"
#include "core/parallel.hpp"
#include "core/scene/generate.hpp"
#include "tests/core/engine/random_scenes.hpp"

namespace carom::test {
namespace {

/// Checks `property` on some seeds, which RapidCheck draws and prints on failure.
template <class Property>
void for_seeds(int count, Property property) {
  rc::detail::TestParams parameters = rc::detail::configuration().testParams;
  parameters.maxSuccess = count;
  parameters.disableShrinking = true;
  const auto result = rc::detail::checkTestable(
      [&] { property(*rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>())); },
      rc::detail::TestMetadata{}, parameters);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << message.str();
}

void assert_all_pairs_agree(const Scene& scene, const Goal& goal) {
  const Outcome fast(scene, goal);
  const Outcome plain(scene, fast.progress.covers, {.all_pairs = true});
  RC_ASSERT(history_of(fast.trace) == history_of(plain.trace));
}

TEST(AllPairs, AgreesOnGasesOfMixedRadii) {
  for_seeds(8, [](std::uint32_t seed) {
    assert_all_pairs_agree(random_gas(seed, 150), {.listed = 6000});
  });
}

TEST(AllPairs, AgreesAcrossTheSeamsOfAWrappedGas) {
  for_seeds(4, [](std::uint32_t seed) {
    Scene scene = random_gas(seed, 60);
    scene.world.boundary = Boundary::wrap;
    assert_all_pairs_agree(scene, {.listed = 1000});
  });
}

TEST(AllPairs, AgreesAsAGasEscapesIntoTheOpen) {
  for_seeds(4, [](std::uint32_t seed) {
    Scene scene = random_gas(seed, 100);
    scene.world.boundary = Boundary::open;
    scene.bodies.push_back(disc({1e5, 10}, {-1e3, 0}, 3e4));
    assert_all_pairs_agree(scene, {.until = 1e4});
  });
}

TEST(AllPairs, AgreesOnACloudThatOutgrowsItsListsWithinAnEpoch) {
  for (const Vec2 gravity : {Vec2{}, Vec2{0, -1e-4}}) {
    Scene scene = generate_gas({.count = 500, .radius_spread = 3, .occupied = 1e-8});
    scene.world.gravity = gravity;
    const Outcome fast(scene, 2e4);
    EXPECT_GT(fast.progress.listed, 500U);
    EXPECT_TRUE(history_of(fast.trace) ==
                history_of(Outcome(scene, 2e4, {.all_pairs = true}).trace));
  }
}

TEST(AllPairs, AgreesOnAGasLargeEnoughToPrefetchAndShareOut) {
  Scene scene = generate_gas({.count = 5000, .area_fraction = 0.4, .radius_spread = 20});
  const Outcome fast(scene, {.listed = 1500});
  EXPECT_TRUE(history_of(fast.trace) ==
              history_of(Outcome(scene, fast.progress.covers, {.all_pairs = true}).trace));
}

TEST(AllPairs, AgreesUnderTheGravityOfFewBodies) {
  for_seeds(4, [](std::uint32_t seed) {
    assert_all_pairs_agree(random_gas(seed, 30, 0.1), {.listed = 40});
  });
}

TEST(AllPairs, AgreesUnderTheGravityOfACrowd) {
  for (const double gravity_constant : {1e-10, 1e-6}) {
    for_seeds(2, [&](std::uint32_t seed) {
      assert_all_pairs_agree(random_gas(seed, 140, gravity_constant), {.until = 0.4});
    });
  }
}

TEST(AllPairs, AgreesOnGameScenes) {
  for_seeds(40, [](std::uint32_t seed) {
    assert_all_pairs_agree(random_game(seed), {.until = 8, .work = 6000});
  });
}

TEST(AllPairs, AgreesWhereManyEventsShareAnInstant) {
  Scene scene{.world = {.size = {40, 40}}};
  for (int row = 0; row < 10; ++row) {
    for (int column = 0; column < 10; ++column) {
      scene.bodies.push_back(disc({2.0 + 4 * column, 2.0 + 4 * row},
                                  {column % 2 == 0 ? 1.0 : -1.0, row % 2 == 0 ? 1.0 : -1.0}));
    }
  }
  const Outcome fast(scene, 20);
  EXPECT_GT(fast.progress.listed, 1000U);
  EXPECT_TRUE(history_of(fast.trace) == history_of(Outcome(scene, 20, {.all_pairs = true}).trace));
}

/// A scene of each way to move, and a goal that is soon met.
std::pair<Scene, Goal> any_scene(std::uint32_t seed) {
  switch (seed % 5) {
    case 0:
      return {random_gas(seed, 80), {.listed = 10'000}};
    case 1:
      return {random_gas(seed, 8, 0.1), {.until = 20}};
    case 2:
      return {random_gas(seed, 130, seed % 2 == 0 ? 1e-10 : 1e-6), {.until = 100, .work = 20'000}};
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

/// Whether `tail` holds the chunks of `whole` from the one at `first` on.
bool is_tail_of(const MemoryTrace& tail, const MemoryTrace& whole, std::size_t first) {
  if (!std::ranges::equal(tail.chunks(), whole.chunks().subspan(first))) return false;
  for (std::size_t index = 0; index < tail.chunks().size(); ++index) {
    const bool same = tail.chunks()[index].kind == ChunkKind::keyframe
                          ? *tail.keyframe(index) == *whole.keyframe(first + index)
                          : *tail.stretch(index) == *whole.stretch(first + index);
    if (!same) return false;
  }
  return true;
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

TEST(Threads, OneAndTwoGiveTheSameRun) {
  const Scene scene = random_gas(1, 1500, 1e-10);
  const auto run_on = [&](std::size_t threads) {
    limit_threads(threads);
    return history_of(Outcome(scene, 0.2).trace);
  };
  const History alone = run_on(1);
  EXPECT_GT(alone.epochs.size(), 2U);
  EXPECT_TRUE(alone == run_on(2));
  limit_threads(0);
}

}  // namespace
}  // namespace carom::test
