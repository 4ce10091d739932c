// The audit of mutual gravity, shown lawful runs of every method and runs under another law.

#include <gmock/gmock.h>

#include "tests/core/audit/runs.hpp"
#include "tests/core/engine/random_scenes.hpp"

namespace carom::audit_test {
namespace {

using testing::ContainsRegex;

struct Way {
  const char* name;
  GravityMethod method;
  double gravity_constant;
  double tolerance;
  double noticed;  ///< A relative error of the force that the audit must find.
};

class GravityAudit : public testing::TestWithParam<Way> {
 protected:
  static Scene gas(std::uint64_t seed = 1) {
    Scene scene = test::random_gas(seed, 40, GetParam().gravity_constant);
    scene.world.tolerance = GetParam().tolerance;
    return scene;
  }

  static MemoryTrace passed_off(const Scene& claimed, const Scene& simulated) {
    return forge(claimed, simulated, 1, {.gravity_method = GetParam().method});
  }

  static auto blames_gravity() { return ContainsRegex("body [0-9]+: its .*mutual gravity"); }
};

INSTANTIATE_TEST_SUITE_P(
    Methods, GravityAudit,
    testing::Values(Way{"Joint", GravityMethod::joint_series, 1e-2, 1e-16, 1e-10},
                    Way{"Individual", GravityMethod::individual_series, 1e-2, 1e-16, 1e-10},
                    Way{"LooseIndividual", GravityMethod::individual_series, 1e-2, 1e-8, 1e-3},
                    Way{"Parabolas", GravityMethod::leapfrog, 1e-2, 1e-8, 1e-2},
                    Way{"Lines", GravityMethod::leapfrog, 1e-8, 1e-10, 0.5}),
    [](const auto& test) { return test.param.name; });

TEST_P(GravityAudit, PassesLawfulRunsInAnyWorld) {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    Scene scene = gas(seed);
    if (seed % 2 == 0) scene.world.softening = 0.3;
    if (seed % 3 == 0) scene.world.drag = 0.2;
    if (seed % 4 == 0) scene.world.gravity = {0, -0.5};
    if (seed > 4) scene.inputs = {{.time = 0.3, .body = 1, .kick = {3, 0}}};
    if (seed == 7) {
      scene.bodies[0].velocity = {};
      scene.bodies[0].fixed = true;
      set_materials(scene, 0.9, 0.1);
    }
    EXPECT_EQ(faults_of(passed_off(scene, scene)), "") << "seed " << seed;
  }
}

TEST_P(GravityAudit, CatchesAWrongConstant) {
  Scene stronger = gas();
  stronger.world.gravity_constant *= 1 + GetParam().noticed;
  EXPECT_THAT(faults_of(passed_off(gas(), stronger)), blames_gravity());
}

TEST_P(GravityAudit, CatchesAWrongSoftening) {
  Scene softened = gas();
  softened.world.softening = 3;
  EXPECT_THAT(faults_of(passed_off(gas(), softened)), blames_gravity());
}

TEST_P(GravityAudit, CatchesASourceThatIsLeftOut) {
  Scene scene = gas();
  scene.bodies.push_back({.position = {10, -5}, .mass = 300, .fixed = true});
  Scene without = scene;
  without.bodies.back().mass = 1e-30;
  EXPECT_THAT(faults_of(passed_off(scene, without)), blames_gravity());
}

TEST_P(GravityAudit, CatchesARunThatIsLooserThanItClaims) {
  Scene claimed = gas();
  Scene loose = claimed;
  loose.world.tolerance = 1e5 * GetParam().tolerance;
  claimed.world.tolerance = GetParam().tolerance / 1e3;
  EXPECT_NE(faults_of(passed_off(claimed, loose)), "");
}

/// Two discs that touch, attract each other and rub, with 0.3 kg m^2/s of angular momentum.
Scene rubbing_pair(double friction) {
  Scene scene = scene_of({disc({0, 0}, {0, -0.3}, 0.5), disc({1, 0}, {0, 0.3}, 0.5)});
  scene.world.boundary = Boundary::open;
  scene.world.gravity_constant = 1;
  set_materials(scene, 0.5, friction);
  return scene;
}

TEST(EnergyBalance, BooksFrictionUnderMutualGravity) {
  Scene scene = rubbing_pair(0.5);
  for (const bool rotation : {false, true}) {
    scene.world.rotation = rotation;
    const Audit audit = audit_run(run_of(scene, 20), Promise::of(scene));
    EXPECT_EQ(audit.findings.count(), 0U);
    // With rotation they end turning as one, with a moment of inertia of 0.75.
    EXPECT_NEAR(audit.balance.ledger.lost_to_resistance, rotation ? 0.09 - 0.06 : 0.09, 1e-7);
    EXPECT_NEAR(audit.balance.start.angular_momentum, 0.3, 1e-15);
    EXPECT_NEAR(audit.balance.end.angular_momentum, rotation ? 0.3 : 0, 1e-7);
  }
}

TEST(SupportAudit, CatchesAWrongFrictionUnderMutualGravity) {
  EXPECT_EQ(faults_of(run_of(rubbing_pair(0), 20)), "");
  EXPECT_THAT(faults_of(forge(rubbing_pair(0.5), rubbing_pair(0.499), 20)),
              ContainsRegex("no lawful forces"));
  // Without friction nothing is booked, so the loss is drift.
  EXPECT_GT(energy_balance(forge(rubbing_pair(0), rubbing_pair(0.5), 20)).relative_drift(), 0.01);
}

TEST(DriftBudget, StaysNearTheToleranceThroughClosePasses) {
  Scene scene = test::random_gas(1, 129, 0.02);
  scene.world.boundary = Boundary::open;
  for (Body& body : scene.bodies) body.radius = 0;
  for (const auto& [tolerance, most] : {std::pair{1e-16, 1e-7}, {1e-10, 1e-5}}) {
    scene.world.tolerance = tolerance;
    const Audit audit = audit_run(run_of(scene, 0.5), Promise::of(scene));
    EXPECT_EQ(audit.findings.count(), 0U);
    EXPECT_LT(audit.allowed_drift, most * audit.balance.start.scale);
  }
}

TEST(DriftBudget, IsFarBelowWhatASlightlyWrongForceCosts) {
  Scene scene = scene_of({disc({40, 50}, {0, 0.2}), disc({60, 50}, {0, -0.2})});
  scene.world.gravity_constant = 1;
  Scene stronger = scene;
  stronger.world.gravity_constant = 1 + 1e-8;
  const Audit audit = audit_run(forge(scene, stronger, 50), Promise::of(scene));
  EXPECT_GT(std::abs(audit.balance.drift()), 100 * audit.allowed_drift);
}

}  // namespace
}  // namespace carom::audit_test
