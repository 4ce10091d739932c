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
rotation = true
rolling_resistance = 0.01
deceleration = 0.75

[player]
body = 1
kick = [0, 5]
window = 0.15
run_speed = 4
jump_speed = 7

[[body]]
position = [10, 20]
radius = 2
spin = -3
inertia = 20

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
rolling_resistance = 0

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
                .friction = 0.3,
                .rotation = true,
                .rolling_resistance = 0.01,
                .deceleration = 0.75},
      .bodies = {{.position = {10, 20},
                  .radius = 2,
                  .mass = 4 * std::numbers::pi,
                  .restitution = 0.5,
                  .friction = 0.3,
                  .rolling_resistance = 0.01,
                  .spin = -3,
                  .inertia = 20},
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
                  .rolling_resistance = 0.01,
                  .shape = Shape::segment,
                  .fixed = true},
                 {.position = {60, 20},
                  .mass = 1e16,
                  .restitution = 0.5,
                  .friction = 0.3,
                  .rolling_resistance = 0.01,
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

TEST(TomlScene, OnlyACommentMayHoldWhatIsNotUtf8) {
  const std::string start =
      "# \x8B\x43\n[world] # l'\xE9t\xE9\nsize = [9, 9]\n[[body]]\nposition = [4, 4]\n";
  EXPECT_EQ(parse_scene(start + "radius = 1\nname = '#\u00E9'", "f").scene.names.at(0), "#\u00E9");
  EXPECT_THAT(refusal(start + "radius = 1\nname = \"\x92\x6E\""),
              HasSubstr("f.toml:7: found `\\x92n\"`, expected text in UTF-8"));
  EXPECT_THAT(refusal(start + "radius =\xA0 1"),
              HasSubstr("f.toml:6: found `\\xA0 1`, expected text in UTF-8"));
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

TEST(TomlScene, RefusesSpinWhereNothingTurns) {
  const std::string plain = "[world]\nsize = [10, 10]\n\n";
  const std::string world = "[world]\nsize = [10, 10]\nrotation = true\n";
  const std::string ball = "[[body]]\nposition = [5, 5]\nradius = 2\nmass = 1\n";
  const std::string box = "[[body]]\nshape = 'box'\nposition = [5, 5]\nsize = [1, 1]\n";
  const std::string segment = "[[body]]\nshape = 'segment'\nfrom = [1, 1]\nto = [2, 2]\n";
  const std::string point = "[[body]]\nposition = [5, 5]\nradius = 0\nmass = 1\n";
  const std::vector<std::pair<std::string, const char*>> cases{
      {plain + "rotation = 1\n", ":4: found rotation = 1, expected true or false"},
      {plain + "deceleration = -1\n", ":4: found deceleration = -1, expected a number from 0"},
      {plain + "rolling_resistance = 1\n" + ball,
       ":4: found rolling_resistance = 1, expected it only with rotation = true"},
      {plain + ball + "rolling_resistance = 1\n", ":8: found rolling_resistance = 1"},
      {plain + ball + "spin = -1\n", ":8: found spin = -1, expected it only with rotation"},
      {plain + ball + "inertia = 1\n", ":8: found inertia = 1, expected it only with"},
      {world + "rolling_resistance = -1\n", ":4: found rolling_resistance = -1"},
      {world + ball + "rolling_resistance = -1\n", ":8: found rolling_resistance = -1"},
      {world + box + "spin = 1\n", ":8: found spin = 1, expected none: a box never turns"},
      {world + segment + "inertia = 1\n", ":8: found inertia = 1, expected none: a segment"},
      {world + point + "spin = 1\n", ":8: found spin = 1, expected none: a point mass"},
      {world + ball + "spin = 1\nfixed = true\n", ":8: found spin = 1, expected none: a fixed"},
      {world + ball + "spin = inf\n", ":8: found spin = inf, expected a finite number"},
      {world + ball + "spin = 9e69\n", "at most 1e70 at the rim"},
      {world + ball + "inertia = 0\n", ":8: found inertia = 0, expected a number above 0"},
      {world + ball + "inertia = -1\n", ":8: found inertia = -1, expected a number above 0"},
      {world + ball + "inertia = 1e-9\n", "1e-9 to 1e30 times mass * radius^2, which is 4"},
      {world + ball + "inertia = 1e31\n", ":8: found inertia = 1e+31"},
      {world + box + "spin = 0\nrolling_resistance = 1\n", "accepted"},
      {plain + "deceleration = 1\n", "accepted"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(refusal(text), HasSubstr(message)) << text;
  }
}

/// A world of 2 by 1 with discs of radius 0.1 at these positions. Disc k's is on line 4 + 3 k.
std::string discs_at(std::initializer_list<const char*> positions) {
  std::string text = "[world]\nsize = [2, 1]\n";
  for (const char* position : positions) {
    text += std::string("[[body]]\nposition = [") + position + "]\nradius = 0.1\n";
  }
  return text;
}

TEST(TomlScene, AStartSomeRoundingsInsideAWallOrABodyNeedsNoWarning) {
  const std::string text =
      discs_at({"1, 0.0999999999999969", "1.19999999999999, 0.1", "1.90000000000001, 0.5"});
  EXPECT_THAT(parse_scene(text, "f.toml").warnings, testing::IsEmpty());
}

TEST(TomlScene, AStartAsDeepInAWallAsAPileMayLieGetsOneWarning) {
  // The bound is 5% of the radius.
  EXPECT_EQ(parse_scene(discs_at({"1, 0.5", "1, 0.095"}), "f.toml").warnings,
            std::vector<std::string>{
                "f.toml:7: bodies overlap at the start: 1 and the bottom wall by 0.005"});
  EXPECT_EQ(parse_scene(discs_at({"1.902, 0.5", "1.705, 0.5"}), "f.toml").warnings,
            std::vector<std::string>{"f.toml:7: bodies overlap at the start: 0 and 1 by 0.003, 0 "
                                     "and the right wall by 0.002"});
  EXPECT_THAT(refusal(discs_at({"1, 0.0949"})), HasSubstr("f.toml:4: found a body outside"));
  EXPECT_THAT(refusal("[world]\nsize = [2, 9]\n[[body]]\nposition = [1, 5]\nradius = 1.01"),
              HasSubstr("expected one that fits between walls 2 apart"));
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
