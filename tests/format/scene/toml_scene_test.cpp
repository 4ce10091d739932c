#include <gmock/gmock.h>

#include <filesystem>
#include <numbers>
#include <string>

#include "core/base/errors.hpp"
#include "core/engine/simulator.hpp"
#include "core/motion/error_budget.hpp"
#include "core/numbers/number_text.hpp"
#include "core/scene/generate.hpp"
#include "format/scene/scene_file.hpp"
#include "tests/paths.hpp"

namespace carom {
namespace {

using testing::HasSubstr;

constexpr const char* kEveryKey = R"(
[world]
size = [100, 50.0]
until = 12
boundary = "open"
gravity = [0, -9.81]
gravity_constant = 1e-6
softening = 0.25
tolerance = 1e-9
drag = 0.125
restitution = 0.5
soft_speed = 2
friction = 0.3

[player]
body = 1
kick = [0, 5]
window = 0.15
run_speed = 4
jump_speed = 7

[[body]]
position = [10, 20]
radius = 2

[[body]]
name = "a \"hero\"\n\\ é"
shape = "box"
position = [30, 20]
size = [2, 3]
velocity = [1, -1]
color = "#FF8000"
falls = false
collides = false
restitution = 1
friction = 0

[[body]]
shape = "segment"
from = [0, 1]
to = [8, 3]

[[body]]
position = [60, 20]
radius = 0
mass = 1e16
fixed = true

[[input]]
time = 3
body = 1
run = -1

[[input]]
time = 3
body = 1
jump = true

[[input]]
time = 1
body = 0
kick = [2, 0]

[[query]]
time = 5
body = 9
)";

Scene read(const std::string& text) { return parse_scene(text, "f.toml").scene; }

std::string refusal(const std::string& text) {
  try {
    (void)read(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(TomlScene, ReadsEveryKeyAndFillsInTheDefaults) {
  const Scene expected{
      .world = {.size = {100, 50},
                .boundary = Boundary::open,
                .gravity = {0, -9.81},
                .gravity_constant = 1e-6,
                .softening = 0.25,
                .tolerance = 1e-9,
                .drag = 0.125,
                .restitution = 0.5,
                .soft_speed = 2,
                .friction = 0.3},
      .bodies = {{.position = {10, 20},
                  .radius = 2,
                  .mass = 4 * std::numbers::pi,
                  .restitution = 0.5,
                  .friction = 0.3},
                 {.position = {30, 20},
                  .velocity = {1, -1},
                  .mass = 6,
                  .size = {2, 3},
                  .color = {255, 128, 0},
                  .shape = Shape::box,
                  .falls = false,
                  .collides = false},
                 {.position = {4, 2},
                  .mass = 0,
                  .from = {0, 1},
                  .to = {8, 3},
                  .restitution = 0.5,
                  .friction = 0.3,
                  .shape = Shape::segment,
                  .fixed = true},
                 {.position = {60, 20},
                  .mass = 1e16,
                  .restitution = 0.5,
                  .friction = 0.3,
                  .fixed = true}},
      .names = {{BodyId{1}, "a \"hero\"\n\\ é"}},
      .inputs = {{.time = 1, .kick = {2, 0}},
                 {.time = 3, .body = 1, .kind = InputKind::run, .run = -1},
                 {.time = 3, .body = 1, .kind = InputKind::jump}},
      .queries = {{5, 9}},
      .player = Player{.body = 1, .kick = {0, 5}, .window = 0.15, .run_speed = 4, .jump_speed = 7},
      .until = 12};
  EXPECT_TRUE(read(kEveryKey) == expected) << scene_to_toml(read(kEveryKey));
}

TEST(TomlScene, WhatIsWrittenReadsBackExactly) {
  for (const Scene& scene : {read(kEveryKey), generate_gas({.count = 200, .radius_spread = 1e6}),
                             generate_galaxy({.count = 200}), generate_billiards({})}) {
    EXPECT_TRUE(read(scene_to_toml(scene)) == scene);
  }
}

TEST(TomlScene, AToleranceBelowWhatDoublesGiveIsRaisedWithAWarning) {
  const auto with = [](double tolerance) {
    return "[world]\nsize = [1, 1]\ntolerance = " + number_text(tolerance) + "\n";
  };
  const std::string warning = "a tolerance of 1e-300 is below what doubles can give; " +
                              number_text(kLeastTolerance) + " is used";
  const LoadedScene loaded = parse_scene(with(1e-300), "f.toml");
  EXPECT_EQ(loaded.warnings, std::vector{"f.toml:3: " + warning});
  EXPECT_EQ(effective_tolerance(loaded.scene), kLeastTolerance);
  EXPECT_EQ(parse_scene(with(0.5), "f.toml", {.tolerance = 1e-300}).warnings,
            std::vector{"f.toml: " + warning});
  EXPECT_THROW((void)parse_scene(with(1e-300), "f.toml", {.strict = true}), InputError);

  EXPECT_TRUE(parse_scene(with(kLeastTolerance), "f.toml").warnings.empty());
  EXPECT_TRUE(parse_scene(with(1e-300), "f.toml", {.tolerance = 0.5}).warnings.empty());
}

TEST(TomlScene, IsRecognisedWithoutItsName) {
  const Scene scene = parse_scene("\xEF\xBB\xBF# A remark\rworld.size = [3, 4]\r", "<stdin>").scene;
  EXPECT_TRUE(scene == (Scene{.world = {.size = {3, 4}}}));
}

TEST(TomlScene, RefusesWithTheLineAndTheCause) {
  const std::string world = "[world]\nsize = [10, 10]\n";
  const std::string ball = world + "[[body]]\nposition = [5, 5]\nradius = 1\n";
  const std::string fixed = ball + "fixed = true\n";
  const std::string input = "[[input]]\ntime = 1\nbody = 0\n";
  const std::string wrap = world + "boundary = 'wrap'\n";
  const std::string segment = world + "[[body]]\nshape = 'segment'\nfrom = [1, 1]\n";
  for (const auto& [text, message] : std::initializer_list<std::pair<std::string, const char*>>{
           {"[world]\n", "f.toml:1: found [world] without `size`"},
           {"[wrold]\n", "did you mean `world`?"},
           {world + "size = 3\n", "f.toml:3: not valid TOML"},
           {world + "restitusion = 1\n",
            "f.toml:3: found the unknown key `restitusion` in [world]"},
           {ball + "colour = '#ffffff'\n", "did you mean `color`?"},
           {ball + "vel = [1, 1]\n", "did you mean `velocity`?"},
           {world + "boundary = 'Wrap'\n", "did you mean `wrap`?"},
           {world + "drag = '1'\n", "f.toml:3: found drag = the text `1`, expected a number"},
           {world + "drag = nan\n", "f.toml:3: found drag = nan, expected a finite number"},
           {world + "drag = \u22121\n", "f.toml:3: found `\u22121`, expected plain ASCII"},
           {world + "gravity = -10\n", "f.toml:3: found gravity = -10, expected two finite"},
           {world + "restitution = 1.1\n", "f.toml:3: found restitution = 1.1, expected a number"},
           {world + "until = -1\n", "f.toml:3: found until = -1"},
           {world + "[body]\n", "f.toml:3: found body = a table, expected a list of tables"},
           {wrap + "gravity_constant = 1\n", "f.toml:4: found gravity_constant = 1, expected 0"},
           {wrap + "[[body]]\nposition = [5, 5]\nradius = 6\n", "f.toml:6: found a body 12 across"},
           {world + "[[body]]\nposition = [9.5, 5]\nradius = 1\n",
            "f.toml:4: found a body outside"},
           {world + "[[body]]\nposition = [5, 5]\nradius = 0\n", "f.toml:5: found radius = 0"},
           {ball + "size = [1, 1]\n", "f.toml:6: found size = [1, 1], expected it only with shape"},
           {ball + "mass = 0\n", "f.toml:6: found mass = 0"},
           {ball + "mass = -1\n", "only a point mass, of radius 0, may be negative"},
           {segment + "to = [2, 2]\nmass = -1\n", "f.toml:7: found mass = -1"},
           {ball + "color = 'red'\n", "f.toml:6: found color = the text `red`"},
           {ball + "fixed = 1\n", "f.toml:6: found fixed = 1, expected true or false"},
           {ball + "fixed = true\nvelocity = [1, 0]\n", "f.toml:7: found velocity = [1, 0]"},
           {segment + "to = [1, 1]\n", "f.toml:6: found to = [1, 1]"},
           {segment + "to = [2, 2]\nfixed = false\n", "f.toml:7: found fixed = false"},
           {ball + input, "f.toml:6: found [[input]] with 0 actions"},
           {ball + input + "run = 2\n", "f.toml:9: found run = 2, expected -1, 0 or 1"},
           {ball + input + "run = 1\n", "f.toml:9: found `run` without a speed"},
           {ball + input + "jump = true\n", "f.toml:9: found `jump` without a speed"},
           {fixed + input + "kick = [1, 0]\n", "f.toml:9: found body = 0, which"},
           {ball + input + "kick = [1, 0]\n[[input]]\ntime = 0\nbody = 3\nkick = [1, 0]\n",
            "f.toml:12: found body = 3, expected an index from 0 to 0"},
           {ball + "[player]\nbody = 1\n", "f.toml:7: found body = 1"},
           {world + "drag = " + std::string(5000, '['), "f.toml:3: found deeper nesting"},
       }) {
    EXPECT_THAT(refusal(text), HasSubstr(message)) << text.substr(0, 200);
  }
}

TEST(TomlScene, ADeeplyDottedKeyIsRefusedBeforeItIsParsed) {
  std::string key;
  for (int k = 0; k < 200'000; ++k) key += "'a'.";
  EXPECT_THAT(refusal(key + "a = 1\n"), HasSubstr("deeper nesting"));
}

TEST(TomlScene, FixedBodiesMayPokeOutOfTheWalls) {
  EXPECT_EQ(
      refusal("[world]\nsize = [9, 9]\n[[body]]\nposition = [0, 0]\nradius = 3\nfixed = true"),
      "accepted");
}

TEST(Examples, AllLoadWithoutAWarning) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("examples"))) {
    if (entry.path().extension() != ".txt" && entry.path().extension() != ".toml") continue;
    EXPECT_NO_THROW((void)load_scene(entry.path(), {.strict = true})) << entry.path();
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST(LoadScene, AMissingFileOrAFolderIsBadUsage) {
  EXPECT_THROW((void)load_scene(source_path("examples/absent.txt")), InputError);
  EXPECT_THROW((void)load_scene(source_path("examples")), InputError);
}

}  // namespace
}  // namespace carom
