// The public header, through the shared library alone.

#include <gtest/gtest.h>
#include <unistd.h>

#include <carom/carom.hpp>
#include <filesystem>

namespace {

using Kind = carom::Error::Kind;

// Equal discs of radius 1 and mass 2. The first hits the second at t = 4 and stops; the second
// meets the right wall at t = 14.
constexpr std::string_view kTwoDiscs = R"(
[world]
size = [20, 10]
[[body]]
position = [3, 5]
velocity = [1, 0]
radius = 1
mass = 2
[[body]]
position = [9, 5]
radius = 1
mass = 2
)";

template <class Action>
std::optional<Kind> error_of(Action action) {
  try {
    action();
  } catch (const carom::Error& error) {
    return error.kind();
  }
  return std::nullopt;
}

class Library : public testing::Test {
 protected:
  Library() { scene.record(path, 15); }
  ~Library() override { std::filesystem::remove(path); }

  const carom::Scene scene = carom::Scene::parse(kTwoDiscs);
  const std::string path = testing::TempDir() + "carom-library-" + std::to_string(getpid());
};

TEST_F(Library, AnswersInAnyOrder) {
  carom::Trace trace(path);
  EXPECT_EQ(trace.body_count(), 2U);
  EXPECT_EQ(trace.event_count(), 2U);
  EXPECT_EQ(trace.end_time(), 15);
  EXPECT_EQ(trace.state(15, 1).position.x, 18);
  EXPECT_EQ(trace.state(1, 0).position.x, 4);
  EXPECT_EQ(trace.states(4).at(1).velocity.x, 1);
}

TEST_F(Library, WalksTheEvents) {
  carom::Trace trace(path);
  std::vector<carom::Event> events;
  trace.walk_events([&](const carom::Event& event) {
    EXPECT_EQ(trace.state(0, 0).position.x, 3);
    events.push_back(event);
    return true;
  });
  ASSERT_EQ(events.size(), 2U);
  EXPECT_EQ(events[0].time, 4);
  EXPECT_EQ(events[0].second, 1U);
  EXPECT_EQ(events[0].point.x, 8);
  EXPECT_EQ(events[0].impulse.x, -2);
  EXPECT_EQ(events[1].wall, "right");
  EXPECT_FALSE(events[1].second);

  std::vector<std::uint64_t> numbers;
  const auto take_one = [&](const carom::Event& event) {
    numbers.push_back(event.number);
    return false;
  };
  trace.walk_events(take_one);
  trace.walk_events(take_one, 14, 14);
  trace.walk_events(take_one, 5, 13);
  EXPECT_EQ(numbers, (std::vector<std::uint64_t>{1, 2}));
}

TEST_F(Library, TellsHowABodyTurns) {
  EXPECT_EQ(carom::Trace(path).rotation(5, 1).spin, 0);

  carom::Scene::parse(R"(
world = { size = [10, 10], rotation = true }
body = [{ position = [5, 5], radius = 1, spin = -2.5 }]
)")
      .record(path, 4);
  carom::Trace trace(path);
  const auto [angle, spin] = trace.rotation(4, 0);
  EXPECT_EQ(angle, -10);
  EXPECT_EQ(spin, -2.5);
  EXPECT_EQ(error_of([&] { (void)trace.rotation(1, 1); }), Kind::input);
  EXPECT_EQ(error_of([&] { (void)trace.rotation(5, 0); }), Kind::input);
}

TEST_F(Library, TellsKindsOfErrorApart) {
  EXPECT_EQ(error_of([] { (void)carom::Scene::parse("[world]\nsize = 1"); }), Kind::input);
  EXPECT_EQ(error_of([&] { scene.record(path, -1); }), Kind::input);
  EXPECT_EQ(error_of([&] { (void)carom::Trace(path).state(1, 2); }), Kind::input);
  EXPECT_EQ(error_of([&] { (void)carom::Trace(path).state(16, 0); }), Kind::input);
  EXPECT_EQ(error_of([&] { carom::Trace(path + ".absent"); }), Kind::io);

  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 1);
  EXPECT_EQ(error_of([&] { (void)carom::Trace(path).state(16, 0); }), Kind::damage);
}

TEST_F(Library, MeasuresASceneAndItsTraceAlike) {
  // The wall takes an impulse of 4, once in 15 s, and the walls are 60 m long.
  const carom::Measurement found = carom::Trace(path).measure("pressure");
  EXPECT_NEAR(found.values.at("pressure"), 4.0 / 15 / 60, 1e-15);
  EXPECT_EQ(found.warnings.size(), 1U);
  EXPECT_EQ(scene.measure("msd", {.until = 15}).columns, carom::Trace(path).measure("msd").columns);
  EXPECT_EQ(error_of([&] { (void)scene.measure("entropy", {.until = 1}); }), Kind::input);
  EXPECT_EQ(error_of([&] { (void)scene.measure("msd"); }), Kind::input);
  EXPECT_EQ(error_of([&] { (void)carom::Scene::gas({.area_fraction = 0.9}); }), Kind::input);
}

TEST_F(Library, AHookEndsEachLongCallAndLosesNothing) {
  struct Enough {};
  const carom::Scene gas = carom::Scene::gas({.count = 100, .area_fraction = 0.6});
  carom::World world(gas);
  world.advance(1);
  const double x = world.state(7).position.x;
  {
    int calls = 0;
    const carom::ProgressHook hook([&calls](double done) {
      EXPECT_TRUE(done >= 0 && done <= 1) << done;
      if (++calls % 4 == 0) throw Enough{};
    });
    EXPECT_THROW(gas.record(path, 1e5), Enough);
    EXPECT_THROW((void)gas.measure("pressure", {.until = 1e5}), Enough);
    EXPECT_THROW(world.advance(1e5), Enough);
    EXPECT_THROW(world.advance(1e5, [](const carom::Event&) { return true; }), Enough);
    calls = 3;
    EXPECT_THROW(carom::Trace(path).walk_events([](const carom::Event&) { return true; }), Enough);
  }
  EXPECT_EQ(world.time(), 1);
  EXPECT_EQ(world.state(7).position.x, x);
  carom::Trace trace(path);
  EXPECT_TRUE(trace.finished());
  world.advance(trace.end_time());
  EXPECT_EQ(world.state(7).position.x, trace.state(trace.end_time(), 7).position.x);
}

}  // namespace
