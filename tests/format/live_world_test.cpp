// What holds of every live run.

#include "core/engine/live_world.hpp"

#include <gtest/gtest.h>

#include "core/audit/totals.hpp"
#include "format/recording.hpp"
#include "format/scene/scene_file.hpp"

#include "format/trace/trace_reader.hpp"
#include "format/trace/trace_writer.hpp"
#include "tests/core/engine/checks.hpp"
#include "tests/core/engine/random_scenes.hpp"
#include "tests/format/trace/support.hpp"

namespace carom::test {
namespace {

constexpr int kTurns = 16;
constexpr double kTurn = 0.25;

Body random_body(const World& world, Random& random) {
  const Vec2 place{world.size.x * random.uniform(0.2, 0.8),
                   world.size.y * random.uniform(0.2, 0.8)};
  const double size = world.size.y * random.uniform(0.02, 0.05);
  Body body = random.uniform() < 0.6 ? disc(place, {}, size) : box(place, {3 * size, 2 * size});
  body.restitution = random.uniform(0, 0.8);
  body.friction = 0.3;
  body.hits = random.uniform() < 0.3 ? 2 : 0;
  const double role = random.uniform();
  body.fixed = role < 0.3;
  body.kinematic = role >= 0.3 && role < 0.45;
  body.sensor = role < 0.15 || (role > 0.4 && role < 0.5);
  body.removes = role < 0.05;

  body.one_way = !body.sensor && role > 0.22 && role < 0.45;
  if (body.kinematic && !body.sensor)
    body = {.position = place,
            .size = {6 * size, size},
            .restitution = 0.3,
            .friction = 0.5,
            .shape = Shape::box,
            .kinematic = true,
            .one_way = true};
  if (!body.fixed)
    body.velocity = {random.uniform(-2, 2), body.kinematic ? 0 : random.uniform(-2, 2)};
  return body;
}

void act(LiveWorld& world, Random random) {
  const Scene& scene = world.scene();
  const double choice = random.uniform();
  const auto id = static_cast<BodyId>(random.bits() % scene.bodies.size());
  if (choice < 0.45) {
    const Body body = random_body(scene.world, random);
    try {
      world.add(body, choice < 0.1 ? "new \"one\"" : "");
    } catch (const InputError& error) {
      EXPECT_NE(std::string_view(error.what()).find("overlaps"), std::string_view::npos)
          << error.what();
    }
  } else if (!world.simulator().is_present(id)) {
    return;
  } else if (choice < 0.55) {
    world.give({.body = id, .kind = InputKind::remove});
  } else if (is_dynamic(scene.bodies[id])) {
    const Vec2 velocity = random.normal_pair() * 4;
    if (choice < 0.7) world.give({.body = id, .kind = InputKind::kick, .kick = velocity});
    if (choice > 0.6) world.give({.body = id, .kind = InputKind::velocity, .velocity = velocity});
    if (choice > 0.9 && scene.player) world.give({.body = id, .kind = InputKind::jump});
  }
}

enum class Manner : std::uint8_t { plain, in_frames, rolled_back };

/// A random game with a player who acts at each turn and at some events. Returns its last states.
std::vector<BodyState> play(std::uint64_t seed, Manner manner, const std::string& path) {
  const auto scene = std::make_shared<Scene>(random_game(seed));
  if (seed % 5 == 0) scene->world.gravity_constant = 0.05;
  if (scene->world.boundary == Boundary::wrap) scene->world.gravity_constant = 0;
  TraceWriter writer(path, scene, {.is_live = true});
  LiveWorld world(scene, &writer);
  Random whim(seed + 1);
  const auto listener = [&](const ReplayedEvent& event) {
    if (event.number % 7 == 3 && event.number < 100)
      act(world, Random(seed * 1000 + 100 + event.number));
    return manner == Manner::plain || whim.uniform() < 0.8;
  };
  for (int turn = 1; turn <= kTurns; ++turn) {
    const double end = turn * kTurn;
    while (manner != Manner::plain && world.time() < end) {
      world.advance(std::min(end, world.time() + whim.uniform(0, 0.1)), listener);
      if (manner != Manner::rolled_back || whim.uniform() < 0.7) continue;
      const auto snapshot = world.snapshot();
      act(world, Random(whim.bits()));
      world.advance(world.time() + whim.uniform(0, 0.5));
      world.restore(snapshot);
    }
    world.advance(end, [&](const ReplayedEvent& event) { return listener(event) || true; });
    for (int k = 0; k <= turn % 2; ++k)
      act(world, Random(seed * 1000 + std::uint64_t{2} * turn + k));
  }
  world.advance(kTurns * kTurn + 1);
  world.finish();
  writer.finish();
  std::vector<BodyState> states = world.simulator().states();
  std::erase_if(states, is_absent);
  return states;
}

class LiveRuns : public testing::TestWithParam<std::uint64_t> {
 protected:
  const trace_test::TempFolder folder;
  const std::string path = folder / "live.carom";
  const std::vector<BodyState> states = play(GetParam(), Manner::plain, path);
};

// About one game in 150 rightly ends with a lift that jams a disc against a fixed body. These do
// not.
INSTANTIATE_TEST_SUITE_P(Seeds, LiveRuns, testing::Range<std::uint64_t>(30, 60));
INSTANTIATE_TEST_SUITE_P(KinematicBodiesMeetManyInTurn, LiveRuns,
                         testing::Values(123, 162, 309, 369, 442));

TEST_P(LiveRuns, AreTheSameHoweverTheyAreCutUpOrRolledBack) {
  for (const Manner manner : {Manner::in_frames, Manner::rolled_back}) {
    const std::string other = folder / "other.carom";
    EXPECT_TRUE(play(GetParam(), manner, other) == states) << static_cast<int>(manner);
    EXPECT_TRUE(history_of(TraceReader(other)) == history_of(TraceReader(path)))
        << static_cast<int>(manner);
    EXPECT_TRUE(TraceReader(other).scene() == TraceReader(path).scene())
        << static_cast<int>(manner);
  }
}

TEST_P(LiveRuns, ReplayAreLawfulAndEqualTheRunOfTheirScene) {
  const TraceReader trace(path);
  EXPECT_TRUE(trace.check().empty());
  Replay replay(trace);
  replay.seek(trace.end_time());
  std::vector<BodyState> replayed = states_of(replay);
  std::erase_if(replayed, is_absent);
  EXPECT_TRUE(replayed == states);
  const Audit audit = audit_run(trace, Promise::of(trace.scene()));
  for (const Finding& finding : audit.findings.earliest())
    ADD_FAILURE() << "t=" << finding.time << ": " << finding.message;
  const Scene scene = parse_scene(scene_to_toml(scene_with_inputs(trace)), "scene").scene;
  for (const bool all_pairs : {false, true}) {
    const Outcome again(scene, trace.end_time(), {.all_pairs = all_pairs, .validates = true});
    EXPECT_TRUE(history_of(again.trace) == history_of(trace)) << all_pairs;
  }
}

TEST_P(LiveRuns, AreResumedAsTheirSceneWouldGoOn) {
  const Scene scene = scene_with_inputs(TraceReader(path));
  resume(path, {.goal = {.until = 6}});
  EXPECT_TRUE(history_of(TraceReader(path)) == history_of(Outcome(scene, 6).trace));
  // With small stretches, a resumed run starts from a keyframe in the midst of it all.
  record(std::make_shared<Scene>(scene), path,
         {.goal = {.until = 3}, .simulator = {.stretch_size = 8}});
  resume(path, {.goal = {.until = 6}});
  EXPECT_TRUE(history_of(TraceReader(path)) == history_of(Outcome(scene, 6).trace));
}

}  // namespace
}  // namespace carom::test
