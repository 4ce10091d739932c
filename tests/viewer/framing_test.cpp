#include "viewer/state/framing.hpp"

#include <gtest/gtest.h>

#include <set>

#include "core/scene/generate.hpp"
#include "tests/viewer/support.hpp"

namespace carom {
namespace {

/// Three slow discs in the corner of a large box, which part in the end.
Scene corner_scene() {
  return {.world = {.size = {200, 200}},
          .bodies = {{.position = {1, 1}, .radius = 0.1},
                     {.position = {0.3, 1}, .velocity = {0, 0.02}, .radius = 0.05},
                     {.position = {1.6, 1}, .velocity = {0.02, 0.01}, .radius = 0.03}},
          .queries = {{12, 2}, {3, 1}, {12, 0}, {-1, 0}, {20, 7}}};
}

bool shows_all(const Session& session) {
  const Rectangle bodies = bounds_of_bodies(session.main().scene(), session.main().states());
  const Vec2 low = session.camera().to_world({0, session.camera().viewport().y});
  const Vec2 high = session.camera().to_world({session.camera().viewport().x, 0});
  return low.x <= bodies.low.x && low.y <= bodies.low.y && high.x >= bodies.high.x &&
         high.y >= bodies.high.y;
}

TEST(Framing, OnlyBodiesThatWouldBeSpecksAreFramed) {
  Scene scene = corner_scene();
  ASSERT_TRUE(close_view(scene));
  EXPECT_LT(max_norm(close_view(scene)->size()), 3);
  scene.queries.clear();
  EXPECT_TRUE(close_view(scene));

  EXPECT_FALSE(close_view(shuttle_scene()));
  EXPECT_FALSE(close_view(generate_gas({.count = 500})));
  scene.world.gravity = {0, -10};
  EXPECT_FALSE(close_view(scene));
}

TEST(Framing, KeepsTheBodiesInViewAndLargeUntilTheUserMovesTheCamera) {
  const Folder folder;
  const auto session = session_on(record_scene(corner_scene(), 20'000, folder / "a"));
  for (int step = 0; step <= 400; ++step) {
    session->playback().seek(step < 300 ? step * step / 5.0 : 400 - step);
    session->update(0);
    ASSERT_TRUE(shows_all(*session)) << session->time();
    const Rectangle bodies = bounds_of_bodies(session->main().scene(), session->main().states());
    ASSERT_GT(max_norm(bodies.size()) * session->camera().scale(), 400 / 2.6) << session->time();
  }
  session->camera().pan({1000, 0});
  session->update(0);
  EXPECT_FALSE(session->keeps_in_view() || shows_all(*session));
  session->keep_in_view(true);
  session->update(0);
  EXPECT_TRUE(shows_all(*session));
  session->fit_all();
  session->update(0);
  EXPECT_EQ(session->camera().centre(), (Vec2{100, 100}));
}

TEST(Framing, StandsStillWhileTheBodiesDo) {
  BodyFrame frame(corner_scene());
  const Rectangle against_a_wall{{0, 0.1}, {9, 1}};
  const Rectangle first = frame.around(against_a_wall);
  EXPECT_EQ(frame.around(against_a_wall).high, first.high);
  EXPECT_EQ(frame.around({{0.5, 0.2}, {8, 2}}).high, first.high);
}

TEST(Pace, TheQueriesTakeSecondsToGoBy) {
  Scene scene = corner_scene();
  const double seconds = 20 / scales_of(scene).pace;
  EXPECT_TRUE(seconds > 5 && seconds <= 25) << seconds;
  scene.queries.push_back({1e9, 0});  // A far one makes nothing too fast to see.
  EXPECT_LT(0.02 * scales_of(scene).pace, 1);
}

TEST(Pace, AFirstCollisionCanBeSeenComing) {
  const Scene scene{.world = {.size = {100, 100}},
                    .bodies = {{.position = {45, 50}, .velocity = {1000, 0}, .radius = 2},
                               {.position = {55, 50}, .velocity = {-1000, 0}, .radius = 2}}};
  EXPECT_GT(0.003 / scales_of(scene).pace, 0.35);
}

TEST(QueryMarks, AreSteppedThroughByTimeWithTheirBodies) {
  const Folder folder;
  const auto session = session_on(record_scene(corner_scene(), 30, folder / "a"));
  const auto step = [&](bool backwards) {
    session->step_query(backwards);
    session->update(0);
    return std::pair(session->time(),
                     session->selected() ? static_cast<int>(*session->selected()) : -1);
  };
  for (const auto& expected : {std::pair(3.0, 1), {12, 2}, {12, 0}, {20, -1}, {20, -1}}) {
    EXPECT_EQ(step(false), expected);
  }
  EXPECT_EQ(session->message(), "No later query");
  EXPECT_EQ(step(true), std::pair(12.0, 0));
  session->playback().seek(11);
  EXPECT_EQ(step(true), std::pair(3.0, 1));
}

TEST(TopSpeed, TellsSpeedsApartInAGasThatHasCooled) {
  Scene gas = generate_gas({.count = 200});
  gas.world.restitution = 0.8;
  for (Body& disc : gas.bodies) disc.restitution = 0.8;
  const Folder folder;
  const auto session = session_on(record_scene(gas, 200, folder / "a"));
  const double hot = session->top_speed();
  session->playback().seek(200);
  session->update(0);
  EXPECT_LT(session->top_speed(), hot / 10);
  std::set<int> tenths;
  for (const BodyState& state : session->main().states()) {
    tenths.insert(static_cast<int>(10 * length(state.velocity) / session->top_speed()));
  }
  EXPECT_GE(tenths.size(), 7U);
}

}  // namespace
}  // namespace carom
