#pragma once

#include <memory>

#include "core/history/memory_trace.hpp"
#include "core/history/replay.hpp"

namespace carom {

/// What may vary in `turning_run`.
struct Turning {
  double passed_on = -1;  ///< What the impact adds to the spin of each disc.
  double braking = 1;     ///< In rad/s^2.
  double first_angle = 0;
};

/// A made-up run of 6 s, whose numbers are exact. Disc 0, of radius 1, moves right at 1 m/s with a
/// spin of 4 rad/s. At t = 2 it hits its twin, disc 1, and stops. From t = 4 its spin is braked.
inline MemoryTrace turning_run(const Turning& turning = {}) {
  const auto scene = std::make_shared<const Scene>(
      Scene{.world = {.size = {20, 10}, .rotation = true},
            .bodies = {{.position = {3, 5}, .velocity = {1, 0}, .radius = 1, .spin = 4},
                       {.position = {7, 5}, .radius = 1}}});
  MemoryTrace run(scene);
  Keyframe start = Arcs(*scene).keyframe();
  start.progress.covers = just_before(0);
  start.rotations[0].angle = turning.first_angle;
  run.write(start);
  run.write(Stretch{.progress = {.covers = 6, .listed = 1, .events = 2, .epochs = 1},
                    .epochs = {{}},
                    .events = {{2, 0, 2, Impact{BodyId{1}, ImpactLaw::joint, {-1, 0}}},
                               {4, 0, 2, NewArc{ArcKind::step}}},
                    .spins = {turning.passed_on, turning.passed_on, 4 + turning.passed_on,
                              -turning.braking / 2}});
  return run;
}

}  // namespace carom
