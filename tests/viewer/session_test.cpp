#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <fstream>

#include "core/audit/contact.hpp"
#include "core/scene/generate.hpp"
#include "format/recording.hpp"
#include "format/trace/trace_reader.hpp"
#include "tests/viewer/support.hpp"
#include "viewer/source/simulation.hpp"
#include "viewer/state/energy_watch.hpp"

namespace carom {
namespace {

bool contains(const std::string& text, const char* part) {
  return text.find(part) != std::string::npos;
}

std::vector<BodyState> shown_at(Session& session, double time) {
  session.playback().seek(time);
  settle(session);
  return {session.main().states().begin(), session.main().states().end()};
}

std::vector<BodyState> recorded_at(const std::string& path, double time) {
  const TraceReader reader(path);
  Replay replay(reader);
  replay.seek(time);
  return states_of(replay);
}

Session simulating(const Scene& scene, const SimulationLimits& limits = {}) {
  return Session(
      std::make_unique<Track>("scene", simulate(std::make_shared<const Scene>(scene), limits)));
}

TEST(Session, StepsFromEventToEventAndShowsContactAndImpulse) {
  const Folder folder;
  const auto session = session_on(record_scene(shuttle_scene(), 20, folder / "a"));
  std::vector<double> times;
  for (const bool backwards : {false, false, false, true, true}) {
    session->step_event(backwards);
    settle(*session);
    times.push_back(session->time());
  }
  EXPECT_EQ(times, (std::vector<double>{6, 14, 14, 6, 6}));
  EXPECT_EQ(session->message(), "No earlier event");
  const EventContact contact = contact_of(shuttle_scene(), *session->event());
  EXPECT_EQ(contact.point, (Vec2{10, 5}));
  EXPECT_EQ(contact.impulse, (Vec2{-6, 0}));

  shown_at(*session, 17);
  session->step_event(/*backwards=*/true);
  settle(*session);
  EXPECT_EQ(session->time(), 14);
}

TEST(Session, VisitsEachEventOfOneInstant) {
  const Folder folder;
  Scene corner = shuttle_scene();
  corner.bodies[0] = {.position = {5, 5}, .velocity = {1, 1}, .radius = 1};
  const auto session = session_on(record_scene(corner, 13, folder / "a"));
  std::vector<std::pair<std::uint64_t, double>> visited;
  for (const bool backwards : {false, false, false, true, true}) {
    session->step_event(backwards);
    settle(*session);
    visited.emplace_back(session->event()->number, session->time());
  }
  EXPECT_EQ(visited, (decltype(visited){{1, 4}, {2, 4}, {3, 12}, {2, 4}, {1, 4}}));
}

TEST(Session, PicksFollowsAndJumpsToTheBodysOwnCollision) {
  const Folder folder;
  Scene scene = shuttle_scene();
  scene.bodies.push_back({.position = {5, 8}, .velocity = {900, 0}, .radius = 1});
  const auto session = session_on(record_scene(scene, 10, folder / "a"));
  session->pick(session->camera().to_pixel({3.5, 5.5}));
  ASSERT_EQ(session->selected(), 0U);
  session->follow(true);
  session->step_event(/*backwards=*/false, /*of_selected=*/true);
  settle(*session);
  EXPECT_EQ(session->time(), 6);
  EXPECT_EQ(session->camera().centre(), (Vec2{9, 5}));
}

TEST(Session, GoesToWhereTwoTracesPart) {
  const Folder folder;
  Scene kicked = shuttle_scene();
  kicked.inputs.push_back({.time = 8.5, .kick = {0, 0.01}});
  const std::string plain = record_scene(shuttle_scene(), 40, folder / "a");
  const auto session = session_on(plain, record_scene(kicked, 35, folder / "b"));
  session->go_to_parting();
  settle(*session);
  EXPECT_EQ(session->time(), 8.5);
  session->go_to_parting();  // They are a fiftieth of the world apart 20 s later.
  settle(*session);
  EXPECT_GE(session->time(), 28.5);

  EXPECT_EQ(shown_at(*session, 38).size(), 1U);
  EXPECT_TRUE(session->other()->states().empty());
  EXPECT_TRUE(contains(session->other()->gap(), "ends at t = 35"));

  const auto twins = session_on(plain, plain);
  twins->go_to_parting();
  settle(*twins);
  EXPECT_TRUE(twins->parting_points().empty());
  EXPECT_TRUE(contains(twins->message(), "the same"));
}

TEST(Session, ACutTracePlaysUpToTheCutAndSaysSo) {
  const Folder folder;
  const std::string whole = record_scene(generate_gas({.count = 50}), 50, folder / "whole");
  const std::string bytes = file_text(whole);
  const std::string cut = folder.write("cut", bytes.substr(0, bytes.size() / 2));
  std::filesystem::last_write_time(cut, std::chrono::file_clock::now() - std::chrono::hours(1));

  const auto session = session_on(cut);
  EXPECT_TRUE(contains(session->main().feed().status().note, "is cut"));
  session->playback().set_speed(100);
  session->playback().play();
  for (int frame = 0; frame < 100; ++frame) session->update(0.02);
  EXPECT_FALSE(session->playback().playing());
  EXPECT_TRUE(session->time() > 10 && session->time() < 40) << session->time();
  EXPECT_EQ(shown_at(*session, session->time()), recorded_at(whole, session->time()));
}

TEST(Session, ADamagedPartShowsNothingAndTheRestIsRight) {
  const Folder folder;
  const std::string whole = record_scene(generate_gas({.count = 50}), 50, folder / "whole");
  std::string bytes = file_text(whole);
  bytes[bytes.size() / 2] ^= 1;
  const auto session = session_on(folder.write("damaged", bytes));
  session->look().trails = true;
  int gaps = 0;
  for (int step = -200; step <= 200; ++step) {
    const double time = std::abs(step) / 4.0;
    const std::vector<BodyState> shown = shown_at(*session, time);
    gaps += shown.empty() ? 1 : 0;
    ASSERT_TRUE(shown.empty() ? contains(session->main().gap(), "byte")
                              : shown == recorded_at(whole, time))
        << time;
  }
  EXPECT_GT(gaps, 0);
}

TEST(Session, FollowsATraceThatIsBeingWritten) {
  const Folder folder;
  const std::string whole = record_scene(generate_gas({.count = 50}), 50, folder / "whole");
  const std::string bytes = file_text(whole);
  const std::string growing = folder.write("growing", bytes.substr(0, bytes.size() / 2));
  const auto session = session_on(growing);
  ASSERT_LT(session->playback().span().end, 40);
  std::ofstream(growing, std::ios::app | std::ios::binary) << bytes.substr(bytes.size() / 2);
  ASSERT_TRUE(eventually([&] {
    session->update(0);
    return session->playback().span().end == 50;
  }));
  EXPECT_EQ(shown_at(*session, 50), recorded_at(whole, 50));
  EXPECT_EQ(session->main().feed().status().note, "");
}

TEST(Session, ASceneWithoutAnEndIsSimulatedAsFarAsAskedAndCanBeSaved) {
  const Folder folder;
  const Scene scene = generate_gas({.count = 50});
  const std::string recorded = record_scene(scene, 1500, folder / "recorded");
  Session session = simulating(scene);
  for (const double time : {0.0, 3.0, 1500.0, 700.0}) {
    EXPECT_EQ(shown_at(session, time), recorded_at(recorded, time)) << time;
  }
  EXPECT_TRUE(session.playback().span().growing);

  session.save(folder / "saved");
  settle(session);
  EXPECT_TRUE(TraceReader(folder / "saved").check().empty());
  EXPECT_EQ(recorded_at(folder / "saved", 1500), recorded_at(recorded, 1500));

  session.save(folder.write("essay", "my essay"));
  settle(session);
  EXPECT_TRUE(contains(session.message(), "Not saved"));
  EXPECT_EQ(file_text(folder / "essay"), "my essay");
}

TEST(Session, ASimulationStopsWithinItsBudget) {
  const Folder folder;
  Session session = simulating(generate_gas({.count = 200}), {.budget = 5 * kMegabyte});
  shown_at(session, 1e12);
  EXPECT_TRUE(contains(session.main().feed().status().note, "budget of 5 MB"));
  session.save(folder / "saved");
  settle(session);
  const auto bytes = std::filesystem::file_size(folder / "saved");
  EXPECT_TRUE(bytes > 2 * kMegabyte && bytes <= 5 * kMegabyte) << bytes;
}

TEST(Session, AWedgedRunStopsWithItsMessage) {
  Scene wedged = shuttle_scene();
  wedged.bodies[0].position = {5, 5};
  wedged.bodies[0].radius = 5;
  Session session = simulating(wedged);
  shown_at(session, 10);
  EXPECT_TRUE(session.main().feed().status().troubled);
  EXPECT_TRUE(contains(session.main().feed().status().note, "body 0"))
      << session.main().feed().status().note;
}

TEST(EnergyWatch, SumsACrowdOffTheFramePathInFixedMemory) {
  const Folder folder;
  Scene scene = generate_gas({.count = 400});
  scene.world.gravity_constant = 1e-9;
  const auto session = session_on(record_scene(scene, 0.75, folder / "a"));
  const Totals expected = totals_of(scene, shown_at(*session, 0.3));
  EnergyWatch watch(session->main().feed().duplicate());
  EXPECT_FALSE(watch.now(session->main(), 0.3));
  ASSERT_TRUE(eventually([&] { return watch.now(session->main(), 0.3).has_value(); }));
  EXPECT_EQ(watch.now(session->main(), 0.3)->totals.energy, expected.energy);

  // The grid has 64 steps to the power of two above the end.
  ASSERT_TRUE(eventually([&] { return watch.history().size() == 49; }));
  const std::vector<EnergySample> history = watch.history();
  EXPECT_EQ(history.back().time, 0.75);
  EXPECT_LT(std::abs(energy_change(history.front().totals, history.back().totals)), 1e-9);
}

/// A ball thrown up at 10 m/s under a gravity of 10, so its peak is at t = 1.
Scene kicking_game() {
  return {.world = {.size = {100, 100}, .gravity = {0, -10}},
          .bodies = {{.position = {50, 20}, .velocity = {0, 10}, .radius = 1}},
          .player = Player{.kick = {1, 6}, .window = 0.15}};
}

Session playing(const Scene& scene, const std::string& path) {
  auto game = std::make_unique<Game>(std::make_shared<const Scene>(scene), path, std::nullopt);
  auto track = std::make_unique<Track>("game", game->feed());
  return Session(std::move(track), nullptr, std::move(game));
}

void click_at(Session& session, double time) {
  const std::vector<BodyState> states = shown_at(session, time);
  ASSERT_NE(session.live_game(), nullptr);
  session.live_game()->click(states[0].velocity);
}

TEST(Game, AClickCountsOnlyInsideTheWindowAroundThePeak) {
  const Folder folder;
  for (const auto& [time, kicks] : {std::pair{0.84, 0}, {0.86, 1}, {1.14, 1}, {1.16, 0}}) {
    Session session = playing(kicking_game(), folder / "a");
    click_at(session, time);
    EXPECT_EQ(session.game()->kicks(), kicks) << time;
    EXPECT_EQ(session.game()->misses(), 1 - kicks) << time;
  }
}

TEST(Game, AKinematicPaddleIsSteeredAndStopsShortOfTheWalls) {
  const Folder folder;
  const Scene scene{
      .world = {.size = {20, 10}},
      .bodies = {{.position = {10, 1}, .size = {4, 1}, .shape = Shape::box, .kinematic = true}},
      .player = Player{.run_speed = 7}};
  Game game(std::make_shared<const Scene>(scene), folder / "game.carom", std::nullopt);
  double time = 0;
  for (const int direction : {1, 0, 1, -1}) {
    game.run(direction);
    game.advance(time += 3);
  }
  game.finish();
  const TraceReader trace(folder / "game.carom");
  Replay replay(trace);
  for (const auto& [at, x] : {std::pair(1.001, 17.0), {3, 17.994}, {9, 17.994}, {12, 2.006}}) {
    replay.seek(at);
    EXPECT_NEAR(replay.state(0).position.x, x, 1e-9) << at;
  }
}

TEST(Game, ThePeakIsFoundUnderDragToo) {
  const World world{.gravity = {0, -10}, .drag = 2};
  for (const double past : {-0.3, 0.4}) {
    const double falling = 10.0 / 2 * (1 - std::exp(-2 * past));
    EXPECT_NEAR(time_past_peak(world, {}, {3, -falling}), past, 1e-14);
  }
}

TEST(Game, TheRecordingDoesNotDependOnTheFrameRate) {
  const Folder folder;
  for (const int frames : {32, 512}) {
    Session session = playing(kicking_game(), folder / std::to_string(frames));
    session.playback().play();
    for (int frame = 1; frame <= 8 * frames; ++frame) {
      session.update(1.0 / frames);
      if (frame != frames) continue;
      click_at(session, 1);
      click_at(session, 1);  // The second comes before the first has happened.
    }
    session.finish();
  }
  EXPECT_EQ(file_text(folder / "32"), file_text(folder / "512"));
  EXPECT_EQ(scene_with_inputs(TraceReader(folder / "32")).inputs,
            (std::vector<Input>{{.time = 1.001, .kick = {1, 6}}}));
  const Vec2 velocity = recorded_at(folder / "32", 1.5)[0].velocity;
  EXPECT_LT(length(velocity - Vec2{1, 10 + 6 - 15}), 1e-12);
}

TEST(Game, ThePastCanBeWatchedButNotChangedAndALastClickIsKept) {
  const Folder folder;
  Session session = playing(kicking_game(), folder / "a");
  click_at(session, 1);
  shown_at(session, 0.5);
  EXPECT_EQ(session.live_game(), nullptr);
  session.finish();
  EXPECT_EQ(scene_with_inputs(TraceReader(folder / "a")).inputs.size(), 1U);
}

}  // namespace
}  // namespace carom
