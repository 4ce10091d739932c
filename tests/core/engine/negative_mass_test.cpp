#include <gtest/gtest.h>

#include "core/audit/energy.hpp"
#include "tests/core/audit/runs.hpp"

namespace carom {
namespace {

using audit_test::run_of;

Scene space_with(std::vector<Body> bodies) {
  return {.world = {.size = {10, 10}, .boundary = Boundary::open, .gravity_constant = 1},
          .bodies = std::move(bodies)};
}

TEST(NegativeMass, ChasesItsOppositeAtAConstantAcceleration) {
  const MemoryTrace trace =
      run_of(space_with({{.mass = -8}, {.position = {2, 0}, .mass = 8}}), /*until=*/3);
  Replay replay(trace);
  replay.seek(3);

  // Both accelerate at G m / r^2 = 2, so their distance stays.
  EXPECT_NEAR(replay.state(0).position.x, 9, 1e-12);
  EXPECT_NEAR(replay.state(1).position.x, 11, 1e-12);
  const EnergyBalance balance = energy_balance(trace);
  EXPECT_NEAR(balance.end.kinetic, 0, 1e-10);
  EXPECT_NEAR(balance.end.potential, 32, 1e-10);
  EXPECT_NEAR(balance.end.scale, 8 * 6 * 6, 1e-10);
}

TEST(NegativeMass, HoldsTwoStarsApartWithNoEnergyAndNoDrift) {
  // Each star is pulled by 4 m / (2 r)^2, and pushed by m / r^2.
  const MemoryTrace trace = run_of(space_with({{.position = {-0.7, 0}, .mass = 1.2},
                                               {.position = {0.7, 0}, .mass = 1.2},
                                               {.mass = -0.3}}),
                                   /*until=*/1);
  Replay replay(trace);
  replay.seek(1);

  EXPECT_NEAR(replay.state(1).position.x, 0.7, 1e-13);
  const EnergyBalance balance = energy_balance(trace);
  EXPECT_NEAR(balance.start.energy, 0, 1e-15);
  EXPECT_LT(balance.relative_drift(), 1e-14);
}

}  // namespace
}  // namespace carom
