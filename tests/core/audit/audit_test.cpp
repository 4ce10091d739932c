#include "core/audit/audit.hpp"

#include <gmock/gmock.h>

#include "core/audit/contact.hpp"
#include "core/base/parallel.hpp"
#include "core/scene/generate.hpp"
#include "core/scene/penetration.hpp"
#include "tests/core/audit/runs.hpp"

namespace carom::audit_test {
namespace {

using testing::HasSubstr;

/// A run in which one body misses all its collisions. Nothing else is wrong with it.
MemoryTrace with_ghost(const Scene& scene, BodyId ghost, double until) {
  Scene haunted = scene;
  haunted.bodies[ghost].collides = false;
  return forge(scene, haunted, until);
}

TEST(Audit, CatchesABulletThatPassesThroughAnyShape) {
  for (const Body& bullet : {disc({10, 50}, {1e6, 0}), box({10, 50}, {1e6, 0})}) {
    for (const Body& target : {disc({50, 51}), box({50, 51}), segment({49, 45}, {52, 55})}) {
      const Scene scene = scene_of({bullet, target});
      EXPECT_EQ(faults_of(run_of(scene, 8e-5)), "");
      EXPECT_THAT(faults_of(with_ghost(scene, 0, 8e-5)), HasSubstr("body 0 and body 1 overlap"));
    }
  }
}

TEST(Audit, FindsTheSameInTheSameOrderOnAnyNumberOfThreads) {
  Scene scene = generate_gas({.count = 400});
  scene.world.gravity_constant = 0;
  scene.bodies[1].position = scene.bodies[0].position + Vec2{scene.bodies[0].radius, 0};
  Scene claimed = scene;
  claimed.bodies[7].restitution = 0.5;
  scene.bodies[9].collides = false;
  const MemoryTrace run = forge(claimed, scene, 200);
  const auto findings_on = [&](std::size_t threads) {
    limit_threads(threads);
    const Findings findings = audit_run(run, Promise::of(claimed)).findings;
    limit_threads(0);
    std::string text = std::to_string(findings.count());
    for (const Finding& finding : findings.earliest()) text += "\n" + finding.message;
    return text;
  };
  const std::string expected = findings_on(1);
  EXPECT_THAT(expected, HasSubstr("overlap by"));
  EXPECT_THAT(expected, HasSubstr("and part at"));
  for (const std::size_t threads : {2U, 7U}) EXPECT_EQ(findings_on(threads), expected);
}

TEST(Findings, OfOneTimeStandInTheOrderOfTheirTurns) {
  Findings findings;
  findings.add(1, "first");
  const Findings::Turn turn = findings.take_turn();
  findings.add(1, "third");
  findings.add(turn, 1, "second");
  EXPECT_EQ(findings.earliest()[1].message, "second");
}

TEST(Audit, TellsADroppedGrazeFromANearMiss) {
  const auto passing_at = [](double height) {
    return with_ghost(scene_of({disc({10, 50 + height}, {1, 0}), disc({50, 50})}), 0, 80);
  };
  EXPECT_THAT(faults_of(passing_at(2 - 1e-6)), HasSubstr("overlap"));
  EXPECT_EQ(faults_of(passing_at(2 + 1e-12)), "");
}

TEST(Audit, CatchesAParabolaThatOnlyItsPeakTakesIntoABody) {
  // Thrown up at 20 m/s against g = 10, the disc rises 20 m.
  const auto under = [](double ceiling) {
    Scene scene = scene_of({disc({50, 10}, {0, 20}), segment({40, ceiling}, {60, ceiling})});
    scene.world.gravity = {0, -10};
    return with_ghost(scene, 1, 3.9);
  };
  EXPECT_THAT(faults_of(under(31 - 1e-5)), HasSubstr("overlap"));
  EXPECT_EQ(faults_of(under(31 + 1e-9)), "");
}

TEST(Audit, CatchesAnOverlapAcrossASeam) {
  Scene scene = scene_of({disc({99.5, 10}, {0, 1}), disc({0.5, 50})});
  scene.world.boundary = Boundary::wrap;
  EXPECT_EQ(faults_of(run_of(scene, 300)), "");
  EXPECT_THAT(faults_of(with_ghost(scene, 0, 80)), HasSubstr("overlap"));
}

TEST(Audit, CatchesABodyOutsideTheWorld) {
  Scene scene = scene_of({disc({90, 50}, {1, 0})});
  Scene open = scene;
  open.world.boundary = Boundary::open;
  EXPECT_THAT(faults_of(forge(scene, open, 9.5)), HasSubstr("body 0 is 0.5 m past the right wall"));
  scene.world.boundary = Boundary::wrap;
  EXPECT_EQ(faults_of(forge(scene, open, 9.5)), "");
  EXPECT_THAT(faults_of(forge(scene, open, 10.5)), HasSubstr("past the right wall"));
}

// Sampling can miss an overlap but cannot invent one, and in a thin gas it misses few.
TEST(Audit, AgreesWithDenseSamplingOnWhatAGhostPassesThrough) {
  int overlaps = 0;
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    Scene scene =
        generate_gas({.count = 60, .area_fraction = 0.01, .radius_spread = 3, .seed = seed});
    if (seed % 2 == 0) scene.world.gravity = {0, -0.01};
    if (seed % 3 == 0) scene.world.boundary = Boundary::wrap;
    const MemoryTrace run = with_ghost(scene, 7, 40);
    const std::string faults = faults_of(run);
    Replay replay(run);
    for (int sample = 0; sample <= 400; ++sample) {
      replay.seek(sample / 10.0);
      for (BodyId other = 0; other < scene.bodies.size(); ++other) {
        const Vec2 apart =
            nearest_image(scene.world, replay.state(7).position - replay.state(other).position);
        if (other == 7 || penetration(scene.bodies[7], apart, scene.bodies[other], {}) <= 0)
          continue;
        ++overlaps;
        EXPECT_THAT(faults,
                    HasSubstr("body " + std::to_string(std::min(other.index(), 7U)) + " and body " +
                              std::to_string(std::max(other.index(), 7U)) + " overlap"));
      }
    }
  }
  EXPECT_GT(overlaps, 10);
}

TEST(Audit, ExcusesAnOverlapFromTheStartOnlyUntilThePairHasParted) {
  Scene scene = scene_of({disc({50, 50}, {-1, 0}), disc({51, 50})});
  EXPECT_EQ(faults_of(run_of(scene, 300)), "");
  EXPECT_EQ(faults_of(with_ghost(scene, 1, 90)), "");
  EXPECT_THAT(faults_of(with_ghost(scene, 1, 110)), HasSubstr("overlap"));
}

TEST(Audit, CatchesAnImpulseThatBreaksTheScenesLaws) {
  Scene scene = scene_of({disc({40, 50}, {1, 0}), disc({50, 51})});
  set_materials(scene, 0.5, 0.1);
  EXPECT_EQ(faults_of(run_of(scene, 20)), "");

  Scene other = scene;
  set_materials(other, 0.5 + 1e-8, 0.1);
  EXPECT_THAT(faults_of(forge(scene, other, 20)),
              HasSubstr("event 1, impact of body 0 and body 1: they meet at"));
  set_materials(other, 0.5, 0.2);
  EXPECT_THAT(faults_of(forge(scene, other, 20)), HasSubstr("their slip"));
  other = scene;
  other.bodies[0].radius = 1.001;
  EXPECT_THAT(faults_of(forge(scene, other, 20)), HasSubstr("m apart"));
}

TEST(Audit, CatchesAWrongUniformGravity) {
  const Scene scene = scene_of({disc({40, 50}, {0, 0.2}), disc({60, 50}, {0, -0.2})});
  Scene other = scene;
  other.world.gravity = {0, -1e-3};
  EXPECT_THAT(faults_of(forge(scene, other, 10)), HasSubstr("does not follow gravity"));
}

TEST(Audit, CatchesInputsThatAreMissingOrMadeUp) {
  const Scene still = scene_of({disc({50, 50})});
  Scene kicked = still;
  kicked.inputs = {{.time = 1, .kick = {1, 0}}};
  EXPECT_EQ(faults_of(run_of(kicked, 2)), "");
  EXPECT_THAT(faults_of(forge(kicked, still, 2)), HasSubstr("input for body 0 is missing"));
  EXPECT_THAT(faults_of(forge(still, kicked, 2)), HasSubstr("such an input"));

  Scene played = still;
  played.player = Player{.kick = {1, 0}};
  EXPECT_EQ(faults_of(forge(played, kicked, 2)), "");
}

TEST(Audit, CatchesAKeyframeThatDisagreesWithReplay) {
  const MemoryTrace run = run_of(generate_gas({.count = 20}), 4000, {.stretch_size = 64});
  EXPECT_EQ(faults_of(run), "");
  int later_keyframes = 0;
  const MemoryTrace changed = edited<Keyframe>(run, [&](Keyframe& keyframe) {
    if (keyframe.time.high == 0) return;
    ++later_keyframes;
    keyframe.velocities[3].x = just_before(keyframe.velocities[3].x);
  });
  ASSERT_GT(later_keyframes, 0);
  EXPECT_THAT(faults_of(changed), HasSubstr("a keyframe has body 3"));
}

TEST(Audit, PassesCrowds) {
  EXPECT_EQ(faults_of(run_of(generate_gas({.count = 300, .radius_spread = 10, .giant = 40}), 20)),
            "");
  EXPECT_EQ(faults_of(run_of(generate_gas({.count = 500, .area_fraction = 1e-5}), 1e5)), "");
  Scene attracting = generate_gas({.count = 200});
  attracting.world.gravity_constant = 1e-3;
  EXPECT_EQ(faults_of(run_of(attracting, 0.5)), "");
}

TEST(EnergyBalance, BooksAnImpactAndAKick) {
  Scene scene = scene_of({disc({40, 50}, {2, 0}), disc({50, 50})});
  set_materials(scene, 0.5, 0);
  scene.inputs = {{.time = 6, .body = 0, .kick = {0, 3}}};
  const EnergyBalance balance = energy_balance(run_of(scene, 7));
  // Half the reduced mass, times the approach squared, times 1 - e^2.
  EXPECT_NEAR(balance.ledger.lost_in_impacts, 0.25 * 4 * 0.75, 1e-14);
  EXPECT_NEAR(balance.ledger.added_by_inputs, 4.5, 1e-14);
  EXPECT_EQ(balance.end.momentum, (Vec2{2, 3}));
  EXPECT_LT(balance.relative_drift(), 1e-15);
}

TEST(EnergyBalance, BooksFrictionAndDrag) {
  Scene scene = scene_of({disc({10, 1}, {4, 0})});
  scene.world.drag = 0.5;
  EXPECT_NEAR(energy_balance(run_of(scene, 2)).ledger.lost_to_resistance, 8 * (1 - std::exp(-2)),
              1e-13);

  scene.world.drag = 0;
  scene.world.gravity = {0, -10};
  set_materials(scene, 0, 0.1);
  const EnergyBalance balance = energy_balance(run_of(scene, 10));
  EXPECT_NEAR(balance.ledger.lost_to_resistance, 8, 1e-13);
  EXPECT_LT(balance.relative_drift(), 1e-14);
}

TEST(EnergyBalance, BooksTheLiftOfAWrap) {
  Scene scene = scene_of({disc({50, 10})});
  scene.world.boundary = Boundary::wrap;
  scene.world.gravity = {0, -10};
  // It falls 125 m, so it is lifted by 100 m twice.
  EXPECT_NEAR(energy_balance(run_of(scene, 5)).ledger.added_by_wraps, 2000, 1e-10);
}

TEST(ContactOf, GivesThePointAndTheImpulseOnTheFirstBody) {
  Scene scene = scene_of({disc({40, 50}, {1, 0}), disc({50, 50}, {}, 2)});
  scene.bodies[0].mass = 1e20;
  const MemoryTrace run = run_of(scene, 32);
  Replay replay(run);
  const EventContact hit = contact_of(scene, *replay.step());
  EXPECT_EQ(hit.point, (Vec2{48, 50}));
  EXPECT_NEAR(hit.impulse.x, -2, 1e-15);
  const EventContact wall = contact_of(scene, *replay.step());
  EXPECT_EQ(wall.point, (Vec2{100, 50}));
  EXPECT_NEAR(wall.impulse.x, -4, 1e-15);
}

}  // namespace
}  // namespace carom::audit_test
