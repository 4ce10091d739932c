#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "core/engine/simulator.hpp"
#include "core/history/memory_trace.hpp"
#include "core/history/replay.hpp"

namespace carom::test {

inline Body disc(Vec2 position, Vec2 velocity = {}, double radius = 1, double mass = 1) {
  return {.position = position, .velocity = velocity, .radius = radius, .mass = mass};
}

inline Body box(Vec2 position, Vec2 size, Vec2 velocity = {}) {
  return {.position = position, .velocity = velocity, .size = size, .shape = Shape::box};
}

inline Body segment(Vec2 from, Vec2 to) {
  return {
      .position = (from + to) / 2, .from = from, .to = to, .shape = Shape::segment, .fixed = true};
}

inline Body fixed(Body body) {
  body.fixed = true;
  return body;
}

/// A 100 m square under 10 m/s^2, where everything has the given restitution and friction.
inline Scene falling_scene(std::vector<Body> bodies, double restitution, double friction) {
  for (Body& body : bodies) {
    body.restitution = restitution;
    body.friction = friction;
  }
  return {.world = {.size = {100, 100},
                    .gravity = {0, -10},
                    .restitution = restitution,
                    .friction = friction},
          .bodies = std::move(bodies)};
}

/// A run without its division into chunks.
struct History {
  std::vector<Epoch> epochs;
  std::vector<Event> events;
  std::vector<Vec2> terms;

  friend bool operator==(const History&, const History&) = default;
};

/// A scene recorded in memory.
class Outcome {
 public:
  Outcome(Scene scene, double until, SimulatorOptions options = {})
      : Outcome(std::move(scene), Goal{.until = until}, options) {}

  Outcome(Scene scene, const Goal& goal, SimulatorOptions options = {})
      : scene_(std::make_shared<const Scene>(std::move(scene))), trace(scene_) {
    Simulator simulator(scene_, &trace, options);
    stop = simulator.advance(goal);
    simulator.finish();
    progress = simulator.progress();
    split = simulator.split_report();
  }

  [[nodiscard]] BodyState state(BodyId body, double time) const {
    Replay replay(trace);
    replay.seek(time);
    return replay.state(body);
  }

  [[nodiscard]] std::vector<ReplayedEvent> events() const {
    std::vector<ReplayedEvent> all;
    Replay replay(trace);
    replay.rewind();
    while (const auto event = replay.step()) all.push_back(*event);
    return all;
  }

 private:
  std::shared_ptr<const Scene> scene_;

 public:
  MemoryTrace trace;
  Stop stop = Stop::until;
  Progress progress;
  SplitReport split;
};

inline History history_of(const ChunkSource& trace) {
  History history;
  for (std::size_t index = 0; index < trace.chunks().size(); ++index) {
    if (trace.chunks()[index].kind != ChunkKind::stretch) continue;
    const std::shared_ptr<const Stretch> stretch = trace.stretch(index);
    for (Epoch epoch : stretch->epochs) {
      epoch.events_before += static_cast<std::uint32_t>(history.events.size());
      history.epochs.push_back(std::move(epoch));
    }
    history.events.insert(history.events.end(), stretch->events.begin(), stretch->events.end());
    history.terms.insert(history.terms.end(), stretch->terms.begin(), stretch->terms.end());
  }
  return history;
}

/// Whether `tail` holds the chunks of `whole` from the one at `first` on.
inline bool is_tail_of(const MemoryTrace& tail, const MemoryTrace& whole, std::size_t first) {
  if (!std::ranges::equal(tail.chunks(), whole.chunks().subspan(first))) return false;
  for (std::size_t index = 0; index < tail.chunks().size(); ++index) {
    const bool same = tail.chunks()[index].kind == ChunkKind::keyframe
                          ? *tail.keyframe(index) == *whole.keyframe(first + index)
                          : *tail.stretch(index) == *whole.stretch(first + index);
    if (!same) return false;
  }
  return true;
}

}  // namespace carom::test
