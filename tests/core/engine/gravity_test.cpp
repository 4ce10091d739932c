// Mutual gravity by each method, against closed forms, conservation laws and the other methods.

#include <cmath>
#include <numbers>

#include <gtest/gtest.h>

#include "core/audit/energy.hpp"
#include "core/base/errors.hpp"
#include "core/numbers/quantile.hpp"
#include "core/scene/generate.hpp"
#include "tests/core/engine/checks.hpp"
#include "tests/core/engine/random_scenes.hpp"

namespace carom::test {
namespace {

using std::numbers::pi;
using Method = std::optional<GravityMethod>;

Scene space(std::vector<Body> bodies, double gravity_constant = 1) {
  return {.world = {.boundary = Boundary::open, .gravity_constant = gravity_constant},
          .bodies = std::move(bodies)};
}

/// A total mass of 1 on an orbit with a semi-major axis of 1, from its far end. The period is 2 pi.
std::vector<Body> binary(double eccentricity, Vec2 centre = {}) {
  const Vec2 out{(1 + eccentricity) / 2, 0};
  const Vec2 along{0, std::sqrt((1 - eccentricity) / (1 + eccentricity)) / 2};
  return {disc(centre - out, -along, 0, 0.5), disc(centre + out, along, 0, 0.5)};
}

double drift_of(const Outcome& run) { return energy_balance(run.trace).relative_drift(); }

/// The median distance between two runs, over the bodies of the first.
double median_distance(const Outcome& first, const Outcome& second, double time) {
  Replay one(first.trace);
  Replay other(second.trace);
  one.seek(time);
  other.seek(time);
  std::vector<double> distances;
  for (BodyId body = 0; body < first.trace.scene().bodies.size(); ++body) {
    distances.push_back(length(one.state(body).position - other.state(body).position));
  }
  return quantile(distances, 0.5);
}

/// Each kind of series, and whatever the engine chooses, at the default tolerance.
class Series : public testing::TestWithParam<Method> {
 protected:
  static Outcome run_of(Scene scene, double until) {
    return {std::move(scene), until, {.gravity_method = GetParam()}};
  }
};

INSTANTIATE_TEST_SUITE_P(Gravity, Series,
                         testing::Values(Method{}, GravityMethod::joint_series,
                                         GravityMethod::individual_series),
                         [](const auto& test) {
                           if (!test.param) return "Chosen";
                           return test.param == GravityMethod::joint_series ? "Joint"
                                                                            : "Individual";
                         });

TEST_P(Series, TwoDiscsFallTogetherInKeplersTime) {
  const Outcome run = run_of(space({disc({45, 50}, {}, 0.5, 1), disc({55, 50}, {}, 1, 3)}), 20);
  const double share = 1.5 / 10;
  const double time =
      std::sqrt(1000.0 / (2 * 4)) * (std::sqrt(share * (1 - share)) + std::acos(std::sqrt(share)));
  ASSERT_EQ(run.progress.listed, 1U);
  for (const ReplayedEvent& replayed : run.events()) {
    if (is_contact(replayed.event.kind())) {
      EXPECT_NEAR(replayed.time, time, 1e-13);
    }
  }
}

TEST_P(Series, AnEccentricBinaryReturnsAfterEachPeriodAtEveryScale) {
  for (const double metre : {1e-6, 1.0, 1e11}) {
    for (const double second : {1e-9, 1.0, 1e9}) {
      Scene scene = space(binary(0.9, {5, 5}), metre * metre * metre / (second * second));
      for (Body& body : scene.bodies) {
        body = disc(body.position * metre, body.velocity * (metre / second), 1e-3 * metre, 0.5);
      }
      const double until = 10 * 2 * pi * second;
      EXPECT_TRUE(near(run_of(scene, until).state(0, until).position / metre, {4.05, 5}, 1e-12))
          << metre << " m, " << second << " s";
    }
  }
}

// At the closest pass the energies are a million times their sum, so one rounding costs 2e-10.
TEST_P(Series, ANeedleOrbitFarFromTheOriginKeepsItsEnergyToTheRoundingOfItsClosestPass) {
  const Scene scene = space(binary(1 - 1e-6, {1000, -3000}));
  const Outcome run = run_of(scene, 2 * pi);
  EXPECT_LT(drift_of(run), 2e-9);
  EXPECT_TRUE(near(run.state(0, 2 * pi).position, scene.bodies[0].position, 1e-8));
}

// Burrau's problem. Szebehely and Peters (1967) found that the lightest body is thrown out.
TEST_P(Series, ThePythagoreanTripleKeepsItsEnergyThroughEveryPass) {
  const Outcome run = run_of(
      space({disc({1, 3}, {}, 0, 3), disc({-2, -1}, {}, 0, 4), disc({1, -1}, {}, 0, 5)}), 70);
  EXPECT_LT(drift_of(run), 5e-11);
  EXPECT_TRUE(near(run.state(0, 70).position, {6.9335, 20.2618}, 1e-3));
}

// Maxwell's ring turns as a whole, at a rate that follows from a sum over its members.
TEST_P(Series, ARingOfMoonsTurnsRigidly) {
  constexpr int kMoons = 150;
  constexpr double kMass = 1e-7;
  double pull = 1;
  for (int k = 1; k < kMoons; ++k) pull += kMass / (4 * std::sin(pi * k / kMoons));
  const double rate = std::sqrt(pull);
  const auto heading = [](double angle) { return Vec2{std::cos(angle), std::sin(angle)}; };
  Scene scene = space({disc({}, {}, 0.1)});
  for (int k = 0; k < kMoons; ++k) {
    const Vec2 out = heading(2 * pi * k / kMoons);
    scene.bodies.push_back(disc(out, perpendicular(out) * rate, 1e-3, kMass));
  }
  EXPECT_TRUE(near(run_of(scene, 3).state(1, 3).position, heading(3 * rate), 1e-13));
}

// Mutual gravity and collisions cancel in the sum of momenta, which leaves a throw against drag.
TEST_P(Series, TheCentreOfMassFollowsDragUniformGravityAndKicks) {
  Scene scene = random_gas(2, 30, 0.05);
  scene.world.boundary = Boundary::open;
  scene.world.gravity = {0, -1};
  scene.world.drag = 0.5;
  scene.inputs = {{.time = 1, .body = 3, .kick = {2, 1}}};
  const Outcome run = run_of(scene, 2);
  const EnergyBalance balance = energy_balance(run.trace);
  double mass = 0;
  for (const Body& body : scene.bodies) mass += body.mass;
  const Vec2 terminal = scene.world.gravity * (mass / 0.5);
  const Vec2 expected = terminal + (balance.start.momentum - terminal) * std::exp(-1.0) +
                        Vec2{2, 1} * (scene.bodies[3].mass * std::exp(-0.5));
  EXPECT_GT(run.progress.listed, 3U);
  EXPECT_TRUE(near(balance.end.momentum, expected, 1e-12));
}

TEST_P(Series, AFixedBodyAttractsAndStays) {
  const Outcome run = run_of(space({fixed(disc({}, {}, 0.1)), disc({1, 0}, {0, 1}, 0.1, 50)}), 10);
  EXPECT_EQ(run.state(0, 10).position, Vec2{});
  EXPECT_TRUE(near(run.state(1, 10).position, {std::cos(10), std::sin(10)}, 1e-13));
}

TEST_P(Series, TouchingDiscsNeitherSinkNorPart) {
  const Outcome run = run_of(space({disc({4, 5}), disc({6, 5})}, 1e-3), 10);
  EXPECT_EQ(run.progress.listed, 0U);
  EXPECT_TRUE(keeps_apart_and_inside(run));
  EXPECT_TRUE(near(run.state(0, 10).position, {4, 5}, 1e-7));
}

TEST_P(Series, TouchingDiscsOrbitEachOther) {
  const Outcome run = run_of(space({disc({4, 5}, {0, -0.5}), disc({6, 5}, {0, 0.5})}), 40 * pi);
  EXPECT_TRUE(near(run.state(0, 40 * pi).position, {4, 5}, 1e-5));
}

TEST_P(Series, PointMassesThatMeetStopTheRunAtThatTime) {
  Simulator simulator(std::make_shared<Scene>(space({disc({4, 5}, {}, 0), disc({6, 5}, {}, 0)})),
                      nullptr, {.gravity_method = GetParam()});
  EXPECT_THROW(simulator.advance({.until = 10}), WedgedError);
  EXPECT_NEAR(simulator.time(), pi / 2 * std::sqrt(2.0), 1e-12);
}

TEST(Gravity, TheTwoKindsOfSeriesAgreeAmongCollidingDiscs) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    const Scene scene = random_gas(seed, 60, seed % 2 == 0 ? 1e-2 : 1e-7);
    const Outcome joint(scene, 0.5, {.gravity_method = GravityMethod::joint_series});
    const Outcome individual(scene, 0.5, {.gravity_method = GravityMethod::individual_series});
    EXPECT_GT(joint.progress.listed, 5U);
    EXPECT_LT(median_distance(joint, individual, 0.5), 1e-14) << "seed " << seed;
  }
}

TEST(Gravity, EveryMethodKeepsTheTolerance) {
  for (const double gravity_constant : {1e-8, 1e-2}) {
    Scene scene = random_gas(3, 100, gravity_constant);
    const Outcome exact(scene, 0.25);
    for (const double tolerance : {1e-6, 1e-10}) {
      scene.world.tolerance = tolerance;
      for (const GravityMethod method :
           {GravityMethod::joint_series, GravityMethod::individual_series,
            GravityMethod::leapfrog}) {
        const Outcome rough(scene, 0.25, {.gravity_method = method});
        EXPECT_EQ(rough.state(7, 0),
                  (BodyState{scene.bodies[7].position, scene.bodies[7].velocity}));
        EXPECT_LT(median_distance(exact, rough, 0.25), 10 * tolerance)
            << "G " << gravity_constant << ", method " << static_cast<int>(method);
      }
    }
  }
}

// One collision on parabolas errs the energy by about G m^2 / d^3 * (speed * step)^2. Those errors
// must cancel, not add up.
TEST(Gravity, CollisionsOnParabolasLeaveNoSteadyDrift) {
  Scene scene = generate_gas({.count = 64});
  scene.world.gravity_constant = 1e-6;
  scene.world.tolerance = 1e-9;
  const Outcome run(scene, 100, {.gravity_method = GravityMethod::leapfrog});
  const double step = 100 / static_cast<double>(run.progress.epochs);
  const double each = scene.world.gravity_constant * 2 * step * step;
  const auto collisions = static_cast<double>(run.progress.listed);
  ASSERT_FALSE(history_of(run.trace).epochs.back().terms.empty());
  EXPECT_GT(collisions, 5000);
  EXPECT_LT(std::abs(energy_balance(run.trace).drift()), each * std::sqrt(collisions));
}

TEST(Gravity, ASpeckChangesNeitherTheAnswersNorTheWork) {
  for (const double gravity_constant : {1e-10, 1e-2}) {
    const Scene scene = random_gas(3, 128, gravity_constant);
    Scene specked = scene;
    specked.bodies.push_back(disc({1, 1}, {}, 0, 1e-30));
    const auto work_of = [](const Scene& simulated) {
      Simulator simulator(std::make_shared<Scene>(simulated), nullptr);
      simulator.advance({.until = 0.25});
      return simulator.work();
    };
    EXPECT_LT(median_distance(Outcome(scene, 0.25), Outcome(specked, 0.25), 0.25), 1e-14);
    EXPECT_LT(work_of(specked), 2 * work_of(scene));
  }
}

// Its stars leave their cells so soon that series could hardly share a far field.
TEST(Gravity, ATurningGalaxyAtALooseToleranceCostsNoMoreThanByLeapfrog) {
  const auto galaxy = std::make_shared<const Scene>(generate_galaxy({.count = 8000}));
  const auto work_by = [&](Method method) {
    Simulator simulator(galaxy, nullptr, {.gravity_method = method});
    simulator.advance({.until = 0.05});
    return simulator.work();
  };
  EXPECT_LE(work_by({}), work_by(GravityMethod::leapfrog));
}

TEST(Gravity, ATightBinaryShortensOnlyItsOwnSteps) {
  Scene scene = random_gas(5, 100, 1e-2);
  for (Body& body : scene.bodies) body.radius = 0;
  const auto renewals_of = [](const Scene& simulated) {
    std::vector<double> counts(simulated.bodies.size());
    const History history = history_of(Outcome(simulated, 0.25).trace);
    for (const Event& event : history.events) ++counts[event.first];
    for (double& count : counts) count += static_cast<double>(history.epochs.size());
    return counts;
  };
  std::vector<double> before = renewals_of(scene);
  for (const double side : {-1.0, 1.0}) {
    scene.bodies.push_back(disc({30 + side * 5e-5, 10}, {0, side * std::sqrt(0.5)}, 0, 1e-2));
  }
  std::vector<double> after = renewals_of(scene);
  const double of_binary = after.back();
  EXPECT_GT(of_binary, 30 * quantile(after, 0.5));
  EXPECT_LT(quantile(after, 0.5), of_binary / 30 + 2 * quantile(before, 0.5));
}

TEST(Softening, TwoBodiesThatStartInOnePlaceKeepTheirEnergy) {
  Scene scene = space({disc({1, 1}, {2, 1}, 0), disc({1, 1}, {}, 0)});
  scene.world.softening = 0.25;
  for (const GravityMethod method :
       {GravityMethod::joint_series, GravityMethod::individual_series}) {
    EXPECT_LT(std::abs(drift_of(Outcome(scene, 1, {.gravity_method = method}))), 1e-12);
  }
}

}  // namespace
}  // namespace carom::test
