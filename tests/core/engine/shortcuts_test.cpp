// The engine's shortcuts give the run of the general law among all pairs, and any gas takes them.

#include <gtest/gtest.h>

#include "core/scene/generate.hpp"
#include "tests/core/engine/random_scenes.hpp"
#include "tests/core/engine/seeds.hpp"
#include "tests/core/every_target.hpp"

namespace carom::test {
namespace {

void assert_all_pairs_agree(const Scene& scene, const Goal& goal) {
  const Outcome fast(scene, goal, {.validates = true});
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

TEST(AllPairs, AgreesOnGasesOfAnyMaterialAmongFixedThingsAndInAnyWorld) {
  for_seeds(40, [](std::uint32_t seed) {
    assert_all_pairs_agree(random_mixed_gas(seed, 2 + seed % 60), {.listed = 600, .work = 5000});
  });
}

TEST(AllPairs, AgreesOnATorusHardlyWiderThanItsDiscs) {
  for (const double radius : {0.3, 1.8, 2.2, 2.46}) {
    for (const Vec2 size : {Vec2{10, 10}, Vec2{10, 400}}) {
      const Scene scene{
          .world = {.size = size, .boundary = Boundary::wrap},
          .bodies = {disc({2.5, 2.5}, {1, 0.3}, radius), disc({7.5, 2.6}, {-0.2, 0.9}, radius),
                     disc({2.6, 7.5}, {7, -3.1}, radius)}};
      const Outcome fast(scene, {.listed = 200}, {.validates = true});
      EXPECT_TRUE(history_of(fast.trace) ==
                  history_of(Outcome(scene, fast.progress.covers, {.all_pairs = true}).trace));
    }
  }
}

TEST(AllPairs, AgreesOnADiscThatCreepsIntoAWallSlowerThanARounding) {
  const Scene scene{.world = {.size = {10, 10}}, .bodies = {disc({9, 5}, {6e-17, 1})}};
  const Outcome fast(scene, 30);
  EXPECT_TRUE(history_of(fast.trace) == history_of(Outcome(scene, 30, {.all_pairs = true}).trace));
  EXPECT_EQ(fast.state(0, 30).position, (Vec2{9 - 30 * 6e-17, 3}));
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
    const Outcome fast(scene, 2e4, {.validates = true});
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

TEST(Shortcuts, GiveTheSameBitsOnEveryTarget) {
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    const Scene scene = random_mixed_gas(seed, 70);
    const double until = Outcome(scene, {.listed = 1000, .work = 10'000}).progress.covers;
    expect_same_on_every_target([&] { return history_of(Outcome(scene, until).trace); });
  }
}

// Work is counted, not timed. An event that needs the general law counts seven times.
TEST(Shortcuts, AreTakenWhateverElseIsInTheScene) {
  const Scene plain = generate_gas({.count = 1000, .area_fraction = 0.6});
  const auto work_for = [](const Scene& scene) {
    Simulator simulator(std::make_shared<const Scene>(scene), nullptr);
    simulator.advance({.listed = 10'000});
    return static_cast<double>(simulator.work());
  };
  const double usual = work_for(plain);
  Simulator general(std::make_shared<const Scene>(plain), nullptr, {.all_pairs = true});
  general.advance({.listed = 500});
  ASSERT_GT(static_cast<double>(general.work()) / 500, 2.5 * usual / 10'000);

  const auto cost_with = [&](auto change) {
    Scene scene = plain;
    change(scene);
    return work_for(scene) / usual;
  };
  const auto make_rough = [](Scene& scene) {
    for (std::size_t k = 0; k < scene.bodies.size(); k += 2) scene.bodies[k].restitution = 0.99;
    for (std::size_t k = 0; k < scene.bodies.size(); k += 3) scene.bodies[k].friction = 0.01;
  };
  const auto add_box = [](Scene& scene) {
    scene.bodies[9] = box(scene.bodies[9].position, {0.7, 0.7});
  };
  const auto float_but_one = [](Scene& scene) {
    scene.world.gravity = {0, -1};
    for (Body& body : std::span(scene.bodies).subspan(1)) body.falls = false;
  };
  EXPECT_LT(cost_with([](Scene& scene) { scene.world.boundary = Boundary::wrap; }), 1.3);
  EXPECT_LT(cost_with([](Scene& scene) { scene.player = Player{.run_speed = 1}; }), 1.3);
  // In these two, the collisions with the walls take the general law.
  EXPECT_LT(cost_with([](Scene& scene) { scene.world.gravity = {0, -0.01}; }), 1.8);
  EXPECT_LT(cost_with(make_rough), 1.5);
  EXPECT_LT(cost_with(add_box), 1.3);
  EXPECT_LT(cost_with(float_but_one), 1.3);
}

}  // namespace
}  // namespace carom::test
