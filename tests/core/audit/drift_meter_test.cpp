#include "core/audit/drift_meter.hpp"

#include <gtest/gtest.h>

#include "core/scene/generate.hpp"
#include "tests/core/audit/runs.hpp"

namespace carom {
namespace {

using audit_test::set_materials;

/// What the meter says of a run of `simulated` that is passed off as one of `claimed`. The trace of
/// that run must give the same.
std::optional<double> drift_of(const Scene& claimed, const Scene& simulated) {
  MemoryTrace trace(std::make_shared<const Scene>(claimed));
  DriftMeter meter(claimed);
  Simulator simulator(std::make_shared<const Scene>(simulated), meter.sink(&trace),
                      {.stretch_size = 64});
  simulator.advance({.until = 3});
  simulator.finish();
  const std::optional<double> drift = meter.measure(simulator);
  if (drift) {
    EXPECT_NEAR(*drift, energy_balance(trace).relative_drift(), 1e-4);
  }
  return drift;
}

Scene attracting_gas() {
  Scene gas = generate_gas({.count = 20});
  gas.world.gravity_constant = 0.1;
  return gas;
}

/// The gas as it is, and with each way of losing or gaining energy.
std::vector<Scene> variants() {
  std::vector<Scene> scenes(5, attracting_gas());
  set_materials(scenes[1], 0.7, 0.2);
  scenes[2].world.drag = 0.5;
  scenes[3].inputs = {{.time = 1, .kick = {9, 0}}};
  scenes[4].world.gravity = {0, -1};
  scenes[4].world.soft_speed = 1;
  return scenes;
}

TEST(DriftMeter, LawfulLossesAndGainsAreNoDrift) {
  for (const Scene& scene : variants()) EXPECT_LT(drift_of(scene, scene).value(), 1e-6);
}

TEST(DriftMeter, AWrongForceIsDrift) {
  for (const Scene& scene : variants()) {
    Scene other = scene;
    other.world.gravity_constant *= 10;
    EXPECT_GT(drift_of(scene, other).value(), 0.01);
  }
}

TEST(DriftMeter, AgreesWithTheTraceOfACrowd) {
  const Scene galaxy = generate_galaxy({.count = 1000});
  EXPECT_TRUE(drift_of(galaxy, galaxy));
}

TEST(DriftMeter, FollowsOnlyRunsThatHaveSomethingToBook) {
  Scene gas = attracting_gas();
  EXPECT_EQ(DriftMeter(gas).sink(nullptr), nullptr);
  set_materials(gas, 0.7, 0);
  EXPECT_NE(DriftMeter(gas).sink(nullptr), nullptr);
  for (const double constant : {0.0, 1e-10}) {
    gas.world.gravity_constant = constant;
    EXPECT_EQ(DriftMeter(gas).sink(nullptr), nullptr);
    EXPECT_FALSE(drift_of(gas, gas));
  }
}

TEST(DriftMeter, TheWorkOfARunnerIsNoDrift) {
  Scene game = attracting_gas();
  game.player = Player{.run_speed = 1};
  game.inputs = {{.time = 2, .kind = InputKind::run, .run = 1}};
  EXPECT_LT(drift_of(game, game).value(), 1e-6);
}

}  // namespace
}  // namespace carom
