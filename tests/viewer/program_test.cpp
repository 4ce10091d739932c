#include <gtest/gtest.h>
#include <stb_image.h>

#include <filesystem>

#include "tests/paths.hpp"
#include "tests/viewer/support.hpp"
#include "viewer/paint/palette.hpp"

namespace carom {
namespace {

using Words = std::vector<std::string>;

constexpr const char* kGuiFile = "gui\n10\n1\n3 5 1 0 1 100 200 30 30\n1\n4 0\n";

/// `carom` with no display.
Words headless(const Words& words) {
  Words line{"--unset=DISPLAY", program_path()};
  line.insert(line.end(), words.begin(), words.end());
  return line;
}

void expect_refusal(const Words& line, int status, const std::string& message,
                    const std::string& input = "") {
  Process carom(line, input);
  EXPECT_EQ(carom.wait(), status) << message;
  EXPECT_NE(carom.errors().find(message), std::string::npos) << carom.errors();
}

void expect_success(const Words& line) {
  Process carom(line);
  EXPECT_EQ(carom.wait(), 0);
  EXPECT_EQ(carom.output() + carom.errors(), "");
}

TEST(ViewerProgram, WithoutADisplayAGuiFileStillPrintsItsAnswers) {
  Process carom(headless({}), kGuiFile);
  EXPECT_EQ(carom.wait(), 3);
  EXPECT_EQ(carom.output(), "7 5 1 0\n");
  EXPECT_NE(carom.errors().find("no display"), std::string::npos) << carom.errors();
  EXPECT_NE(carom.errors().find("--no-gui"), std::string::npos);
}

TEST(ViewerProgram, WithoutADisplayPlayLeavesAnOldRecordingAlone) {
  const Folder folder;
  const std::string trace = record_scene(shuttle_scene(), 5, folder / "old.carom");
  const std::string before = file_text(trace);
  expect_refusal(headless({"play", source_path("examples/platformer.toml"), "-o", trace}), 3,
                 "no display");
  EXPECT_EQ(file_text(trace), before);
}

TEST(ViewerProgram, RendersAPictureOfTheTimeAskedWithoutADisplay) {
  const Folder folder;
  const std::string trace = record_scene(shuttle_scene(), 20, folder / "a.carom");
  expect_success(
      headless({"render", trace, "-o", folder / "a.png", "--at", "4", "--size", "200x100"}));

  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load((folder / "a.png").c_str(), &width, &height, nullptr, 3), stbi_image_free);
  ASSERT_EQ(std::pair(width, height), std::pair(200, 100));
  const auto color_at = [&](int x) {
    const stbi_uc* pixel = pixels.get() + 3 * (50 * width + x);
    return Color{pixel[0], pixel[1], pixel[2]};
  };
  EXPECT_EQ(color_at(120), Color{});  // The disc is at x = 7 of 10.
  EXPECT_EQ(color_at(80), palette::kFloor);
}

TEST(ViewerProgram, RendersMoviesUnderAnyName) {
  const Folder folder;
  const std::string scene = folder.write("scene.txt", kGuiFile);
  for (const std::string name : {"-a: $(b) %d.gif", "odd size.MP4"}) {
    expect_success(headless({"render", scene, "-o", folder / name, "--from", "2", "--to", "10",
                             "--speed", "4", "--fps", "10", "--size", "65x49", "--trails"}));
    Process probe({"ffprobe", "-v", "error", "-count_frames", "-show_entries",
                   "stream=nb_read_frames", "-of", "csv=p=0", "-i", "file:" + folder / name});
    EXPECT_EQ(probe.wait(), 0) << probe.errors();
    EXPECT_EQ(probe.output(), "21\n") << name;
  }
  EXPECT_EQ(folder.names().size(), 3U);
}

TEST(ViewerProgram, AMissingOrFailingFfmpegIsNamedAndTheOldMovieIsKept) {
  const Folder folder;
  const std::string trace = record_scene(shuttle_scene(), 20, folder / "a.carom");
  const std::string movie = folder.write("a.gif", "old");
  const Words line{"PATH=" + folder / "", program_path(), "render", trace, "-o", movie};
  expect_refusal(line, 3, "needs ffmpeg");
  std::filesystem::permissions(folder.write("ffmpeg", "#!/bin/sh\nexit 7\n"),
                               std::filesystem::perms::owner_all);
  expect_refusal(line, 3, "ffmpeg failed with status 7");
  EXPECT_EQ(file_text(movie), "old");
  EXPECT_EQ(folder.names(), (Words{"a.carom", "a.gif", "ffmpeg"}));
}

TEST(ViewerProgram, RefusesBadRequestsWithTheCause) {
  const Folder folder;
  const std::string trace = record_scene(shuttle_scene(), 20, folder / "a.carom");
  const std::string png = folder / "a.png";
  const std::string gif = folder / "a.gif";
  const std::vector<std::pair<Words, std::string>> requests{
      {{"render", trace, "-o", folder / "a.jpg"}, ".png, .gif or .mp4"},
      {{"render", trace, "-o", png, "--at", "21"}, "ends at 20"},
      {{"render", trace, "-o", png, "--at", "nan"}, "--at: found \"nan\""},
      {{"render", trace, "-o", png, "--size", "640"}, "WIDTHxHEIGHT"},
      {{"render", trace, "-o", png, "--follow", "1"}, "found body 1"},
      {{"render", trace, "-o", png, "--to", "3"}, "a .png takes --at"},
      {{"render", trace, "-o", gif, "--from", "5", "--to", "3"}, "--to: found 3"},
      {{"render", trace, "-o", gif, "--speed", "1e-6"}, "under a million"},
      {{"render", "-", "-o", gif}, "has no end"},
      {{"view", trace, "--speed", "0"}, "1e-6 to 1e9"},
      {{"play", "-", "-o", folder / "b.carom"}, "no [player]"},
      {{"play", trace, "-o", folder / "b.carom"}, "expected a scene"}};
  for (const auto& [words, message] : requests)
    expect_refusal(headless(words), 2, message, kGuiFile);
  expect_refusal(headless({"render", trace, "-o", folder / "nowhere/a.png"}), 3,
                 "cannot be written");
  EXPECT_EQ(folder.names(), Words{"a.carom"});
}

TEST(ViewerProgram, RendersACutTraceUpToTheCutAndSaysSo) {
  const Folder folder;
  const std::string bytes =
      file_text(record_scene(shuttle_scene(), 20'000, folder / "whole.carom"));
  const std::string cut = folder.write("cut.carom", bytes.substr(0, bytes.size() / 2));
  expect_refusal(headless({"render", cut, "-o", folder / "a.png", "--at", "1"}), 0, "is cut");
  expect_refusal(headless({"render", cut, "-o", folder / "b.png", "--at", "19999"}), 3, "ends at");
  EXPECT_EQ(folder.names(), (Words{"a.png", "cut.carom", "whole.carom"}));
}

}  // namespace
}  // namespace carom
