#include "core/measure/measure.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <tuple>

#include <gmock/gmock.h>

#include "core/base/errors.hpp"
#include "core/history/memory_trace.hpp"
#include "core/history/replay.hpp"
#include "core/measure/standard_error.hpp"
#include "core/numbers/random.hpp"
#include "core/scene/generate.hpp"
#include "tests/core/engine/runs.hpp"

namespace carom {
namespace {

using std::numbers::pi;
using test::disc;
using test::fixed;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

Measured measure(const Scene& scene, const MeasureRequest& request) {
  return measure_scene(std::make_shared<const Scene>(scene), request);
}

MemoryTrace recorded(const Scene& scene, double until) {
  const auto shared = std::make_shared<const Scene>(scene);
  MemoryTrace trace(shared);
  Simulator simulator(shared, &trace, {.stretch_size = 100});
  simulator.advance({.until = until});
  simulator.finish();
  return trace;
}

double value(const Measured& found, const std::string& name) {
  return std::map(found.values.begin(), found.values.end()).at(name);
}

std::vector<double> column(const Measured& found, const std::string& name) {
  return std::map(found.columns.begin(), found.columns.end()).at(name);
}

Scene torus_gas(std::size_t count, double area_fraction, std::uint64_t seed = 1) {
  return generate_gas(
      {.count = count, .area_fraction = area_fraction, .seed = seed, .boundary = Boundary::wrap});
}

/// Bodies that meet nothing, anywhere, with Maxwell's velocities at kT = 1.
Scene ideal_gas(std::size_t count, Vec2 size, Boundary boundary) {
  Scene scene{.world = {.size = size, .boundary = boundary}};
  Random random(5);
  for (std::size_t k = 0; k < count; ++k) {
    const double mass = k % 2 == 0 ? 1 : 9;
    const Vec2 place{random.uniform(0.01, size.x - 0.01), random.uniform(0.01, size.y - 0.01)};
    scene.bodies.push_back(disc(place, random.normal_pair() / std::sqrt(mass),
                                boundary == Boundary::walls ? 1e-9 : 0, mass));
  }
  return scene;
}

// Li, Nishikawa, Höllmer, Carillo, Maggs and Krauth (2022).
TEST(Pressure, IsThePublishedOneOfHardDiscs) {
  for (const auto& [count, until, published] :
       {std::tuple{224U, 1000.0, 7.979479}, std::tuple{870U, 300.0, 7.986779}}) {
    const Measured found = measure(torus_gas(count, 0.67), {.from = 50, .until = until});
    EXPECT_NEAR(value(found, "pressure"), published, 3 * value(found, "pressure_error")) << count;
    EXPECT_LT(value(found, "pressure_error"), 3e-3 * published);
    EXPECT_NEAR(value(found, "temperature"), 1, 1e-11);
    EXPECT_NEAR(value(found, "pressure"), 4 * 0.67 / pi * value(found, "compressibility"), 1e-9);
  }
}

// The partition function of two discs is A (A - πσ²), so the count of degrees of freedom shows.
TEST(Pressure, OfTwoDiscsOnATorusIsExactWhateverTheirDriftAndMasses) {
  const Scene scene{
      .world = {.size = {3, 2.5}, .boundary = Boundary::wrap},
      .bodies = {disc({0.7, 0.6}, {3, 0.4}, 0.4, 1), disc({2, 1.7}, {2.2, 1}, 0.6, 5)}};
  const Measured found = measure(scene, {.until = 1e5});
  EXPECT_NEAR(value(found, "compressibility"), (1 + 7.5 / (7.5 - pi)) / 2,
              3 * value(found, "compressibility_error"));
  EXPECT_LT(value(found, "compressibility_error"), 0.005);
  EXPECT_NEAR(value(found, "temperature"), 5.0 / 6 / 2, 1e-9);
}

TEST(Pressure, BetweenWallsIsTheirImpulseOverTimeAndLength) {
  // It hits a side each 5 s with an impulse of 8, and the floor or the roof each 4 s with one of 4.
  Scene scene{.world = {.size = {12, 6}}, .bodies = {disc({3, 3}, {2, 1}, 1, 2)}};
  EXPECT_NEAR(value(measure(scene, {.until = 2000}), "pressure"), (8.0 / 5 + 4.0 / 4) / 36, 1e-12);

  // One hit at t = 4 halves its speed, which takes an impulse of 6 and leaves a quarter of the
  // heat.
  scene.bodies[0].velocity.y = 0;
  scene.world.restitution = 0.5;
  const Measured cooled = measure(scene, {.until = 10});
  EXPECT_NEAR(value(cooled, "pressure"), 6.0 / 10 / 36, 1e-12);
  EXPECT_NEAR(value(cooled, "temperature"), (4 * 4 + 1 * 6) / 10.0, 1e-12);
}

// Where friction acts, an impulse is not along the line of centres, and only its normal part
// counts.
TEST(Pressure, OfRoughInelasticDiscsIsTheSumOverTheirReplayedVelocities) {
  Scene scene = torus_gas(30, 0.5);
  scene.world.rotation = true;
  for (Body& body : scene.bodies) {
    body.restitution = 0.98;
    body.friction = 0.05;
  }
  const MemoryTrace trace = recorded(scene, 20);
  const double side = scene.world.size.x;
  Replay replay(trace);
  double virial = 0;
  double heat = 29 * 20;  // The integral of the kinetic energy.
  while (const auto event = replay.step()) {
    if (!is_contact(event->event.kind())) continue;
    const Vec2 apart = event->first_before.position - event->second_before.position;
    virial += dot({std::remainder(apart.x, side), std::remainder(apart.y, side)},
                  event->first_after.velocity - event->first_before.velocity);
    heat += (20 - event->time) / 2 *
            (length_squared(event->first_after.velocity) +
             length_squared(event->second_after.velocity) -
             length_squared(event->first_before.velocity) -
             length_squared(event->second_before.velocity));
  }
  const Measured found = measure_run(trace, {});
  EXPECT_NEAR(value(found, "temperature"), heat / 20 / 29, 1e-12);
  EXPECT_NEAR(value(found, "compressibility"), 1 + virial / (2 * 30 * heat / 29), 1e-11);
}

TEST(Pressure, HasAnErrorThatMatchesTheScatterOfSeeds) {
  constexpr int kSeeds = 24;
  std::vector<double> found;
  double claimed = 0;
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
    const Measured one = measure(torus_gas(32, 0.55, seed), {.from = 10, .until = 150});
    EXPECT_THAT(one.warnings, IsEmpty());
    found.push_back(value(one, "compressibility"));
    claimed += value(one, "compressibility_error") / kSeeds;
  }
  const double mean = std::reduce(found.begin(), found.end()) / kSeeds;
  double squares = 0;
  for (const double z : found) squares += (z - mean) * (z - mean);
  // The scatter of so many is itself known to 15%.
  EXPECT_NEAR(std::sqrt(squares / (kSeeds - 1)) / claimed, 1, 0.45);
}

TEST(Pressure, SaysWhenItsErrorCannotBeTrusted) {
  const Measured instant = measure(torus_gas(100, 0.3), {.until = 0.1});
  EXPECT_TRUE(std::isnan(value(instant, "compressibility_error")));
  EXPECT_THAT(instant.warnings, Contains(HasSubstr("too short")));
  EXPECT_THAT(measure(torus_gas(100, 0.3), {.until = 5}).warnings, Contains(HasSubstr("needs 64")));
  Scene cooling = torus_gas(100, 0.3);
  cooling.world.drag = 0.01;
  EXPECT_THAT(measure(cooling, {.until = 100}).warnings, Contains(HasSubstr("drifts")));
  cooling.world.drag = 0;
  for (Body& body : cooling.bodies) body.restitution = 0.9;
  EXPECT_THAT(measure(cooling, {.until = 1e4}).warnings, Contains(HasSubstr("not steady")));

  // A mass below the floor holds a disc on it.
  const Scene attracted{.world = {.size = {9, 9}, .gravity_constant = 1, .restitution = 0},
                        .bodies = {disc({4, 1}, {1, 0}), fixed(disc({4.5, -5}, {}, 0, 100))}};
  EXPECT_THAT(measure(attracted, {.until = 1}).warnings, Contains(HasSubstr("lasting contact")));
}

// Each term keeps 0.6 of the one before, so four of them are worth one.
TEST(StandardError, AllowsForCorrelation) {
  Random random(3);
  std::vector<double> series{0};
  while (series.size() < 40'000)
    series.push_back(0.6 * series.back() + 0.8 * random.normal_pair().x);
  const SeriesMean found = mean_of_series(series);
  EXPECT_NEAR(found.inefficiency, 4, 0.4);
  EXPECT_NEAR(found.error, 0.01, 0.001);
  EXPECT_EQ(mean_of_series(std::vector{2.0, 2.0}).error, 0);
}

TEST(Temperature, FallsByHaffsLaw) {
  constexpr double kFraction = 0.1;
  constexpr double kRestitution = 0.98;
  const Measured found = measure(generate_gas({.count = 2000,
                                               .area_fraction = kFraction,
                                               .boundary = Boundary::wrap,
                                               .restitution = kRestitution}),
                                 {.quantity = Quantity::temperature, .until = 200, .every = 20});
  const double contact = (1 - 7 * kFraction / 16) / ((1 - kFraction) * (1 - kFraction));
  const double rate =
      (1 - kRestitution * kRestitution) * 8 * kFraction * contact / std::sqrt(pi) / 4;
  const std::vector<double> temperatures = column(found, "temperature");
  ASSERT_EQ(temperatures.size(), 11U);
  for (std::size_t k = 0; k < temperatures.size(); ++k) {
    EXPECT_NEAR(temperatures[k] * std::pow(1 + rate * column(found, "time")[k], 2), 1, 0.02) << k;
  }
}

TEST(Temperature, CountsTheBodiesThatAreThereAndTheirSpins) {
  Scene scene{
      .world = {.size = {100, 100}, .rotation = true},
      .bodies = {disc({10, 10}, {3, 0}, 1, 2), disc({50, 50}, {0, 1}, 1, 2), fixed(disc({90, 90}))},
      .inputs = {{.time = 0.2, .body = 1, .kind = InputKind::remove}}};
  scene.bodies[0].spin = 4;
  const Measured found =
      measure(scene, {.quantity = Quantity::temperature, .until = 0.3, .every = 0.1});
  EXPECT_THAT(column(found, "time"), testing::ElementsAre(0, 0.1, 0.2, 0.3));
  EXPECT_THAT(column(found, "temperature"), testing::ElementsAre(5, 5, 9, 9));
  EXPECT_THAT(column(found, "spin_temperature"), testing::ElementsAre(8, 8, 16, 16));
}

TEST(Speeds, OfTwoMassesAreMaxwells) {
  const Measured found =
      measure(ideal_gas(20'000, {9, 9}, Boundary::wrap),
              {.quantity = Quantity::speeds, .until = 0, .bins = 30, .range = 3});
  for (std::size_t bin = 0; bin < 30; ++bin) {
    const double v = column(found, "speed")[bin];
    const double expected = (v * std::exp(-v * v / 2) + 9 * v * std::exp(-9 * v * v / 2)) / 2;
    EXPECT_NEAR(column(found, "maxwell")[bin], expected, 0.02) << v;
    EXPECT_NEAR(column(found, "density")[bin], expected, 0.01 + 4 * std::sqrt(expected / 2000))
        << v;
  }
}

TEST(Speeds, KeepsEverySampleWhenTheGasSpeedsUp) {
  const Scene falling{.world = {.size = {9, 9}, .boundary = Boundary::wrap, .gravity = {0, -1}},
                      .bodies = {disc({3, 3})}};
  const Measured found =
      measure(falling, {.quantity = Quantity::speeds, .until = 100, .every = 0.01, .bins = 7});
  const double width = 2 * column(found, "speed")[0];
  const std::vector<double> density = column(found, "density");
  EXPECT_NEAR(std::reduce(density.begin(), density.end()) * width, 1, 1e-12);
  EXPECT_NEAR(density[1], 0.01, 2e-5);
}

TEST(Rdf, OfAnIdealGasIsOneOnATorusAndBetweenWalls) {
  for (const Boundary boundary : {Boundary::wrap, Boundary::walls}) {
    for (const double range : {1.5, 5.0}) {
      const Measured found = measure(
          ideal_gas(600, {30, 10}, boundary),
          {.quantity = Quantity::rdf, .until = 400, .every = 20, .bins = 3, .range = range});
      EXPECT_THAT(column(found, "g"), testing::Each(testing::DoubleNear(1, 0.04))) << range;
    }
  }
}

// By the virial theorem, Z = 1 + 2 φ g at contact.
TEST(Rdf, OfHardDiscsIsZeroInsideAndGivesThePressureAtContact) {
  const MemoryTrace trace = recorded(torus_gas(300, 0.4), 220);
  const std::vector<double> g =
      column(measure_run(trace, {.quantity = Quantity::rdf, .from = 20, .every = 0.2}), "g");
  EXPECT_THAT(std::span(g).first(20), testing::Each(0));
  EXPECT_NEAR(1 + 0.8 * (15 * g[20] - 10 * g[21] + 3 * g[22]) / 8,
              value(measure_run(trace, {.from = 20}), "compressibility"), 0.06);
}

TEST(Msd, FollowsBodiesRoundATorus) {
  const Scene scene{.world = {.size = {3, 7}, .boundary = Boundary::wrap},
                    .bodies = {disc({1, 1}, {3, -4}, 0), disc({2, 5}, {-3, 4}, 0)}};
  const Measured found = measure(scene, {.quantity = Quantity::msd, .from = 7.3, .until = 107.3});
  for (std::size_t k = 0; k <= 100; ++k) {
    const auto lag = static_cast<double>(k);
    EXPECT_NEAR(column(found, "time")[k], lag, 1e-12);
    EXPECT_NEAR(column(found, "msd")[k], 25 * lag * lag, 1e-8);
  }
  EXPECT_THAT(found.warnings, IsEmpty());

  Scene drifting = scene;
  drifting.bodies[1].velocity = {};
  EXPECT_THAT(measure(drifting, {.quantity = Quantity::msd, .until = 1}).warnings,
              Contains(HasSubstr("50%")));
}

TEST(Measure, ASceneAndItsTraceGiveTheSameBitsHoweverItIsCutUp) {
  Scene dragged = generate_gas({.count = 40, .restitution = 0.97});
  dragged.world.drag = 0.01;
  Scene attracting = generate_gas({.count = 12});
  attracting.world.gravity_constant = 0.01;
  for (const Scene& scene : {torus_gas(40, 0.6), dragged, attracting}) {
    const MemoryTrace trace = recorded(scene, 40);
    for (const std::string_view name : kQuantityNames) {
      const MeasureRequest request{.quantity = quantity_named(name), .from = 21, .until = 39};
      const Measured live = measure(scene, request);
      const Measured replayed = measure_run(trace, request);
      EXPECT_EQ(live.columns, replayed.columns) << name;
      std::vector<std::string> names(live.values.size());
      std::ranges::transform(live.values, names.begin(), &Measured::Value::first);
      EXPECT_EQ(names, value_names(request.quantity));
    }
  }
}

TEST(Measure, RefusesWhatHasNoMeaningWithTheReason) {
  const auto refuses = [](const Scene& scene, MeasureRequest request, const char* reason) {
    request.until = request.until.value_or(1);
    EXPECT_THAT([&] { (void)measure(scene, request); },
                ThrowsMessage<InputError>(HasSubstr(reason)));
  };
  const Scene gas = torus_gas(10, 0.3);
  Scene changed = gas;
  changed.world.boundary = Boundary::open;
  refuses(changed, {}, "open");
  refuses(changed, {.quantity = Quantity::rdf}, "open");
  changed = gas;
  changed.world.gravity = {0, -1};
  refuses(changed, {}, "height");
  changed = gas;
  for (Body& body : changed.bodies) body.velocity = {};
  refuses(changed, {}, "no heat");
  changed.bodies.resize(1);
  refuses(changed, {.quantity = Quantity::temperature}, "no temperature");
  changed.bodies[0].fixed = true;
  refuses(changed, {.quantity = Quantity::msd}, "no body");
  refuses({.world = {.size = {9, 9}}, .bodies = {disc({1, 1}, {1, 0}, 0)}}, {}, "point masses");

  refuses(gas, {.from = 1}, "from = 1");
  refuses(gas, {.from = std::nan("")}, "from = nan");
  refuses(gas, {.every = 0.1}, "every collision");
  refuses(gas, {.quantity = Quantity::msd, .every = 1e-9}, "samples");
  refuses(gas, {.quantity = Quantity::msd, .bins = 5}, "histograms");
  refuses(gas, {.quantity = Quantity::rdf, .range = 3}, "at most 2.5");
  refuses(gas, {.until = 1e9, .max_work = {1e5}}, "over the limit");
}

TEST(Measure, EndsSoonAfterItsCallerThrows) {
  double last = 0;
  const auto give_up = [&last](double done) {
    last = done;
    if (done > 0) throw std::out_of_range("enough");
  };
  EXPECT_THROW((void)measure(torus_gas(100, 0.5), {.until = 1e6, .on_progress = give_up}),
               std::out_of_range);
  EXPECT_LT(last, 0.01);
}

}  // namespace
}  // namespace carom
