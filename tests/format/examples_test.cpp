#include <gtest/gtest.h>

#include "core/numbers/random.hpp"
#include "format/scene/scene_file.hpp"
#include "tests/core/engine/checks.hpp"
#include "tests/paths.hpp"

namespace carom::test {
namespace {

Scene example(const std::string& name) { return load_scene(source_path("examples/" + name)).scene; }

TEST(Examples, FortyGamesOfThePlatformerEndAndAreLawful) {
  const Scene level = example("platformer.toml");
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    Scene game = level;
    double time = 0;
    while (time < 60) {
      time += random.uniform(0, 0.6);
      const double key = random.uniform();
      const int run = key < 0.3 ? 1 : key < 0.45 ? -1 : 0;
      game.inputs.push_back(key < 0.5 ? Input{.time = time, .kind = InputKind::run, .run = run}
                                      : Input{.time = time, .kind = InputKind::jump});
    }
    std::ranges::stable_sort(game.inputs, {}, &Input::time);  // Among those of the lifts.
    EXPECT_TRUE(is_lawful(Outcome(game, {.until = 120, .work = 1'000'000}))) << "seed " << seed;
  }
}

TEST(Examples, BreakoutAndPoolAreLawfulAndLoseBodies) {
  for (const char* name : {"breakout.toml", "pool.toml"}) {
    const Outcome run(example(name), {.until = 120, .work = 1'000'000});
    EXPECT_TRUE(is_lawful(run)) << name;
    const auto vanishes = [](const ReplayedEvent& each) {
      return each.event.kind() == EventKind::vanish;
    };
    EXPECT_TRUE(std::ranges::any_of(run.events(), vanishes)) << name;
  }
}

TEST(Examples, ThoseWithSpinEndAndAreLawful) {
  for (const char* name : {"ball-pit.toml", "galton-board.toml", "bouncing-ball.toml"}) {
    const Scene scene = example(name);
    EXPECT_TRUE(scene.world.rotation) << name;
    EXPECT_TRUE(is_lawful(Outcome(scene, {.until = scene.until.value_or(0), .work = 50'000'000})))
        << name;
  }
}

}  // namespace
}  // namespace carom::test
