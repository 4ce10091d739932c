#include <gtest/gtest.h>
#include <png.h>

#include <filesystem>
#include <numeric>

#include "tests/paths.hpp"
#include "tests/viewer/desktop.hpp"
#include "viewer/paint/palette.hpp"

namespace carom {
namespace {

using Words = std::vector<std::string>;

constexpr const char* kGuiFile = "gui\n10\n1\n3 5 1 0 1 100 200 30 30\n1\n4 0\n";
constexpr Color kRed{200, 30, 30};  // Of its disc.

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

class Png {
 public:
  /// Renders a scene or a trace with these options.
  Png(const std::string& source, Words options) {
    const Folder folder;
    options.insert(options.begin(), {"render", source, "-o", folder / "a.png"});
    expect_success(headless(options));
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    if (png_image_begin_read_from_file(&image, (folder / "a.png").c_str()) == 0) {
      throw std::runtime_error(image.message);
    }
    image.format = PNG_FORMAT_RGB;
    size_ = {image.width, image.height};
    pixels_.resize(std::size_t{3} * image.width * image.height);
    EXPECT_NE(png_image_finish_read(&image, nullptr, pixels_.data(), 0, nullptr), 0);
  }

  [[nodiscard]] std::pair<int, int> size() const { return size_; }

  [[nodiscard]] Color at(int x, int y) const {
    const std::uint8_t* pixel = pixels_.data() + std::ptrdiff_t{3} * (y * size_.first + x);
    return {pixel[0], pixel[1], pixel[2]};
  }

  /// How many pixels of the first `rows` satisfy `holds`, which takes their place.
  [[nodiscard]] int count(int rows, const std::function<bool(int, int)>& holds) const {
    int found = 0;
    for (int k = 0; k < rows * size_.first; ++k)
      found += holds(k % size_.first, k / size_.first) ? 1 : 0;
    return found;
  }

 private:
  std::pair<int, int> size_;
  std::vector<std::uint8_t> pixels_;
};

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
  const Png png(trace, {"--at", "4", "--size", "200x100"});
  ASSERT_EQ(png.size(), std::pair(200, 100));
  EXPECT_EQ(png.at(120, 50), Color{});  // The disc is at x = 7 of 10.
  EXPECT_EQ(png.at(80, 50), palette_of(Theme::dark).floor);
}

TEST(ViewerProgram, TakesTheOptionsAndNamesThatCaromTakes) {
  const Folder folder;
  (void)folder.write("[a,b]", kGuiFile);
  Words line = headless({"render", "[a,b]", "-o", "a.png", "--budget", "5"});
  line.insert(line.begin(), "--chdir=" + (folder / "."));
  expect_success(line);
  EXPECT_EQ(folder.names(), (Words{"[a,b]", "a.png"}));
}

TEST(ViewerProgram, RendersARegionFromEdgeToEdge) {
  const Folder folder;
  const Png png(folder.write("a.txt", kGuiFile), {"--region", "-2,4,4,7", "--theme", "light"});
  ASSERT_EQ(png.size(), std::pair(960, 480));  // 160 pixels a metre.
  EXPECT_EQ(png.at(310, 320), palette_of(Theme::light).backdrop);
  EXPECT_EQ(png.at(636, 320), palette_of(Theme::light).floor);
  EXPECT_EQ(png.at(644, 320), kRed);
  EXPECT_EQ(png.at(955, 320), kRed);
}

TEST(ViewerProgram, RendersSpecksLargeUnlessAskedForTheWorld) {
  const Folder folder;
  const std::string specks =
      folder.write("a.txt", "gui\n500\n2\n3 5 1 0 1 1 200 30 30\n3 9 1 0 1 1 200 30 30\n1\n4 0\n");
  const auto red_area = [&](Words options) {
    options.insert(options.end(), {"--size", "200x200"});
    const Png png(specks, options);
    return png.count(200, [&](int x, int y) { return png.at(x, y) == kRed; });
  };
  EXPECT_GT(red_area({}), 200);
  EXPECT_GT(red_area({"--at", "300", "--frame", "bodies"}), 50);
  EXPECT_LT(red_area({"--frame", "world"}), 20);
}

TEST(ViewerProgram, TheClockShowsTheTime) {
  const Folder folder;
  const std::string scene = folder.write("a.txt", kGuiFile);
  const Png plain(scene, {"--at", "2"});
  const Png early(scene, {"--at", "2", "--clock"});
  const Png late(scene, {"--at", "3", "--clock"});
  const auto differences = [](const Png& a, const Png& b) {
    return a.count(100, [&](int x, int y) { return a.at(x, y) != b.at(x, y); });
  };
  EXPECT_GT(differences(early, late), 30);
  EXPECT_GT(differences(early, plain), 10 * differences(early, late));
}

TEST(ViewerProgram, AGifEndsAtTheLastQueryAndPlaysAtItsTrueSpeed) {
  const Folder folder;
  const std::string scene = folder.write("a.txt", kGuiFile);
  for (const char* rate : {"7", "30", "50", "60", "240"}) {
    carom_output({"render", scene, "-o", folder / "a.gif", "--fps", rate, "--speed", "2", "--size",
                  "64x64"});
    // Players take a delay under two hundredths of a second for ten.
    Process probe({"ffprobe", "-v", "error", "-min_delay", "2", "-default_delay", "10",
                   "-show_entries", "packet=duration_time", "-of", "csv=p=0", folder / "a.gif"});
    ASSERT_EQ(probe.wait(), 0) << probe.errors();
    const std::vector<double> delays = numbers_in(probe.output());
    EXPECT_NEAR(std::accumulate(delays.begin(), delays.end() - 1, 0.0), 2, 0.011) << rate;
  }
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
      {{"render", trace, "-o", png, "--region", "0,0,1"}, "X0,Y0,X1,Y1"},
      {{"render", trace, "-o", png, "--region", "0,0,1,1,1"}, "X0,Y0,X1,Y1"},
      {{"render", trace, "-o", png, "--region", "0,1,5,1"}, "a width and a height"},
      {{"render", trace, "-o", png, "--region", "0,0,1,1", "--frame", "world"}, "at most one"},
      {{"render", trace, "-o", png, "--theme", "blue"}, "--theme: found \"blue\""},
      {{"view", trace, "--speed", "0"}, "1e-6 to 1e9"},
      {{"play", "-", "-o", folder / "b.carom"}, "no [player]"},
      {{"play", trace, "-o", folder / "b.carom"}, "expected a scene"}};
  for (const auto& [words, message] : requests)
    expect_refusal(headless(words), 2, message, kGuiFile);
  expect_refusal(headless({"render", "-", "-o", gif}), 2, "has no end",
                 "gui\n10\n1\n3 5 1 0 1 100\n0\n");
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
