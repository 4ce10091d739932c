#include <gmock/gmock.h>

#include "core/scene/generate.hpp"
#include "format/scene/scene_file.hpp"
#include "tests/paths.hpp"
#include "tests/viewer/desktop.hpp"
#include "viewer/paint/palette.hpp"

namespace carom {
namespace {

using Report = Desktop::Report;
using testing::HasSubstr;

constexpr const char* kSpecks =
    "gui\n100\n2\n0.5 0.5 0 0 0.1 9 200 30 30\n0.1 0.5 0 0.01 0.03 1 9 9 9\n2\n10 0\n4 1\n";

TEST(Presenting, OpensOnTheBodiesWithAKeyForEachFramingAndMarksTheQueries) {
  Desktop desktop({"view", "-", "--paused"}, kSpecks);
  const auto scale = [](Report shown) { return numbers_in(shown["camera"]).at(2); };
  Report opened = desktop.await("queries", "4 10 ");
  EXPECT_EQ(opened["speed"], "1");
  EXPECT_GT(scale(opened), 200);

  desktop.point_at(desktop.place_in("stage", {0.5, 0.5}));
  desktop.xdotool({"type", "f"});
  EXPECT_LT(scale(desktop.await("framing", "still")), 10);
  desktop.xdotool({"type", "a"});
  EXPECT_GT(scale(desktop.await("framing", "bodies")), 200);
  desktop.xdotool({"type", "k"});
  EXPECT_EQ(desktop.await("time", "4")["body"], "1");
}

TEST(Presenting, TypingAnIndexSelectsThatBody) {
  Desktop desktop({"view", source_path("examples/gas.txt"), "--paused"});
  desktop.click(desktop.place_in("body_field", {0.5, 0.5}));
  desktop.enter("27");
  desktop.await("body", "27");
  desktop.xdotool({"key", "Escape"});
  desktop.await("body", "");
  desktop.enter("41");
  desktop.await("body", "41");
  desktop.enter("640");
  EXPECT_EQ(desktop.await("message", "There is no body 640")["body"], "");
}

TEST(Presenting, EverythingFitsOnASmallLaptopInEitherThemeAndOnTheFullScreen) {
  // Body 0 has a name and turns, and there is a second run: the longest panel that there is.
  const std::string pit = source_path("examples/ball-pit.toml");
  Desktop desktop({"view", pit, pit, "--at", "3", "--follow", "0"}, "", "1366x768");
  const Vec2 panel = desktop.place_in("stage", {1, 0}) + Vec2{3, 3};
  desktop.await(
      [](Report& shown) { return shown.contains("impulse_y") && shown.contains("drift"); });
  desktop.point_at(desktop.place_in("stage", {0.5, 0.5}));
  desktop.xdotool({"type", "?m"});
  EXPECT_TRUE(
      eventually([&] { return desktop.color_at(panel) == palette_of(Theme::light).panel; }));
  desktop.click(desktop.place_in("show_button", {0.5, 0.5}));
  Report open = desktop.await([](Report& shown) { return shown.contains("show_menu"); });
  EXPECT_EQ(open["panel_overflow"], "0");
  EXPECT_EQ(open["help_overflow"], "0");
  EXPECT_EQ(open["window"], "43 38 1280 691");

  desktop.xdotool({"key", "F11"});
  desktop.await("window", "0 0 1366 768");
  EXPECT_TRUE(
      eventually([&] { return desktop.color_at({1364, 1}) == palette_of(Theme::light).panel; }));
  desktop.xdotool({"key", "F11"});
  desktop.await("window", open["window"]);
}

TEST(GuiFile, StartsEveryTimeOnAServerThatResets) {
  const Screen screen("640x480", /*resets=*/true);
  const Folder folder;
  for (int start = 0; start < 6; ++start) {
    const std::string report = folder / std::to_string(start);
    Process viewer({screen.setting(), program_path(), "view", "-", "--report", report}, kSpecks);
    ASSERT_TRUE(eventually([&] { return !file_text(report).empty() || !viewer.running(); }));
    ASSERT_TRUE(viewer.running()) << viewer.errors();
  }
}

TEST(GuiFile, PrintsAnswersAsTheyAreFoundAndProgressOnceTheWindowIsClosed) {
  Scene gas = generate_gas({.count = 1000});
  gas.gui = true;
  gas.queries = {{1, 0}, {2e5, 0}};
  const Folder folder;
  const Screen screen("640x480");
  Process carom(
      {screen.setting(), program_path(), "run", folder.write("gas.txt", scene_to_course(gas))});
  ASSERT_TRUE(eventually([&] { return carom.output().ends_with('\n'); })) << carom.errors();

  screen.xdotool(
      {"search", "--sync", "--onlyvisible", "--name", "carom", "mousemove", "200", "200"});
  ASSERT_TRUE(eventually([&] {
    screen.xdotool({"key", "q"});
    return carom.errors().find('%') != std::string::npos;
  }));
  EXPECT_THAT(carom.errors(), HasSubstr("the window is closed; 1 of 2 answers are still to come"));
  EXPECT_EQ(numbers_in(carom.output()).size(), 4U);
}

}  // namespace
}  // namespace carom
