#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "core/audit/totals.hpp"
#include "core/engine/simulator.hpp"
#include "core/history/memory_trace.hpp"
#include "core/numbers/random.hpp"
#include "core/scene/generate.hpp"
#include "tests/viewer/support.hpp"
#include "viewer/state/statistics.hpp"

namespace carom {
namespace {

MemoryTrace run_of(const Scene& scene, double until, std::uint32_t stretch_size = 64) {
  const auto shared = std::make_shared<const Scene>(scene);
  MemoryTrace trace(shared);
  Simulator simulator(shared, &trace, {.stretch_size = stretch_size});
  simulator.advance({.until = until});
  simulator.finish();
  return trace;
}

std::vector<BodyState> states_at(const ChunkSource& source, double time) {
  Replay replay(source);
  replay.seek(time);
  return states_of(replay);
}

std::vector<ReplayedEvent> listed_events(const ChunkSource& source) {
  std::vector<ReplayedEvent> events;
  Replay replay(source);
  while (const std::optional<ReplayedEvent> step = replay.step()) {
    if (is_listed(step->event.kind())) events.push_back(*step);
  }
  return events;
}

/// Counts how often a replay has to fetch a chunk.
class CountingSource final : public ChunkSource {
 public:
  explicit CountingSource(const ChunkSource& source) : source_(source) {}
  [[nodiscard]] const Scene& scene() const override { return source_.scene(); }
  [[nodiscard]] std::span<const ChunkInfo> chunks() const override { return source_.chunks(); }
  [[nodiscard]] std::shared_ptr<const Keyframe> keyframe(std::size_t index) const override {
    return source_.keyframe(index);
  }
  [[nodiscard]] std::shared_ptr<const Stretch> stretch(std::size_t index) const override {
    ++fetches_;
    return source_.stretch(index);
  }
  [[nodiscard]] std::size_t fetches() const { return fetches_; }

 private:
  const ChunkSource& source_;
  mutable std::size_t fetches_ = 0;
};

TEST(Cursor, EverySeekEqualsAFreshReplayBitForBit) {
  Scene scene = generate_gas({.count = 30});
  for (const double constant : {0.0, 1e-3}) {
    scene.world.gravity_constant = constant;
    const MemoryTrace trace = run_of(scene, 20);
    Cursor cursor(trace);
    Random random(1);
    double time = 20;
    for (int seek = 0; seek < 400; ++seek) {
      time = seek % 50 == 49 ? random.uniform(0, 20) : time + random.uniform(-0.05, 0.01);
      time = std::clamp(time, 0.0, 20.0);
      ASSERT_EQ(states_of(cursor.seek(time)), states_at(trace, time)) << time;
    }
  }
}

TEST(Cursor, PlayingBackwardsReplaysFarLessThanSeekingEachFrame) {
  const MemoryTrace trace = run_of(generate_gas({.count = 300}), 20);
  const CountingSource with(trace);
  const CountingSource without(trace);
  Cursor cursor(with);
  Replay replay(without);
  for (int frame = 2000; frame >= 0; --frame) {
    cursor.seek(frame / 100.0);
    replay.seek(frame / 100.0);
    ASSERT_LE(cursor.checkpoints(), 12U);
  }
  EXPECT_LT(10 * with.fetches(), without.fetches());
}

TEST(EventSearch, FindsWhatAWalkThroughAllEventsFinds) {
  const MemoryTrace trace = run_of(generate_gas({.count = 60}), 10);
  const std::vector<ReplayedEvent> events = listed_events(trace);
  ASSERT_GT(events.size(), 200U);
  for (const BodyId body : {BodyId{0}, BodyId{17}, BodyId{59}}) {
    for (std::uint64_t from = 1; from <= events.size(); from += 7) {
      std::optional<EventMark> earlier;
      std::optional<EventMark> later;
      for (const ReplayedEvent& step : events) {
        if (!step.event.involves(body)) continue;
        if (step.number <= from) earlier = {step.number, step.time};
        if (step.number >= from && !later) later = {step.number, step.time};
      }
      for (const bool backwards : {false, true}) {
        EventSearch search(trace, from, backwards, body);
        while (search.proceed()) {
        }
        ASSERT_EQ(search.found(), backwards ? earlier : later);
      }
    }
  }
}

TEST(EventSearch, ReplaysAnEventByItsNumber) {
  const MemoryTrace trace = run_of(generate_gas({.count = 60}), 10);
  const std::vector<ReplayedEvent> events = listed_events(trace);
  Cursor cursor(trace);
  for (auto expected = events.rbegin(); expected != events.rend(); ++expected) {
    const std::optional<ReplayedEvent> found = replay_event(trace, cursor, expected->number);
    ASSERT_TRUE(found);
    ASSERT_EQ(found->event, expected->event);
    ASSERT_EQ(found->first_before, expected->first_before);
  }
  EXPECT_FALSE(replay_event(trace, cursor, 0));
  EXPECT_FALSE(replay_event(trace, cursor, events.size() + 1));
}

std::vector<TrailPiece> pieces_at(Trails& trails, const ChunkSource& source, double time) {
  std::vector<TrailPiece> pieces;
  trails.update(time);
  trails.visit(states_at(source, time), [&](const TrailPiece& piece) { pieces.push_back(piece); });
  return pieces;
}

double total_length(const std::vector<TrailPiece>& pieces) {
  double sum = 0;
  for (const TrailPiece& piece : pieces) sum += length(piece.to - piece.from);
  return sum;
}

TEST(Trails, ReachTheWallAndAreAsLongAsThePath) {
  const MemoryTrace trace = run_of(shuttle_scene(), 20);
  Trails trails(trace, 3.3, std::nullopt);
  const std::vector<TrailPiece> pieces = pieces_at(trails, trace, 7.5);
  double rightmost = 0;
  for (const TrailPiece& piece : pieces) rightmost = std::max(rightmost, piece.to.x);
  EXPECT_EQ(rightmost, 9);
  EXPECT_EQ(pieces.back().to, (Vec2{7.5, 5}));
  EXPECT_NEAR(total_length(pieces), 3.3, 0.02);
}

TEST(Trails, AreTheSameAfterPlayingReversingOrJumping) {
  const MemoryTrace trace = run_of(generate_gas({.count = 20}), 20);
  Trails jumped(trace, 2, std::nullopt);
  Trails played(trace, 2, std::nullopt);
  Trails reversed(trace, 2, std::nullopt);
  jumped.update(3);
  for (int frame = 0; frame < 300; ++frame) {
    played.update(frame / 30.0);
    reversed.update(20 - frame / 30.0);
  }
  const std::vector<TrailPiece> expected = pieces_at(jumped, trace, 10);
  ASSERT_GT(expected.size(), 1000U);
  for (Trails* trails : {&played, &reversed}) {
    EXPECT_TRUE(std::ranges::equal(pieces_at(*trails, trace, 10), expected,
                                   [](const TrailPiece& a, const TrailPiece& b) {
                                     return a.body == b.body && a.from == b.from && a.to == b.to;
                                   }));
  }
}

TEST(Trails, DoNotCrossTheWorldAtASeam) {
  Scene scene = shuttle_scene();
  scene.world.boundary = Boundary::wrap;
  const MemoryTrace trace = run_of(scene, 20);
  Trails trails(trace, 4, std::nullopt);
  EXPECT_NEAR(total_length(pieces_at(trails, trace, 9.01)), 4, 0.02);
}

TEST(Trails, OfACrowdAreASampleThatHoldsTheFavourite) {
  const MemoryTrace trace = run_of(generate_gas({.count = 3000}), 0.5);
  Trails trails(trace, 0.2, BodyId{1234});
  std::vector<int> seen(3000);
  for (const TrailPiece& piece : pieces_at(trails, trace, 0.5)) seen[piece.body] = 1;
  EXPECT_EQ(seen[1234], 1);
  EXPECT_LE(std::reduce(seen.begin(), seen.end()), Trails::kMostBodies + 1);
}

TEST(Statistics, FewEventsAreCountedAtTheirExactTimes) {
  EXPECT_EQ(event_density(run_of(shuttle_scene(), 25), 25, 5), (std::vector<float>{0, 1, 1, 0, 1}));
}

TEST(Statistics, ManyEventsAreCountedFromTheIndexAlone) {
  const MemoryTrace trace = run_of(generate_gas({.count = 100}), 40);
  std::vector<float> exact(8);
  for (const ReplayedEvent& event : listed_events(trace)) ++exact[static_cast<int>(event.time / 5)];
  const CountingSource source(trace);
  const std::vector<float> density = event_density(source, 40, 8);
  EXPECT_EQ(source.fetches(), 0U);
  for (std::size_t bin = 0; bin < 8; ++bin) EXPECT_NEAR(density[bin], exact[bin], exact[bin] / 10);
}

TEST(Statistics, TheHistogramLeavesOutFixedBodiesAndKeepsFastOnes) {
  const Scene scene{
      .bodies = {{.velocity = {3, 4}}, {}, {.fixed = true}, {.velocity = {1e300, 0}}}};
  EXPECT_EQ(speed_histogram(scene, starting_states(scene), 8, 4), (std::vector<float>{1, 0, 1, 1}));
}

}  // namespace
}  // namespace carom
