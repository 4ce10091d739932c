#include <gmock/gmock.h>

#include <string>

#include "core/base/errors.hpp"
#include "core/scene/generate.hpp"
#include "format/scene/scene_file.hpp"

namespace carom {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kClean =
    "terminal\n100.5\n2\n3.25 5 -1.5 0 1 100 150 150 150\n20 30.125 0.001 2 2.5 1200 0 128 255\n"
    "2\n4.5 0\n6 1\n";

const Scene kExpected{.world = {.size = {100.5, 100.5}, .gravity_constant = 6.67e-11},
                      .bodies = {{.position = {3.25, 5},
                                  .velocity = {-1.5, 0},
                                  .radius = 1,
                                  .mass = 100,
                                  .color = {150, 150, 150}},
                                 {.position = {20, 30.125},
                                  .velocity = {0.001, 2},
                                  .radius = 2.5,
                                  .mass = 1200,
                                  .color = {0, 128, 255}}},
                      .queries = {{4.5, 0}, {6, 1}}};

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  EXPECT_THAT(text, HasSubstr(from));
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// ASCII text in units of `width` bytes.
std::string widened(const std::string& text, std::size_t width, bool big_endian) {
  std::string wide;
  for (const char c : text) {
    wide.append(width, '\0');
    wide[wide.size() - (big_endian ? 1 : width)] = c;
  }
  return wide;
}

LoadedScene read(const std::string& text) { return parse_scene(text, "f.txt"); }

std::string refusal(const std::string& text, const SceneOptions& options = {}) {
  try {
    (void)parse_scene(text, "f.txt", options);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(CourseFile, ReadsTheSameHoweverItWasSaved) {
  const std::string clean = kClean;
  const std::string semicolons = replaced(clean, " ", ";");
  const std::string commas = replaced(clean, " ", ",");
  for (const std::string& text : {
           clean,
           clean.substr(0, clean.size() - 1),
           "\xEF\xBB\xBF" + clean,
           "\xFF\xFE" + widened(clean, 2, false),
           "\xFE\xFF" + widened(clean, 2, true),
           std::string("\0\0\xFE\xFF", 4) + widened(clean, 4, true),
           "\x8B\x43\x91\xCC\n" + replaced(clean, "\n", " # caf\xE9\n"),
           replaced(clean, "\n", "\r"),
           replaced(clean, "\n", "\r\n"),
           replaced(clean, " ", "\t"),
           replaced(clean, " ", "\u00A0"),
           commas,
           replaced(clean, " ", ", "),
           replaced(clean, " ", " ,"),
           replaced(clean, " ", " , "),
           "," + replaced(commas, "\n", "\n,"),
           replaced(commas, "\n", ",,,\n"),
           replaced(commas, "\n", "\n,,,\n"),
           "\"" + replaced(replaced(clean, " ", "\",\""), "\n", "\"\n\""),
           "\"" + replaced(replaced(replaced(clean, ".", ","), " ", "\",\""), "\n", "\"\n\""),
           semicolons,
           "sep=;\n" + replaced(semicolons, "\n", ";;\n"),
           replaced(clean, ".", ","),
           replaced(semicolons, ".", ","),
           replaced(replaced(clean, ".", ","), " ", ", "),
           replaced(clean, " 1", " +1"),
           replaced(clean, "-", "\u2212"),
           replaced(clean, "5", "\uFF15"),
           replaced(clean, "\n2\n", "\n2.0\n"),
           replaced(clean, "6 1\n", "6E00 1.0\n"),
           replaced(clean, "0.001", ".1E-2"),
           replaced(clean, "terminal", " Terminal "),
           "Run 3, G = 6.67e-11\n\n" + clean,
           replaced(clean, "3.25", "x y vx vy radius mass r g b\n3.25"),
           replaced(clean, "4.5", "time index\n4.5"),
           replaced(clean, "\n", " # 1,5 remarks\n#\n \n"),
       }) {
    SCOPED_TRACE(text);
    const LoadedScene loaded = read(text);
    EXPECT_TRUE(loaded.scene == kExpected) << scene_to_toml(loaded.scene);
    EXPECT_THAT(loaded.warnings, IsEmpty());
  }
}

TEST(CourseFile, AHeadingGivesTheOrderOfTheColumns) {
  EXPECT_EQ(read("terminal\n100.5\n2\nMass [kg], radius(m), x, y, vx, vy, r, g, b\n"
                 "100 1 3.25 5 -1.5 0 150 150 150\n1200,2.5,20,30.125,0.001,2,0,128,255\n"
                 "2\nindex t\n0 4.5\n1;6\n")
                .scene,
            kExpected);
  EXPECT_EQ(read("2\n9\nm x y vx vy\n5 1 2 3 4 a.gif\n6 2 3 4 5 0 0 0\n").scene,
            read("2\n9\n1 2 3 4 5 a.gif\n2 3 4 5 6 0 0 0\n").scene);
}

TEST(CourseFile, ColoursMayBeMissingAndGuiIsNoticed) {
  Scene expected = kExpected;
  expected.bodies[0].color = {};
  expected.gui = true;
  EXPECT_TRUE(read(replaced(replaced(kClean, " 150 150 150", ""), "terminal", "GUI")).scene ==
              expected);
}

TEST(CourseFile, RefusesWithTheLineAndTheCause) {
  struct Case {
    const char* from;
    const char* to;
    const char* message;
  };
  for (const auto& [from, to, message] : std::initializer_list<Case>{
           {"terminal", "termnal", "f.txt:1: found `termnal`, expected `terminal` or `gui`"},
           {"terminal\n", "", "f.txt:1: found `100.5`, expected `terminal` or `gui`"},
           {"100.5", "0", "f.txt:2: found 0 for the side"},
           {"100.5", "1e200", "f.txt:2: found size = [1e+200, 1e+200]"},
           {"5\n2\n", "5\n1000000000000\n", "f.txt:3: found 1000000000000 for the number of discs"},
           {"5\n2\n", "5\n2.5\n", "f.txt:3: found `2.5` for the number of discs, expected a whole"},
           {"5\n2\n3", "5\n1\n3", "f.txt:5: found one more disc"},
           {"3.25", "nan", "f.txt:4: found `nan` for x, expected a finite number"},
           {"3.25", "1e999", "f.txt:4: found `1e999` for x, expected a finite number"},
           {"3.25", "three", "f.txt:4: found `three` for x, expected a number"},
           {"3.25", "#N/A", "f.txt:4: found `#N/A` for x, expected a number"},
           {"3.25", "3.25m", "f.txt:4: found `3.25m` for x, expected a number"},
           {"3.25", "0.5", "f.txt:4: found a body outside the walls at x = 0.5, expected x from 1"},
           {"3.25 ", "", "f.txt:4: found 8 fields"},
           {"3.25 5 -1.5 0", "3.25;;;;0", "f.txt:4: found an empty field for y"},
           {"2.5 1200", "0 1200", "f.txt:5: found radius = 0, expected a number above 0"},
           {"1200", "-1", "f.txt:5: found mass = -1, expected a number above 0"},
           {"1200", "1,200", "f.txt:5: found `1,200` for mass, expected a decimal point"},
           {"1200 0 128 255", "1,200,000,000", "without thousands separators"},
           {"2.5 1200", "2,5 1.200", "the point is ambiguous"},
           {"4.5 0", "4.5", "f.txt:7: found 1 field in `4.5`, expected 2 for a query"},
           {"4.5 0", "4.5 0.5", "f.txt:7: found `0.5` for the index of a disc"},
           {"4.5 0", "soon 0", "f.txt:7: found `soon` for the time of a query"},
           {"255\n2", "255\ntwo", "f.txt:6: found `two` for the number of queries"},
       }) {
    EXPECT_THAT(refusal(replaced(kClean, from, to)), HasSubstr(message));
  }
}

TEST(CourseFile, ACutFileIsRefusedOrWarnedOf) {
  const std::string clean = kClean;
  for (std::size_t size = 0; size + 1 < clean.size(); ++size) {
    EXPECT_THAT(refusal(clean.substr(0, size), {.strict = true}), testing::StartsWith("f.txt:"));
  }
  EXPECT_THAT(refusal("terminal\n9\n16000000\n1 1 0 0 1 1\n"),
              HasSubstr("end of the file after 1 row, expected more: line 3 announces 16000000"));
}

TEST(CourseFile, RefusesWhatIsNotTextOrPastTheLimit) {
  EXPECT_THAT(refusal(" \n# nothing\n"), HasSubstr("empty"));
  EXPECT_THAT(refusal(std::string("PK\3\4\0\0", 6)), HasSubstr("binary"));
  EXPECT_THAT(refusal("terminal\n" + std::string(2'000'000, '1')), HasSubstr(":2: found a longer"));
  EXPECT_THAT(refusal("\x1B[2J\n"), testing::Not(HasSubstr("\x1B")));
}

TEST(CourseFile, NoEncodingIsGuessed) {
  EXPECT_THAT(refusal(replaced(kClean, "20 30",
                               "20\xA0"
                               "30")),
              testing::AllOf(HasSubstr("f.txt:5: found `20\\xA030.125"), HasSubstr("UTF-8")));
  EXPECT_THAT(refusal(replaced(kClean, "4.5 0",
                               "\x96"
                               "4.5 0")),
              HasSubstr("f.txt:7: found `\\x964.5 0`, expected text in UTF-8"));
  EXPECT_THAT(refusal(widened(kClean, 2, false)), HasSubstr("byte-order mark"));
  EXPECT_THAT(refusal("1\n9\n0 0 0 0 1 \x92\x6E\x8B\x85.gif\n"),
              HasSubstr("f.txt:3: found `0 0 0 0 1 \\x92n\\x8B\\x85.gif`, expected text in UTF-8"));
}

TEST(CourseFile, TheRefusalOfTooManyTitlesNamesTheLimit) {
  std::string titles;
  for (int k = 0; k < 100; ++k) titles += "A title\n";
  for (const char* scene : {kClean, "1\n0.5 0.5 0 0 0.1 1 0 0 0\n"}) {
    EXPECT_EQ(refusal(titles + scene), "accepted");
    EXPECT_EQ(
        refusal(titles + "One more\n" + scene),
        "f.txt:101: found more title lines than the limit, expected at most 100 before the scene");
  }
}

TEST(CourseFile, WarnsOfWhatRealFilesDoAndStrictRefusesIt) {
  const std::string clean = kClean;
  for (const auto& [text, warning] : std::initializer_list<std::pair<std::string, const char*>>{
           {replaced(clean, "2\n4.5 0\n6 1\n", ""), "no queries"},
           {replaced(clean, "6 1\n", ""), "the queries end after 1, but line 6 announces 2"},
           {clean + "7 5 1 0\n", "f.txt:9: this line and all after it are ignored"},
           {replaced(clean, "20 30.125", "3.25 8"),
            "f.txt:5: bodies overlap at the start: 0 and 1"},
           {replaced(clean, "255", "300"), "f.txt:5: a colour is outside"}}) {
    EXPECT_THAT(read(text).warnings, ElementsAre(HasSubstr(warning)));
    EXPECT_THAT(refusal(text, {.strict = true}), HasSubstr(warning));
  }
}

TEST(CourseFile, KeepsQueriesThatHaveNoAnswer) {
  EXPECT_TRUE(read(replaced(kClean, "6 1", "-6 4")).scene.queries.back() == (Query{-6, 4}));
}

TEST(CourseFile, OptionsReplaceTheConstantAndAreChecked) {
  const World world =
      parse_scene(kClean, "f", {.gravity_constant = 0, .tolerance = 1e-9}).scene.world;
  EXPECT_EQ(world.gravity_constant, 0);
  EXPECT_EQ(world.tolerance, 1e-9);
  EXPECT_THAT(refusal(kClean, {.tolerance = -1}), HasSubstr("tolerance = -1"));
}

TEST(CourseFile, ALargeOneReadsBackExactlyAndReportsItsFirstBadRow) {
  Scene gas = generate_gas({.count = 10'000});
  gas.world.gravity_constant = 6.67e-11;
  EXPECT_TRUE(read(scene_to_course(gas)).scene == gas);
  gas.bodies[5000].radius = gas.bodies[9000].radius = 0;
  EXPECT_THAT(refusal(scene_to_course(gas)), HasSubstr("f.txt:5004: found radius = 0"));
}

TEST(Algs4File, IsTheUnitSquareWithoutGravity) {
  const LoadedScene loaded = read("2\n .1 .3 .01 0 .05 1 50 50 50\n.95 .3 0 0 .05 2 1 2 3\n \n");
  EXPECT_TRUE(loaded.scene.world == (World{.size = {1, 1}}));
  EXPECT_EQ(loaded.scene.bodies.at(1).mass, 2);
  EXPECT_THAT(loaded.notes, ElementsAre(HasSubstr("algs4")));
  EXPECT_TRUE(read("1\n,1 ,3 ,01 ,2 ,05 ,5\n").scene == read("1\n.1 .3 .01 .2 .05 .5\n").scene);
  EXPECT_THAT(loaded.warnings, IsEmpty());
  EXPECT_THAT(read("1\n.1 .3 0 0 .05 1\n.5 .3 0 0 .05 1\n").warnings,
              ElementsAre(HasSubstr("line 1 announces 1")));
}

TEST(PrincetonFile, PicturesMakeUnsoftenedNamedPointMasses) {
  const LoadedScene loaded =
      parse_scene("2\n2.5e+11\n-1.5e11 0 0 3e4 6e24 earth.gif\n0 0 0 0 2e30 sun.gif\nAll 2 done.\n",
                  "f", {.strict = true});
  const Scene& scene = loaded.scene;
  EXPECT_EQ(scene.world.boundary, Boundary::open);
  EXPECT_EQ(scene.world.softening, 0);
  EXPECT_FALSE(scene.world.tolerance);
  EXPECT_TRUE(scene.bodies.at(0) ==
              (Body{.position = {-1.5e11, 0}, .velocity = {0, 3e4}, .mass = 6e24}));
  EXPECT_EQ(scene.names.at(1), "sun");
  EXPECT_THAT(loaded.notes, ElementsAre(HasSubstr("N-body")));
}

TEST(PrincetonFile, MassesMayBeNegativeButNotZero) {
  const std::string text = "2\n10\n-1 0 0 0 -2e30 uranus.gif\n1 0 0 0 -3 255 255 0\n";
  const Scene scene = read(text).scene;
  EXPECT_EQ(scene.bodies.at(0).mass, -2e30);
  EXPECT_EQ(scene.bodies.at(1).mass, -3);
  EXPECT_TRUE(parse_scene(scene_to_toml(scene), "f.toml").scene == scene);
  for (const char* mass : {"0", "-1e-80", "-1e80"}) {
    EXPECT_THAT(refusal(replaced(text, "-2e30", mass)), HasSubstr("a number other than 0"));
  }
}

TEST(PrincetonFile, ACrowdWithColoursIsSoftenedAsInItsAssignment) {
  std::string text = "200\n2.8E06\n";
  for (int k = 0; k < 200; ++k) text += std::to_string(k) + "E04 0 0 0 1E19  255 255 0\n";
  const LoadedScene loaded = read(text);
  EXPECT_EQ(loaded.scene.world.softening, 3e4);
  EXPECT_TRUE(loaded.scene.world.tolerance);
  EXPECT_THAT(loaded.notes, ElementsAre(HasSubstr("softening 30000")));
  EXPECT_THAT(refusal(replaced(text, "\n7E04 0", "\n7E04")), HasSubstr(":10: found 7 numbers"));
}

TEST(PrincetonFile, OneBodyMoreChangesNoLawAndCostsNoDigit) {
  const auto world_of = [](int count, const std::string& look) {
    std::string text = std::to_string(count) + "\n2.8E09\n";
    for (int k = 0; k < count; ++k) text += std::to_string(k) + "E04 0 0 0 1E19 " + look + "\n";
    return read(text).scene.world;
  };
  for (const int count : {128, 300, 5000}) {
    EXPECT_TRUE(world_of(count + 1, "star.gif") == world_of(2, "star.gif"));
    const World fewer = world_of(count, "255 255 0");
    const World more = world_of(count + 1, "255 255 0");
    EXPECT_EQ(more.softening, 3e4);
    EXPECT_LT(more.tolerance.value_or(1), 1.2 * fewer.tolerance.value_or(0x1p-52));
  }
}

TEST(PrincetonFile, MoreBodiesThanTheLimitGetANoteAndFarMoreARefusal) {
  std::string text = "1000001\n1e7\n";
  for (int k = 0; k <= 1'000'000; ++k) text += std::to_string(k) + " 0 0 0 1 0 0 0\n";
  EXPECT_THAT(read(text).notes, testing::Contains(HasSubstr("past the limit of 1000000")));
  EXPECT_THAT(refusal("16777217\n1e7\n0 0 0 0 1 0 0 0\n"), HasSubstr("0 to 1000000, or 16777216"));
}

TEST(PrincetonFile, OptionsReplaceWhatIsAssumedAndTheNoteSaysSo) {
  const std::string text = "2\n2.8E06\n0 0 0 0 1E19 255 255 0\n1E04 0 0 0 1E19 255 255 0\n";
  const LoadedScene softer =
      parse_scene(text, "f", {.gravity_constant = 2, .softening = 125, .tolerance = 0.5});
  EXPECT_EQ(softer.scene.world.softening, 125);
  EXPECT_THAT(softer.notes, ElementsAre(HasSubstr("G = 2, softening 125 m, tolerance 0.5")));

  const LoadedScene bare = parse_scene(text, "f", {.softening = 0});
  EXPECT_EQ(bare.scene.world.softening, 0);
  EXPECT_THAT(bare.notes, ElementsAre(HasSubstr("no softening")));
  EXPECT_THAT(refusal(text, {.softening = 1e80}), HasSubstr("softening = 1e+80"));
}

}  // namespace
}  // namespace carom
