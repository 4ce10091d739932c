#include "core/audit/compare.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <utility>

#include "core/audit/distance.hpp"
#include "core/scene/generate.hpp"
#include "tests/core/audit/runs.hpp"
#include "tests/core/history/turning_run.hpp"

namespace carom::audit_test {
namespace {

using Kind = EventDifference::Kind;

/// Disc 0 hits disc 1 at t=8, off centre. Disc 2 stands by.
Scene hit() { return scene_of({disc({40, 50}, {1, 0}), disc({49.6, 51.2}), disc({20, 20})}); }

Kind kind_of_difference(const Scene& a, const Scene& b) {
  return first_event_difference(run_of(a, 70), run_of(b, 70)).value().kind;
}

TEST(FirstDifference, IgnoresChunksColoursAndQueries) {
  const Scene scene = generate_gas({.count = 20});
  Scene restyled = scene;
  restyled.bodies[0].color = {1, 2, 3};
  restyled.queries = {{1, 1}};
  EXPECT_FALSE(first_difference(run_of(scene, 300), run_of(restyled, 300, {.stretch_size = 16})));
}

TEST(FirstDifference, FindsAShorterRunToBeAPrefix) {
  const Parting parting = first_difference(run_of(hit(), 90), run_of(hit(), 8.5)).value();
  EXPECT_EQ(parting.cause, Parting::Cause::end);
  EXPECT_EQ(parting.time, 8.5);
}

TEST(FirstDifference, NoticesAChangedPathWithNoEvent) {
  Scene scene = scene_of({disc({40, 50}, {0, 0.2}), disc({60, 50}, {0, -0.2})});
  scene.world.gravity_constant = 1;
  Scene other = scene;
  other.world.gravity_constant = 1 + 1e-12;
  const MemoryTrace a = run_of(scene, 50);
  const MemoryTrace b = forge(scene, other, 50);
  EXPECT_EQ(first_difference(a, b).value().cause, Parting::Cause::path);
  EXPECT_FALSE(first_event_difference(a, b));
  EXPECT_FALSE(first_excess(a, b, 1e-9));
  EXPECT_TRUE(first_excess(a, b, 1e-15));
}

TEST(FirstDifference, NamesWhatDiffersBetweenScenes) {
  Scene heavier = hit();
  heavier.bodies[2].mass = 2;
  EXPECT_EQ(scene_difference(hit(), heavier), "body 2's mass is 1 against 2");
}

TEST(FirstDifference, NamesTheKeysOfRotation) {
  const auto difference = [](void (*change)(Scene&)) {
    Scene scene = hit();
    change(scene);
    return scene_difference(hit(), scene).value_or("none");
  };
  EXPECT_EQ(difference([](Scene& s) { s.world.rotation = true; }),
            "rotation is false against true");
  EXPECT_EQ(difference([](Scene& s) { s.world.deceleration = 2; }), "deceleration is 0 against 2");
  EXPECT_EQ(difference([](Scene& s) { s.world.rolling_resistance = 2; }),
            "rolling_resistance is 0 against 2");
  EXPECT_EQ(difference([](Scene& s) { s.bodies[1].rolling_resistance = 2; }),
            "body 1's rolling_resistance is 0 against 2");
  EXPECT_EQ(difference([](Scene& s) { s.bodies[1].spin = 2; }), "body 1's spin is 0 against 2");
  EXPECT_EQ(difference([](Scene& s) { s.bodies[1].inertia = 1; }),
            "body 1's inertia is 0.5 against 1");
  EXPECT_EQ(difference([](Scene& s) { s.bodies[1].inertia = 0.5; }), "none");
}

TEST(FirstDifference, NoticesSpinsOfEventsAndAnglesOfKeyframes) {
  const auto parting = [](const Turning& other) {
    const Parting found = first_difference(turning_run(), turning_run(other)).value();
    return std::pair(found.cause, found.time);
  };
  EXPECT_FALSE(first_difference(turning_run(), turning_run()));
  EXPECT_EQ(parting({.first_angle = 1}), std::pair(Parting::Cause::spin, 0.0));
  EXPECT_EQ(parting({.passed_on = -2}), std::pair(Parting::Cause::event, 2.0));
  EXPECT_EQ(parting({.braking = 2}), std::pair(Parting::Cause::spin, 4.0));
}

TEST(FirstEventDifference, WeighsASpinByTheSpeedOfTheRim) {
  const auto difference = [](double passed_on) {
    return first_event_difference(turning_run(), turning_run({.passed_on = passed_on})).value();
  };
  EXPECT_EQ(difference(-1 - 1e-12).kind, Kind::rounding);
  EXPECT_EQ(difference(-2).kind, Kind::values);
  // 1 m/s, of the centre's 1 m/s and the rim's 4 m/s before the impact.
  EXPECT_EQ(difference(-2).error, 0.2);
}

TEST(FirstEventDifference, TellsRoundingFromOtherValuesPartnersAndMissingEvents) {
  Scene other = hit();
  other.bodies[0].velocity.x += 1e-12;
  EXPECT_EQ(kind_of_difference(hit(), other), Kind::rounding);
  other.bodies[0].velocity.x += 1e-3;
  EXPECT_EQ(kind_of_difference(hit(), other), Kind::values);

  other = hit();
  std::swap(other.bodies[1], other.bodies[2]);
  EXPECT_EQ(kind_of_difference(hit(), other), Kind::partner);

  other = hit();
  other.bodies[1].position.y = 70;
  EXPECT_EQ(kind_of_difference(hit(), other), Kind::only_in_a);
  EXPECT_EQ(kind_of_difference(other, hit()), Kind::only_in_b);
}

TEST(FirstEventDifference, TakesTwoEventsThatSwapByARoundingForTheSame) {
  Scene scene = scene_of({disc({90, 20}, {1, 0}), disc({90, 60}, {1, 0})});
  Scene other = scene;
  other.bodies[1].velocity.x += 1e-14;
  EXPECT_EQ(kind_of_difference(scene, other), Kind::order);
}

TEST(FirstExcess, AcceptsACollisionThatComesAMomentLater) {
  Scene nudged = hit();
  nudged.bodies[0].velocity.x += 1e-12;
  for (const double until : {8.0, 16.0, 200.0}) {
    EXPECT_FALSE(first_excess(run_of(hit(), until), run_of(nudged, until), 1e-9)) << until;
  }
}

TEST(FirstExcess, SeesADetourBetweenEvenSamples) {
  const Scene still = scene_of({disc({50, 50}, {1e-3, 0})});
  Scene detour = still;
  detour.inputs = {{.time = 500.25, .kick = {0, 8}},
                   {.time = 500.375, .kick = {0, -16}},
                   {.time = 500.5, .kick = {0, 8}}};
  const Excess excess = first_excess(run_of(still, 1e4), run_of(detour, 1e4), 1e-3).value();
  EXPECT_GT(excess.time, 500.25);
  EXPECT_LT(excess.time, 500.5);
}

TEST(FirstExcess, SeesAVelocityThatHasNotYetMovedABodyFar) {
  Scene nudged = hit();
  nudged.bodies[0].velocity.x += 1e-6;
  const Excess excess = first_excess(run_of(hit(), 1e-3), run_of(nudged, 1e-3), 1e-9).value();
  EXPECT_EQ(excess.quantity, Compared::velocity);
  EXPECT_EQ(excess.body, 0U);
}

TEST(FirstExcess, TakesAnglesAndSpinsAtTheRim) {
  // A radian moves the rim by 1/20 of the world.
  const Excess turned = first_excess(turning_run(), turning_run({.first_angle = 1}), 0.04).value();
  EXPECT_EQ(turned.quantity, Compared::angle);
  EXPECT_EQ(turned.fraction, 0.05);
  EXPECT_FALSE(first_excess(turning_run(), turning_run({.first_angle = 1}), 0.06));

  const Excess spun = first_excess(turning_run(), turning_run({.passed_on = -2}), 0.01).value();
  EXPECT_EQ(spun.quantity, Compared::spin);
  // The root mean square of the two discs' speeds is largest at the start.
  EXPECT_DOUBLE_EQ(spun.fraction, 1 / std::sqrt((1 + 4 * 4) / 2.0));
}

TEST(DistanceGrowth, HasAnglesAndSpins) {
  const Distance last = distance_growth(turning_run(), turning_run({.braking = 2}), 0).back();
  // 1 rad/s^2 more, for 2 s.
  EXPECT_EQ(last.spin.size, 2);
  EXPECT_EQ(last.angle.size, 2);
  EXPECT_EQ(last.position.size, 0);
}

TEST(DistanceGrowth, IsLinearInFreeFlight) {
  Scene nudged = hit();
  nudged.bodies[2].velocity.y = 0.25;
  const std::vector<Distance> rows = distance_growth(run_of(hit(), 4), run_of(nudged, 4), 0);
  ASSERT_EQ(rows.back().time, 4);
  for (const Distance& row : rows) {
    EXPECT_EQ(row.position.size, 0.25 * row.time);
    EXPECT_EQ(row.velocity.body, 2U);
  }
}

}  // namespace
}  // namespace carom::audit_test
