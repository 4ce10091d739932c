#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <random>

#include "core/base/errors.hpp"
#include "core/history/replay.hpp"
#include "core/scene/generate.hpp"
#include "format/trace/catalog.hpp"
#include "tests/format/trace/support.hpp"

namespace carom::trace_test {
namespace {

using testing::HasSubstr;

MemoryTrace run_of(const Scene& scene, const Goal& goal, SimulatorOptions options = {}) {
  const auto shared = std::make_shared<const Scene>(scene);
  MemoryTrace run(shared);
  Simulator simulator(shared, &run, options);
  simulator.advance(goal);
  simulator.finish();
  return run;
}

/// Uneven discs with no gravity.
Scene gas_of(std::size_t count) {
  Scene gas = generate_gas({.count = count});
  gas.world.gravity_constant = 0;
  for (std::size_t k = 0; k < count; ++k) {
    gas.bodies[k].radius *= 1 - 0.05 * static_cast<double>(k % 5);
    gas.bodies[k].mass *= 1 + 0.3 * static_cast<double>(k % 7);
  }
  return gas;
}

/// Expects that a run comes back whole, and returns the bytes of its stretches for each event.
double bytes_an_event(const MemoryTrace& run) {
  const auto trace = open_bytes(trace_bytes(run));
  expect_same_chunks(*trace, run);
  std::uint64_t bytes = 0;
  for (const ChunkPlace& place : trace->catalog().places()) {
    if (place.entry.label.kind == FrameKind::stretch) bytes += place.entry.stored_size;
  }
  return static_cast<double>(bytes) / static_cast<double>(run.chunks().back().progress.events);
}

// Any two of 400 discs are 16.3 bits. An offset would add over 4 bytes, and a value over 6.
TEST(Stretches, StoreLittleButThePairOfACollisionWhateverItsLaw) {
  using Change = std::function<void(Scene&)>;
  const auto of_all = [](double Body::* field, double value) -> Change {
    return [=](Scene& scene) {
      for (Body& body : scene.bodies) body.*field = value;
    };
  };
  const std::vector<Change> changes = {[](Scene& /*scene*/) {},
                                       [](Scene& scene) { scene.world.boundary = Boundary::wrap; },
                                       [](Scene& scene) { scene.world.gravity = {0, -1e-4}; },
                                       [](Scene& scene) { scene.world.soft_speed = 1e-3; },
                                       of_all(&Body::restitution, 0.999),
                                       of_all(&Body::friction, 0.002),
                                       [&](Scene& scene) {
                                         scene.world.rotation = true;
                                         of_all(&Body::friction, 0.002)(scene);
                                       }};
  for (std::size_t k = 0; k < changes.size(); ++k) {
    Scene gas = gas_of(400);
    changes[k](gas);
    EXPECT_LT(bytes_an_event(run_of(gas, {.listed = 12'000})), 3) << "change " << k;
  }
}

TEST(Stretches, StoreTheValuesOfWhatFitsNoFormula) {
  Scene gas = gas_of(100);
  gas.world.drag = 1e-3;
  gas.bodies[0].shape = Shape::box;
  gas.bodies[0].size = Vec2{1, 1} * std::exchange(gas.bodies[0].radius, 0);
  EXPECT_GT(bytes_an_event(run_of(gas, {.listed = 500})), 4);
}

// Each has four terms or more, which as doubles would be 64 bytes.
TEST(Stretches, StoreARenewalInWeakGravityInAFewBytes) {
  Scene gas = gas_of(100);
  gas.world.gravity_constant = 1e-10;
  const MemoryTrace run =
      run_of(gas, {.listed = 150}, {.gravity_method = GravityMethod::individual_series});
  ASSERT_GT(run.chunks().back().progress.events, 3000U);
  EXPECT_LT(bytes_an_event(run), 12);
}

double awkward_number(std::mt19937_64& random, double before) {
  const auto small = static_cast<double>(static_cast<int>(random() % 2001) - 1000);
  switch (random() % 8) {
    case 0:
      return random() % 2 == 0 ? 0.0 : -0.0;
    case 1:
      return small * 0x1p-1074;
    case 2:
      return std::ldexp(small, static_cast<int>(random() % 2000) - 1000);
    case 3:
      return std::bit_cast<double>(random() &
                                   ~(std::uint64_t{1} << 62));  // Any finite one below 2.
    case 4:
      return before;
    default:
      return small * 0x1p-20;
  }
}

TEST(Stretches, KeepEveryBitOfAnyTerms) {
  const auto scene = std::make_shared<const Scene>(gas_of(2));
  std::mt19937_64 random(1);
  Stretch stretch{.progress = {.covers = 1, .events = 20'000, .epochs = 1}, .epochs = {{}}};
  std::array<Vec2, kMaxTerms> terms{};
  for (std::uint64_t k = 0; k < stretch.progress.events; ++k) {
    const auto count = static_cast<std::uint32_t>(random() % (k % 4 == 0 ? kMaxTerms + 1 : 4));
    for (Vec2& term : std::span(terms).first(random() % (count + 1))) {
      term = {awkward_number(random, term.x), awkward_number(random, term.y)};
    }
    stretch.events.push_back({0, BodyId(random() % 2), 0, Renewal{count}});
    stretch.terms.insert(stretch.terms.end(), terms.begin(), terms.begin() + count);
  }
  MemoryTrace run(scene);
  run.write(*run_of(*scene, {.until = 0}).keyframe(0));
  run.write(stretch);

  const auto found = open_bytes(trace_bytes(run))->stretch(1);
  ASSERT_TRUE(found->events == stretch.events);
  EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(found->terms)),
                                 std::as_bytes(std::span(stretch.terms))));
}

TEST(Stretches, AreTheSameInWhateverOrderTheyAreRead) {
  const MemoryTrace run = run_of(gas_of(300), {.listed = 25'000}, {.stretch_size = 200});
  const auto trace = open_bytes(trace_bytes(run));
  trace->set_cache_limit(1);
  const auto expect_same = [&](std::size_t index) {
    if (run.chunks()[index].kind != ChunkKind::stretch) return;
    EXPECT_TRUE(*trace->stretch(index) == *run.stretch(index)) << index;
  };
  for (std::size_t index = run.chunks().size(); index-- > 0;) expect_same(index);

  std::mt19937_64 random(1);
  Replay found(*trace);
  Replay expected(run);
  for (int round = 0; round < 60; ++round) {
    expect_same(random() % run.chunks().size());
    const double time = run.end_time() * std::generate_canonical<double, 53>(random);
    found.seek(time);
    expected.seek(time);
    ASSERT_EQ(found.listed(), expected.listed());
    for (BodyId body = 0; body < 300; ++body)
      ASSERT_TRUE(found.state(body) == expected.state(body));
  }
}

/// A trace with good checksums, in which a head-on collision is named after a keyframe that has the
/// first disc at this speed, and not at 1.
std::unique_ptr<TraceReader> collision_named_at(double speed) {
  const Scene scene{.world = {.size = {100, 100}},
                    .bodies = {{.position = {40, 50}, .velocity = {1, 0}, .radius = 1},
                               {.position = {50.3, 50}, .radius = 1}}};
  const MemoryTrace run = run_of(scene, {.until = 20});
  MemoryTrace other(std::make_shared<const Scene>(scene));
  Keyframe keyframe = *run.keyframe(0);
  keyframe.velocities[0].x = speed;
  other.write(keyframe);

  const Bytes good = trace_bytes(run);
  const ChunkPlace stretch = open_bytes(good)->catalog().places()[1];
  Bytes spliced = trace_bytes(other);
  spliced.resize(open_bytes(spliced)->catalog().places()[0].end());
  spliced.insert(spliced.end(), &good[stretch.offset], &good[stretch.end()]);
  return open_bytes(spliced);
}

TEST(Stretches, APairThatNeverMeetsOrMeetsAtAnotherTimeIsDamage) {
  const auto fault_at = [](double speed) {
    const auto trace = collision_named_at(speed);
    return message_of<DamageError>([&] { Replay(*trace).seek(1); });
  };
  EXPECT_EQ(fault_at(1), "");
  EXPECT_THAT(fault_at(-1), HasSubstr("chunk 1: found event 0 with a pair that does not meet"));
  EXPECT_THAT(fault_at(0), HasSubstr("a pair that does not meet"));
  EXPECT_THAT(fault_at(1.001), HasSubstr("chunk 1: found events at other times"));
}

TEST(Keyframes, HoldNothingOfABodyThatIsAsInTheScene) {
  Scene scene = gas_of(2000);
  for (std::size_t k = 10; k < scene.bodies.size(); ++k) {
    scene.bodies[k].fixed = true;
    scene.bodies[k].velocity = {};
  }
  const MemoryTrace run = run_of(scene, {.listed = 70'000});
  const auto trace = open_bytes(trace_bytes(run));
  expect_same_chunks(*trace, run);
  int keyframes = 0;
  for (const ChunkPlace& place : trace->catalog().places()) {
    if (place.entry.label.kind != FrameKind::keyframe) continue;
    EXPECT_LT(place.entry.stored_size, 1000U);
    ++keyframes;
  }
  EXPECT_GE(keyframes, 2);
}

}  // namespace
}  // namespace carom::trace_test
