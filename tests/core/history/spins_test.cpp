#include "core/history/spins.hpp"

#include <gtest/gtest.h>

#include <array>

#include "tests/core/history/turning_run.hpp"

namespace carom {
namespace {

Rotation rotation_at(const ChunkSource& run, double time, BodyId body) {
  Replay replay(run);
  replay.seek(time);
  return replay.rotation(body);
}

TEST(Spins, AreZeroInAWorldWithoutRotation) {
  const BasicSpins<BodyId> spins(World{});
  EXPECT_TRUE(spins.empty());
  EXPECT_EQ(spins.at(0, 5), Rotation{});
}

TEST(Spins, FollowTheirPolynomialFromTheLastChangeToTheEndOfTheEpoch) {
  BasicSpins<BodyId> spins(World{.rotation = true});
  spins.grow(1);
  spins.replace(0, 0, std::array{3.0});
  spins.replace(0, 1, std::array{2.0, -0.5, 0.25});
  // 3 + 2 t - t^2 / 2 + t^3 / 4 and its derivative, at t = 2.
  EXPECT_EQ(spins.at(0, 3), (Rotation{7, 3}));
  spins.close_epoch(0, 3);
  EXPECT_EQ(spins.at(0, 10), (Rotation{37, 3}));
}

TEST(Spins, AreReplayedThroughAnImpactAndABrakingArc) {
  const MemoryTrace run = turning_run();
  EXPECT_EQ(rotation_at(run, 1, 0), (Rotation{4, 4}));
  EXPECT_EQ(rotation_at(run, 2, 0), (Rotation{8, 3}));
  EXPECT_EQ(rotation_at(run, 3, 1), (Rotation{-1, -1}));
  // It brakes at 1 rad/s^2 from t = 4, where its angle is 14.
  EXPECT_EQ(rotation_at(run, 6, 0), (Rotation{14 + 3 * 2 - 2, 1}));
}

TEST(Spins, OfAnEventAreToldBeforeAndAfter) {
  const MemoryTrace run = turning_run();
  const ReplayedEvent impact = Replay(run).step().value();
  EXPECT_EQ(impact.spins_before, (std::array{4.0, 0.0}));
  EXPECT_EQ(impact.spins_after, (std::array{3.0, -1.0}));
}

}  // namespace
}  // namespace carom
