// carom::World, through the shared library alone. Expected values are closed forms.

#include <gmock/gmock.h>
#include <unistd.h>

#include <carom/carom.hpp>
#include <cmath>
#include <filesystem>

namespace {

using carom::Scene;
using carom::World;
using Body = Scene::Body;
using testing::ElementsAre;
using testing::HasSubstr;

Body ball(carom::Vector position, carom::Vector velocity = {}) {
  Body body = Body::disc(position, 1);
  body.velocity = velocity;
  return body;
}

Body with(Body body, std::initializer_list<bool Body::*> flags) {
  for (const auto flag : flags) body.*flag = true;
  return body;
}

Scene table(const std::vector<Body>& bodies) { return Scene::build({.size = {20, 10}}, bodies); }

Scene stage(const std::vector<Body>& bodies) {
  return Scene::build({.size = {100, 100},
                       .gravity = {0, -10},
                       .restitution = 0,
                       .friction = 0.5,
                       .player = {{.run_speed = 4, .jump_speed = 10}}},
                      bodies);
}

/// The first hits the second at t = 4 and stops; the second meets the right wall at t = 14.
Scene two_discs() { return table({ball({3, 5}, {1, 0}), ball({9, 5})}); }

/// Each event up to `until`, as "kind first time".
std::vector<std::string> events_of(World& world, double until) {
  std::vector<std::string> all;
  world.advance(until, [&](const carom::Event& event) {
    all.push_back(
        (std::ostringstream() << event.kind << ' ' << event.first << ' ' << event.time).str());
    return true;
  });
  return all;
}

template <class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const carom::Error& error) {
    return error.what();
  }
  return "accepted";
}

TEST(World, ACallbackStopsAndActsAtTheInstantOfAnEvent) {
  World world(two_discs());
  world.advance(100, [&](const carom::Event& event) {
    EXPECT_EQ(world.time(), event.time);
    world.set_velocity(0, {0, 2});
    return false;
  });
  EXPECT_EQ(world.time(), 4);
  EXPECT_EQ(world.state(0).position.x, 7);
  EXPECT_THAT(events_of(world, 7), ElementsAre("reflect 0 6"));
  EXPECT_EQ(world.state(0).position.y, 7);
  EXPECT_EQ(world.states()[1].position.x, 12);
}

TEST(World, BodiesComeAndGoAndKeepTheirIndices) {
  World world(table({}));
  world.advance(1);
  EXPECT_EQ(world.add(ball({3, 5}, {1, 0})), 0U);
  EXPECT_EQ(world.add(ball({9, 5})), 1U);
  EXPECT_THAT(events_of(world, 6), ElementsAre("bounce 0 5"));
  world.remove(0);
  EXPECT_EQ(world.add(ball({7, 5})), 2U);
  EXPECT_FALSE(world.contains(0));
  EXPECT_TRUE(std::isnan(world.states()[0].position.x));
  EXPECT_EQ(world.state(1).position.x, 10);
  EXPECT_EQ(world.body(2).position.x, 7);
}

TEST(World, ARemovedBodyWakesWhatRestedOnIt) {
  for (const bool is_fixed : {false, true}) {
    for (const int count : {1, 2, 5}) {
      std::vector<Body> stack;
      for (int k = count; k >= 0; --k) stack.push_back(Body::box({50, 2.5 + 5 * k}, {8, 5}));
      stack.back().fixed = is_fixed;
      World world(stage(stack));
      world.advance(10);
      world.remove(count);
      world.advance(10.5);
      EXPECT_NEAR(world.state(0).position.y, 2.5 + 5 * count - 1.25, 1e-6) << count;
      world.advance(20);
      EXPECT_NEAR(world.state(0).position.y, 2.5 + 5 * (count - 1), 0.01) << count;
      EXPECT_EQ(world.state(0).velocity.y, 0);
    }
  }
}

TEST(World, ABallLeavesAKinematicPaddleAtTwiceItsSpeed) {
  Body paddle = with(Body::box({2, 5}, {2, 4}), {&Body::kinematic});
  paddle.velocity = {1, 0};
  World world(table({ball({6, 5}), paddle}));
  EXPECT_THAT(events_of(world, 3), ElementsAre("impact 0 2"));
  EXPECT_NEAR(world.state(0).velocity.x, 2, 1e-14);
  EXPECT_EQ(world.state(1).position.x, 5);
}

TEST(World, ALiftCarriesItsLoadAndFrictionBringsItUpToSpeed) {
  Body lift = with(Body::box({50, 9.5}, {20, 1}), {&Body::kinematic});
  lift.velocity = {2, 1};
  World world(stage({Body::box({50, 11}, {2, 2}), lift}));
  // The impact gives it 1 m/s upwards and 0.5 along. It then gains 5 m/s^2 for 0.3 s.
  world.advance(4);
  EXPECT_NEAR(world.state(0).position.x, 58 - 1.5 * 0.3 / 2, 1e-9);
  EXPECT_NEAR(world.state(0).position.y, 15, 1e-9);
  world.set_velocity(1, {2, 0});
  world.advance(4.1);
  EXPECT_NEAR(world.state(0).position.y, 15.05, 1e-9);
  world.advance(5);
  world.jump(0);
  world.advance(6);
  EXPECT_NEAR(world.state(0).position.y, 20, 1e-9);
}

TEST(World, AOneWayLedgeIsJumpedThroughAndLandedOn) {
  World world(stage({Body::box({50, 1}, {2, 2}),
                     with(Body::box({50, 3.25}, {8, 1}), {&Body::fixed, &Body::one_way})}));
  world.jump(0);
  EXPECT_THAT(events_of(world, 3), ElementsAre("impact 0 1.5"));
  EXPECT_NEAR(world.state(0).position.y, 4.75, 1e-12);
  world.run(0, 1);
  world.advance(6);
  EXPECT_NEAR(world.state(0).position.y, 1, 1e-12);
  EXPECT_NEAR(world.state(0).position.x, 62, 1e-9);
}

TEST(World, SensorsTellAndRemoveAndBricksWearOut) {
  Body brick = with(Body::box({15, 5}, {2, 2}), {&Body::fixed});
  brick.hits = 1;
  World world(table(
      {ball({5, 5}, {1, 0}), with(Body::disc({9, 5}, 1), {&Body::fixed, &Body::sensor}), brick,
       with(Body::box({1, 5}, {2, 2}), {&Body::fixed, &Body::sensor, &Body::removes})}));
  EXPECT_THAT(events_of(world, 30),
              ElementsAre("enter 0 2", "leave 0 6", "impact 0 8", "vanish 2 8", "enter 0 10",
                          "leave 0 14", "enter 0 18", "vanish 0 18"));
  EXPECT_THAT(refusal([&] { (void)world.state(0); }), HasSubstr("it has vanished"));
}

TEST(World, ARayMeetsTheFirstSolidBodyOrWall) {
  World world(two_discs());
  world.advance(6);
  const auto hit = world.cast_ray({7, 5.6}, {20, 5.6});
  ASSERT_TRUE(hit);
  EXPECT_EQ(hit->body, 1U);
  EXPECT_NEAR(hit->distance, 3.2, 1e-12);
  EXPECT_NEAR(hit->normal.x, -0.8, 1e-12);
  EXPECT_FALSE(world.cast_ray({7, 5.6}, {10, 5.6}));
  EXPECT_EQ(world.cast_ray({7, 8}, {7, 30})->wall, "top");
}

TEST(World, BadInputIsRefusedAndChangesNothing) {
  World world(two_discs());
  world.advance(1);
  world.remove(world.add(ball({15, 2})));
  EXPECT_THAT(refusal([&] { world.add(ball({5, 5})); }), HasSubstr("overlaps body 0"));
  EXPECT_THAT(refusal([&] { world.add(ball({50, 5})); }), HasSubstr("outside the walls"));
  EXPECT_THAT(refusal([&] { world.kick(2, {1, 0}); }), HasSubstr("body 2 is not in the world"));
  EXPECT_THAT(refusal([&] { world.remove(3); }), HasSubstr("expected one below 3"));
  EXPECT_THAT(refusal([&] { world.kick(0, {NAN, 0}); }), HasSubstr("nan"));
  EXPECT_THAT(refusal([&] { world.run(0, 1); }), HasSubstr("run_speed"));
  EXPECT_THAT(refusal([&] { world.advance(0.5); }), HasSubstr("found until = 0.5"));
  EXPECT_THAT(refusal([&] { world.restore(World(two_discs()).snapshot()); }),
              HasSubstr("another world"));
  EXPECT_THAT(refusal([&] { world.restore({}); }), HasSubstr("another world"));
  const auto fails_late = [&](const carom::Event& event) {
    if (event.kind == "reflect") throw std::logic_error("the game's own");
    world.add(ball({15, 2}));
    world.kick(0, {-1, 0});
    return true;
  };
  EXPECT_THROW(world.advance(20, fails_late), std::logic_error);
  const auto advances = [&](const carom::Event&) {
    world.advance(30);
    return true;
  };
  EXPECT_THAT(refusal([&] { world.advance(20, advances); }), HasSubstr("its own callback"));
  EXPECT_EQ(world.time(), 1);
  EXPECT_EQ(world.body_count(), 3U);
  EXPECT_THAT(events_of(world, 15), ElementsAre("bounce 0 4", "reflect 1 14"));
  EXPECT_THAT(refusal([] { (void)table({Body::disc({5, 5}, -1)}); }),
              HasSubstr("body 0: found radius = -1"));
}

TEST(World, ABodyThatIsCrushedIsAnErrorThatCanBeMended) {
  for (const double restitution : {0.0, 0.5, 1.0}) {
    Body press = with(Body::box({14, 5}, {2, 8}), {&Body::kinematic});
    press.velocity = {1, 0};
    World world(
        Scene::build({.size = {20, 10}, .restitution = restitution}, {ball({17, 5}), press}));
    EXPECT_NE(refusal([&] { world.advance(6); }), "accepted") << restitution;
    EXPECT_EQ(world.time(), 0);
    world.remove(0);
    world.advance(6);
    EXPECT_EQ(world.state(1).position.x, 20);
  }
}

TEST(World, APileRidesInABucketAndIsNotCrushedUnseenByALid) {
  std::vector<Body> bodies{Body::box({10, 1}, {8, 1}), Body::box({6.5, 9.5}, {1, 16}),
                           Body::box({13.5, 9.5}, {1, 16}), Body::box({10, 16}, {6, 1})};
  for (Body& part : bodies) part.kinematic = true;
  for (int row = 0; row < 6; ++row) {
    for (int k = 0; k < 6; ++k)
      bodies.push_back(Body::disc({7.6 + 0.9 * k + 0.2 * (row % 2), 3.0 + row}, 0.4));
  }
  World world(Scene::build(
      {.size = {50, 50}, .gravity = {0, -10}, .restitution = 0.2, .friction = 0.4}, bodies));
  world.advance(5);
  for (int part = 0; part < 4; ++part) world.set_velocity(part, {1, 2});
  world.advance(9);
  for (const carom::State& state : world.states()) {
    EXPECT_NEAR(state.velocity.x, 1, 0.01);
    EXPECT_NEAR(state.velocity.y, 2, 0.01);
  }
  world.set_velocity(3, {1, -2});
  EXPECT_THAT(refusal([&] { world.advance(14); }), HasSubstr("is crushed by"));
}

TEST(World, ItsTraceHoldsWhatWasNotRolledBack) {
  const std::string path = testing::TempDir() + "carom-world-" + std::to_string(getpid());
  {
    World world(two_discs(), path);
    world.advance(1);
    const World::Snapshot before = world.snapshot();
    world.remove(1);
    world.advance(9);
    world.restore(before);
    world.advance(2);
    world.add(ball({15, 2}, {0, 0.5}));
    world.advance(5);
    world.remove(0);
    world.advance(6);
  }
  carom::Trace trace(path);
  EXPECT_TRUE(trace.finished());
  EXPECT_EQ(trace.end_time(), 6);
  EXPECT_EQ(trace.state(6, 1).position.x, 11);
  EXPECT_EQ(trace.state(6, 2).position.y, 4);
  EXPECT_FALSE(trace.contains(1, 2));
  EXPECT_TRUE(std::isnan(trace.states(5)[0].position.x));
  EXPECT_THAT(refusal([&] { (void)trace.state(1, 2); }), HasSubstr("it appears at t=2"));
  std::filesystem::remove(path);
}

}  // namespace
