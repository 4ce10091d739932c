#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/audit/audit.hpp"
#include "core/engine/simulator.hpp"
#include "core/history/memory_trace.hpp"

namespace carom::audit_test {

inline Body disc(Vec2 position, Vec2 velocity = {}, double radius = 1) {
  return {.position = position, .velocity = velocity, .radius = radius};
}

inline Body box(Vec2 position, Vec2 velocity = {}) {
  return {.position = position, .velocity = velocity, .size = {2, 2}, .shape = Shape::box};
}

inline Body segment(Vec2 from, Vec2 to) {
  return {
      .position = (from + to) / 2, .from = from, .to = to, .shape = Shape::segment, .fixed = true};
}

inline Scene scene_of(std::vector<Body> bodies) {
  return {.world = {.size = {100, 100}}, .bodies = std::move(bodies)};
}

inline void set_materials(Scene& scene, double restitution, double friction) {
  scene.world.restitution = restitution;
  scene.world.friction = friction;
  for (Body& body : scene.bodies) {
    body.restitution = restitution;
    body.friction = friction;
  }
}

/// The run of `simulated`, passed off as one of `claimed`.
inline MemoryTrace forge(const Scene& claimed, const Scene& simulated, double until,
                         SimulatorOptions options = {}) {
  MemoryTrace trace(std::make_shared<const Scene>(claimed));
  Simulator simulator(std::make_shared<const Scene>(simulated), &trace, options);
  simulator.advance({.until = until});
  simulator.finish();
  return trace;
}

inline MemoryTrace run_of(const Scene& scene, double until, SimulatorOptions options = {}) {
  return forge(scene, scene, until, options);
}

/// All that the audit finds, a line each.
inline std::string faults_of(const ChunkSource& run) {
  const Audit audit = audit_run(run, Promise::of(run.scene()));
  std::string text;
  for (const Finding& finding : audit.findings.earliest()) text += finding.message + "\n";
  return text;
}

/// A copy of a run, with `edit` applied to each of its chunks of that type.
template <class Chunk>
MemoryTrace edited(const ChunkSource& run, const std::function<void(Chunk&)>& edit) {
  MemoryTrace copy(std::make_shared<const Scene>(run.scene()));
  const auto add = [&](auto chunk) {
    if constexpr (std::is_same_v<decltype(chunk), Chunk>) edit(chunk);
    copy.write(std::move(chunk));
  };
  for (std::size_t index = 0; index < run.chunks().size(); ++index) {
    if (run.chunks()[index].kind == ChunkKind::keyframe) {
      add(*run.keyframe(index));
    } else {
      add(*run.stretch(index));
    }
  }
  return copy;
}

}  // namespace carom::audit_test
