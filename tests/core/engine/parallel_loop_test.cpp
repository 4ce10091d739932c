// A gas that is run in parts has the run of the whole, which is the independent method here.

#include <gmock/gmock.h>

#include "core/numbers/random.hpp"
#include "tests/core/engine/random_scenes.hpp"
#include "tests/core/engine/split_gases.hpp"
#include "tests/threads.hpp"

namespace carom::test {
namespace {

constexpr SimulatorOptions kWhole{.split = ForcedSplit{}};

/// Expects the chunks of the whole, and returns the share of the events that the parts have found.
double split_share(const Scene& scene, const Goal& goal, ForcedSplit split,
                   SplitReport* report = nullptr) {
  const Outcome whole(scene, goal, kWhole);
  const Outcome parts(scene, goal, {.validates = true, .split = split});
  EXPECT_EQ(whole.split.windows, 0U);
  EXPECT_EQ(parts.stop, whole.stop);
  EXPECT_TRUE(is_tail_of(parts.trace, whole.trace, 0));
  if (report != nullptr) *report = parts.split;
  return static_cast<double>(parts.split.events) / static_cast<double>(whole.progress.events);
}

/// Any world and material, with some bodies that are fixed, at rest, boxes or not solid.
Scene any_gas(Random& random) {
  const auto chance = [&](double probability) { return random.uniform() < probability; };
  Scene scene = generate_gas({.count = static_cast<std::size_t>(random.uniform(400, 1200)),
                              .area_fraction = random.uniform(0.1, 0.5),
                              .radius_spread = chance(0.5) ? 1 : random.uniform(1, 8),
                              .occupied = chance(0.8) ? 1 : 0.3,
                              .seed = random.bits(),
                              .boundary = chance(0.5) ? Boundary::walls : Boundary::wrap,
                              .restitution = chance(0.5) ? 1 : random.uniform(0.7, 1)});
  World& world = scene.world;
  if (world.boundary == Boundary::walls && chance(0.2)) world.boundary = Boundary::open;
  if (chance(0.3)) world.gravity = random.direction() * 0.02;
  if (world.boundary != Boundary::wrap && chance(0.3)) {
    world.gravity_constant = 1e-10;
    world.tolerance = 1e-9;
  }
  world.rotation = chance(0.3);
  const double friction = chance(0.3) ? 0.3 : 0;
  const double odd = chance(0.5) ? 0.02 : 0;
  const double resting = chance(0.2) ? 0.9 : 0;
  for (Body& body : scene.bodies) {
    body.friction = friction;
    if (chance(resting)) body.velocity = {};
    if (chance(odd)) body = box(body.position, {0.6, 0.7}, body.velocity);
    if (chance(odd)) body.collides = false;
    if (&body != scene.bodies.data() && chance(odd)) body = fixed(disc(body.position, {}, 0.4));
  }
  if (chance(0.3)) scene.inputs = {{.time = random.uniform(0, 5), .kick = {30, -20}}};
  return scene;
}

TEST(Parts, AnyGasHasTheRunOfTheWhole) {
  constexpr int kGases = 24;
  double shares = 0;
  for (int seed = 0; seed < kGases; ++seed) {
    SCOPED_TRACE(seed);
    Random random(static_cast<std::uint64_t>(seed));
    const Scene scene = any_gas(random);
    const ForcedSplit split{.parts = static_cast<std::uint32_t>(random.uniform(2, 10)),
                            .halo = random.uniform() < 0.5 ? 0 : random.uniform(1, 6),
                            .window = random.uniform(0.5, 4)};
    shares += split_share(scene, {.until = 12}, split);
  }
  EXPECT_GT(shares / kGases, 0.5);
}

TEST(Parts, SoHaveSmallScenesOfEveryKind) {
  constexpr std::uint32_t kScenes = 60;
  std::uint64_t windows = 0;
  for (std::uint32_t seed = 0; seed < kScenes; ++seed) {
    SCOPED_TRACE(seed);
    const Scene scene = seed % 2 == 0 ? random_mixed_gas(seed, 80) : random_game(seed);
    const double until = Outcome(scene, {.until = 8, .work = 20'000}).progress.covers;
    SplitReport report;
    split_share(scene, {.until = until}, {.parts = 2 + seed % 5, .halo = 1, .window = 0.5},
                &report);
    windows += report.windows;
  }
  EXPECT_GT(windows, kScenes);
}

TEST(Parts, GoOnThroughEpochsAndKeyframes) {
  const Scene gas = generate_gas({.count = 1500, .area_fraction = 0.6, .boundary = Boundary::wrap});
  const Outcome run(gas, 22, {.split = ForcedSplit{.parts = 4}});
  EXPECT_GT(std::ranges::count(run.trace.chunks(), ChunkKind::keyframe, &ChunkInfo::kind), 1);
  EXPECT_GT(split_share(gas, {.until = 22}, {.parts = 4}), 0.95);
}

TEST(Parts, AHaloThatIsTooThinIsFoundOutAndWidened) {
  const Scene gas = generate_gas({.count = 2500, .area_fraction = 0.5});
  SplitReport report;
  EXPECT_GT(split_share(gas, {.until = 4}, {.parts = 6, .halo = 1.5, .window = 1}, &report), 0.9);
  EXPECT_GT(report.mended_windows, report.windows / 2);
}

TEST(Parts, ABulletThatOutrunsEveryHaloIsFoundOut) {
  for (const Boundary boundary : {Boundary::walls, Boundary::wrap}) {
    SplitReport report;
    split_share(gas_with_bullet(boundary), {.until = 12}, {.parts = 9, .halo = 4}, &report);
    EXPECT_GT(report.windows, 0U);
    EXPECT_GT(report.mended_windows + report.failed_windows, 2U);
  }
}

TEST(Parts, TheHaloGoesAroundAGiantOnABorder) {
  EXPECT_GT(split_share(gas_with_giant(), {.until = 6}, {.parts = 4}), 0.95);
}

TEST(Parts, WhatTouchesSeveralThingsIsLeftToTheWhole) {
  Scene scene = generate_gas({.count = 1000});
  // A cradle in a lane of its own, which is struck after half a second.
  const double lane = scene.world.size.y / 2;
  std::erase_if(scene.bodies,
                [&](const Body& body) { return std::abs(body.position.y - lane) < 4; });
  scene.bodies.push_back(disc({18, lane}, {2, 0}, 0.5));
  for (const double x : {20, 21, 22}) scene.bodies.push_back(disc({x, lane}, {}, 0.5));
  const double share = split_share(scene, {.until = 20}, {.parts = 4, .window = 1});
  EXPECT_GT(share, 0.5);
  EXPECT_LT(share, 1);
}

// A disc that is stopped by the top of a peg may stay on it. That takes a solution, which is
// counted.
TEST(Parts, SoIsWhatMayStayInContact) {
  Scene board = generate_gas({.count = 600, .area_fraction = 0.1});
  board.world.gravity = {0, -0.01};
  for (std::size_t k = 1; k < board.bodies.size(); k += 40) {
    board.bodies[k] = fixed(disc(board.bodies[k].position, {}, 0.5));
    board.bodies[k].restitution = 0;
  }
  constexpr SimulatorOptions kParts{.stretch_size = 100,
                                    .split = ForcedSplit{.parts = 4, .window = 0.25}};
  const Outcome parts(board, 100, kParts);
  EXPECT_GT(parts.split.windows, 0U);
  EXPECT_GT(std::ranges::count(parts.trace.chunks(), ChunkKind::keyframe, &ChunkInfo::kind), 1);
  EXPECT_TRUE(is_tail_of(parts.trace, Outcome(board, 100, {.stretch_size = 100}).trace, 0));
}

// Two bodies that have stuck drift into a graze. Each predicts it, and gets a new arc.
TEST(Parts, ItDoesNotMatterWhichBodyHasPredictedAGraze) {
  EXPECT_GT(split_share(random_game(155), {.until = 8}, {.parts = 2, .halo = 1, .window = 0.5}), 0);
}

TEST(Parts, WindowsGrowAgainAfterABurst) {
  for (const auto& [scene, parts] :
       {std::pair{random_mixed_gas(652, 80), 4U}, std::pair{random_game(3625), 2U}}) {
    SplitReport report;
    split_share(scene, {.until = Outcome(scene, {.until = 8, .work = 20'000}).progress.covers},
                {.parts = parts, .halo = 1, .window = 0.5}, &report);
    EXPECT_LT(report.windows, 20'000U);
  }
}

TEST(Parts, AStopAtAnInputSeesAllThatItSetsOff) {
  Scene scene = generate_gas({.count = 1000});
  const double lane = scene.world.size.y / 2;
  std::erase_if(scene.bodies,
                [&](const Body& body) { return std::abs(body.position.y - lane) < 4; });
  scene.inputs = {{.time = 0.25,
                   .body = BodyId(static_cast<std::uint32_t>(scene.bodies.size())),
                   .kick = {2, 0}}};
  for (const double x : {20, 21, 22}) scene.bodies.push_back(disc({x, lane}, {}, 0.5));
  EXPECT_GT(split_share(scene, {.until = 0.25}, {.parts = 4}), 0);
}

TEST(Parts, StopAtACountOfEvents) {
  const Scene gas = generate_gas({.count = 1500});
  EXPECT_GT(split_share(gas, {.listed = 15'001}, {.parts = 3, .window = 1}), 0.5);
}

TEST(Parts, StopsAndSnapshotsChangeNothing) {
  const auto gas =
      std::make_shared<const Scene>(generate_gas({.count = 1500, .area_fraction = 0.5}));
  Simulator whole(gas, nullptr, kWhole);
  Simulator parts(gas, nullptr, {.validates = true, .split = ForcedSplit{.parts = 4}});
  for (const double time : {0.0, 0.3, 0.3, 0.31, 2.0, 9.0}) {
    const Simulator::Snapshot before = parts.snapshot();
    parts.advance({.until = time + 0.5});
    parts.restore(before);
    while (parts.advance({.until = time, .work = parts.work() + 100}) == Stop::work) {
    }
    whole.advance({.until = time});
    EXPECT_TRUE(parts.states() == whole.states()) << time;
    EXPECT_EQ(parts.progress().events, whole.progress().events);
  }
  EXPECT_GT(parts.split_report().events, whole.progress().events * 9 / 10);
  const Vec2 centre = whole.state(BodyId(7)).position;
  EXPECT_THAT(parts.find_near(centre, 1), testing::Contains(BodyId(7)));
}

TEST(Parts, AreUsedOnlyWhereTheyPay) {
  const auto share = [](int threads, const Scene& scene) {
    return on_threads(threads, [&] {
      const Outcome run(scene, 4);
      return static_cast<double>(run.split.events) / static_cast<double>(run.progress.events);
    });
  };
  Scene large = generate_gas({.count = 20'000});
  EXPECT_EQ(share(3, large), 1);
  EXPECT_EQ(share(1, large), 0);
  EXPECT_EQ(share(3, generate_gas({.count = 2000})), 0);
  large.bodies[0].hits = 1000;
  EXPECT_EQ(share(3, large), 0);
}

TEST(Parts, GiveWayToInputsThatComeOften) {
  Scene gas = generate_gas({.count = 40'000});
  for (int k = 1; k <= 40; ++k) gas.inputs.push_back({.time = 0.25 * k, .kick = {0.1, 0}});
  EXPECT_LT(on_threads(8, [&] { return Outcome(gas, 10).split.windows; }), 20U);
}

}  // namespace
}  // namespace carom::test
