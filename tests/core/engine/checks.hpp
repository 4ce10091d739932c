#pragma once

#include <gtest/gtest.h>

#include "core/audit/audit.hpp"
#include "core/scene/overlaps.hpp"
#include "tests/core/engine/runs.hpp"

namespace carom::test {

inline testing::AssertionResult near(Vec2 found, Vec2 wanted, double tolerance) {
  if (max_norm(found - wanted) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "found (" << found.x << ", " << found.y << "), off by " << max_norm(found - wanted);
}

inline testing::AssertionResult near(BodyState found, BodyState wanted, double tolerance) {
  testing::AssertionResult result = near(found.position, wanted.position, tolerance);
  if (!result) return result << " in position";
  return near(found.velocity, wanted.velocity, tolerance) << " in velocity";
}

/// Whether no two bodies overlap and none is outside the world, by more than rounding and `depth`,
/// at any of `samples` times.
inline testing::AssertionResult keeps_apart_and_inside(const Outcome& run, int samples = 100,
                                                       double depth = 0) {
  const Scene& scene = run.trace.scene();
  const World& world = scene.world;
  const double allowance = 1e-12 * max_norm(world.size) + depth;
  Replay replay(run.trace);
  std::vector<Vec2> centres(scene.bodies.size());
  for (int sample = 1; sample <= samples; ++sample) {
    replay.seek(run.progress.covers * (static_cast<double>(sample) / samples));
    for (BodyId id = 0; id < centres.size(); ++id) {
      const Body& body = scene.bodies[id];
      centres[id] = replay.state(id).position;
      const bool walled = world.boundary == Boundary::walls && is_solid(body);
      if (body.fixed || !(walled || world.boundary == Boundary::wrap)) continue;
      const Vec2 half = walled ? half_extent(body) : Vec2{};
      const Vec2 low = centres[id] - half;
      const Vec2 high = world.size - centres[id] - half;
      if (!(std::min({low.x, low.y, high.x, high.y}) >= -allowance)) {
        return testing::AssertionFailure() << "body " << id << " is outside at t=" << replay.time();
      }
    }
    for (const Overlap& overlap : find_overlaps(world, scene.bodies, centres, {allowance})) {
      return testing::AssertionFailure()
             << "bodies " << overlap.first << " and " << overlap.second << " overlap by "
             << overlap.depth << " at t=" << replay.time();
    }
  }
  return testing::AssertionSuccess();
}

/// Whether the run has come to its end, and the audit finds nothing.
inline testing::AssertionResult is_lawful(const Outcome& run) {
  if (run.stop == Stop::work)
    return testing::AssertionFailure() << "stuck at t=" << run.progress.covers;
  const Audit audit = audit_run(run.trace, Promise::of(run.trace.scene()));
  for (const Finding& finding : audit.findings.earliest()) {
    return testing::AssertionFailure() << "t=" << finding.time << ": " << finding.message;
  }
  return testing::AssertionSuccess();
}

/// Whether the run has come to rest for good by `time`.
inline testing::AssertionResult rests_from(const Scene& scene, double time) {
  const Outcome run(scene, {.until = 1e9, .work = 50'000'000});
  const std::vector<ReplayedEvent> events = run.events();
  if (run.stop != Stop::until || events.back().time > time) {
    return testing::AssertionFailure() << "an event at t=" << events.back().time;
  }
  for (BodyId body = 0; body < scene.bodies.size(); ++body) {
    if (run.state(body, time).velocity != Vec2{})
      return testing::AssertionFailure() << "body " << body << " moves";
  }
  return is_lawful(Outcome(scene, time));
}

}  // namespace carom::test
