#include <gtest/gtest.h>

#include <csignal>

#include "core/numbers/number_text.hpp"
#include "format/recording.hpp"
#include "format/trace/trace_reader.hpp"
#include "tests/paths.hpp"
#include "tests/viewer/desktop.hpp"

namespace carom {
namespace {

using Report = Desktop::Report;

constexpr const char* kThreeDiscs = R"(terminal
10
3
2 2.5 1.3 0.7 0.8 2 200 60 60
7 3 -0.9 0.4 1 3 60 200 90
5 8 0.2 -1.1 0.6 1 90 120 240
0
)";
constexpr Color kGreen{60, 200, 90};  // Of disc 1.

double number(Report& shown, const char* key) {
  return shown[key].empty() ? -1 : std::stod(shown[key]);
}

/// The selected body as the side panel shows it, in the form of an answer.
std::string shown_answer(Report shown) {
  return shown["x"] + ' ' + shown["y"] + ' ' + shown["vx"] + ' ' + shown["vy"] + '\n';
}

Vec2 position_in(const std::string& answer) {
  return {numbers_in(answer).at(0), numbers_in(answer).at(1)};
}

TEST(Window, ShowsTheAngleAndTheSpinOfADiscThatTurns) {
  const Folder folder;
  const Scene scene{.world = {.size = {10, 10}, .rotation = true},
                    .bodies = {{.position = {5, 5}, .radius = 1, .spin = -2.5}}};
  Desktop desktop(
      {"view", record_scene(scene, 8, folder / "top.carom"), "--at", "4", "--follow", "0"});
  EXPECT_EQ(desktop.await("angle", "-10")["spin"], "-2.5");
}

TEST(Window, ShowsWhatQueryAnswersAfterDraggingPickingSteppingAndTyping) {
  const Folder folder;
  const std::string trace = folder / "three.carom";
  carom_output({"record", folder.write("three.txt", kThreeDiscs), "-o", trace, "--until", "40"});
  Desktop desktop({"view", trace, "--paused"});
  const auto answer_at = [&](const std::string& time) {
    return carom_output({"query", trace, time, "1"});
  };
  const auto expect_as_query = [&](Report shown) {
    const std::string answer = answer_at(shown["time"]);
    EXPECT_EQ(shown_answer(shown), answer);
    EXPECT_TRUE(eventually(
        [&] { return desktop.color_at(desktop.pixel_of(position_in(answer))) == kGreen; }));
  };

  desktop.point_at(desktop.place_in("timeline", {0.25, 0.5}));
  desktop.xdotool({"mousedown", "1"});
  desktop.await([](Report& shown) { return std::abs(number(shown, "time") - 10) < 0.1; });
  desktop.point_at(desktop.place_in("timeline", {0.6, 0.5}));
  desktop.xdotool({"mouseup", "1"});
  Report dragged =
      desktop.await([](Report& shown) { return std::abs(number(shown, "time") - 24) < 0.1; });

  desktop.click(desktop.pixel_of(position_in(answer_at(dragged["time"]))));
  dragged = desktop.await("body", "1");
  EXPECT_EQ(dragged["mass"], "3");
  expect_as_query(dragged);

  desktop.xdotool({"key", "Right"});
  Report stepped = desktop.await([&](Report& shown) { return shown["time"] != dragged["time"]; });
  EXPECT_NEAR(number(stepped, "time") - number(dragged, "time"), number(stepped, "speed") / 60,
              1e-12);
  expect_as_query(stepped);

  desktop.xdotool({"key", "n"});
  Report collided =
      desktop.await([](Report& shown) { return shown["time"] == shown["event_time"]; });
  const std::string events =
      carom_output({"events", trace, "--body", "1", "--from", stepped["time"]});
  const std::size_t start = events.find('\n') + 1;
  const std::string row = events.substr(start, events.find('\n', start) - start) + ',';
  for (const char* key : {"time", "contact_x", "contact_y", "impulse_x", "impulse_y"}) {
    EXPECT_NE(row.find(',' + collided[key] + ','), std::string::npos) << key << " in " << row;
  }
  expect_as_query(collided);

  desktop.enter("t12.345678901234567");
  expect_as_query(desktop.await("time", "12.345678901234567"));

  desktop.click(desktop.place_in("time_field", {0.5, 0.5}));
  desktop.enter("quarter");  // Its letters are keys too, and q would quit.
  Report refused = desktop.await([](Report& shown) { return !shown["message"].empty(); });
  EXPECT_EQ(refused["message"], "Found \"quarter\", expected a time of 0 or more");
  EXPECT_EQ(refused["time"], "12.345678901234567");

  desktop.xdotool({"type", "?"});
  desktop.await("help", "shown");
  desktop.xdotool({"type", "r"});
  desktop.await([](Report& shown) {
    return shown["playing"] == "backwards" && number(shown, "time") < 12.3;
  });
  desktop.xdotool({"type", "q"});
  EXPECT_EQ(desktop.viewer().wait(), 0);
  EXPECT_EQ(desktop.viewer().errors(), "");
}

TEST(Window, PansAndZoomsToThePointer) {
  Desktop desktop({"view", "-", "--paused"}, kThreeDiscs);
  const auto camera_moves = [&](const std::vector<std::string>& action) {
    const std::string before = desktop.await("playing", "no")["camera"];
    desktop.xdotool(action);
    desktop.await([&](Report& shown) { return shown["camera"] != before; });
  };
  const Vec2 fitted = desktop.pixel_of({7, 3});
  desktop.point_at(fitted);
  camera_moves({"click", "4"});
  EXPECT_LT(length(desktop.pixel_of({7, 3}) - fitted), 1);

  camera_moves({"mousedown", "1", "mousemove_relative", "--", "-100", "-50", "mouseup", "1"});
  EXPECT_LT(length(desktop.pixel_of({7, 3}) - fitted - Vec2{-100, -50}), 1);
  EXPECT_TRUE(eventually([&] { return desktop.color_at(desktop.pixel_of({7, 3})) == kGreen; }));

  camera_moves({"key", "f"});
  EXPECT_EQ(desktop.pixel_of({7, 3}), fitted);
}

TEST(Window, ASceneOnStandardInputPlaysAtOnceAndIsSaved) {
  const Folder folder;
  Desktop desktop({"view", "-", "-o", folder / "saved.carom"}, kThreeDiscs);
  desktop.await(
      [](Report& shown) { return shown["playing"] == "forwards" && number(shown, "time") > 0; });
  desktop.point_at(desktop.place_in("stage", {0.5, 0.5}));
  desktop.enter("t5000");
  desktop.await("time", "5000");
  desktop.xdotool({"type", "s"});
  desktop.await([](Report& shown) { return shown["message"].starts_with("Saved"); });

  const std::string answer = carom_output({"query", folder / "saved.carom", "5000", "1"});
  desktop.click(desktop.pixel_of(position_in(answer)));
  EXPECT_EQ(shown_answer(desktop.await("body", "1")), answer);
  desktop.viewer().signal(SIGTERM);
  EXPECT_EQ(desktop.viewer().wait(), 0);
}

/// Records the scene that `info --scene` prints, and expects the very same run.
void expect_to_replay_exactly(const Folder& folder, const std::string& played) {
  const std::string script = folder.write("script.toml", carom_output({"info", played, "--scene"}));
  const std::string end = number_text(TraceReader(played).end_time());
  carom_output({"record", script, "-o", folder / "again.carom", "--until", end});
  EXPECT_EQ(carom_output({"events", folder / "again.carom", "--all"}),
            carom_output({"events", played, "--all"}));
  carom_output({"diff", played, folder / "again.carom"});
  carom_output({"verify", played});
}

TEST(Window, ThePlatformerIsPlayedAndItsRecordingReplaysExactly) {
  const Folder folder;
  const std::string trace = folder / "played.carom";
  const std::string level = source_path("examples/platformer.toml");
  Desktop desktop({"play", level, "-o", trace, "--follow", "0"});
  desktop.point_at(desktop.place_in("stage", {0.5, 0.5}));
  desktop.xdotool({"key", "i"});
  Report start = desktop.await(
      [](Report& shown) { return number(shown, "time") > 0.2 && shown["vy"] == "0"; });

  // The hero runs against the left wall, where it is safe however late the next key comes.
  desktop.xdotool({"keydown", "Left"});
  desktop.await([&](Report& shown) { return number(shown, "x") < number(start, "x") - 1; });
  desktop.xdotool({"keyup", "Left"});
  desktop.await("inputs", "2");
  desktop.xdotool({"key", "space"});
  Report jumped = desktop.await("inputs", "3");
  desktop.xdotool({"key", "Right"});
  desktop.await([&](Report& shown) {
    return shown["inputs"] == "5" && number(shown, "time") > number(jumped, "time") + 0.3;
  });
  desktop.xdotool({"key", "p"});
  Report last = desktop.await("playing", "no");
  desktop.xdotool({"key", "q"});
  ASSERT_EQ(desktop.viewer().wait(), 0) << desktop.viewer().errors();

  EXPECT_EQ(shown_answer(last), carom_output({"query", trace, last["time"], "0"}));
  Scene played = scene_with_inputs(TraceReader(trace));
  std::erase_if(played.inputs, [](const Input& input) { return input.body != 0; });  // The lifts'.
  std::vector<std::pair<InputKind, int>> inputs;
  inputs.reserve(played.inputs.size());
  for (const Input& input : played.inputs) inputs.emplace_back(input.kind, input.run);
  using enum InputKind;
  ASSERT_EQ(inputs, (decltype(inputs){{run, -1}, {run, 0}, {jump, 0}, {run, 1}, {run, 0}}));
  const std::string leap = carom_output({"query", trace, number_text(played.inputs[2].time), "0"});
  EXPECT_NEAR(numbers_in(leap).at(3), played.player->jump_speed, 1e-9);
  expect_to_replay_exactly(folder, trace);
}

TEST(Window, ClicksKickInsideTheWindowAndAreCounted) {
  const Folder folder;
  const std::string scene = folder.write("game.toml", R"(
    world = { size = [20, 20], gravity = [0, -10] }
    body = [{ position = [10, 5], velocity = [0, 10], radius = 1 }]
    player = { body = 0, kick = [1, 6], window = 0.15 }
  )");
  Desktop desktop({"play", scene, "-o", folder / "played.carom", "--paused"});
  const auto click_at = [&](const std::string& time) {
    desktop.enter("t" + time);
    desktop.await("time", time);
    desktop.xdotool({"click", "1"});
  };
  desktop.point_at(desktop.place_in("stage", {0.5, 0.5}));
  click_at("0.8");
  desktop.await("score", "Kicks 0   Missed 1");
  click_at("0.9");  // The peak is at t = 1.
  desktop.await("score", "Kicks 1   Missed 1");
  desktop.viewer().signal(SIGINT);
  ASSERT_EQ(desktop.viewer().wait(), 0) << desktop.viewer().errors();

  EXPECT_EQ(scene_with_inputs(TraceReader(folder / "played.carom")).inputs,
            (std::vector<Input>{{.time = 0.901, .kick = {1, 6}}}));
  expect_to_replay_exactly(folder, folder / "played.carom");
}

}  // namespace
}  // namespace carom
