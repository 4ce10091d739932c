#pragma once

#include <vector>

#include "core/history/event.hpp"

namespace carom {

/// How often each body has gone round a wrapped world, in the events that it has been shown.
class Windings {
 public:
  explicit Windings(const Scene& scene) : period_(scene.world.size), turns_(scene.bodies.size()) {}

  void note(const Event& event) {
    if (const auto* wrap = event.as<Wrap>())
      turns_[event.first][axis_of(wrap->side)] += is_far(wrap->side) ? 1 : -1;
  }

  /// A body's state, had it not wrapped.
  [[nodiscard]] BodyState unwrapped(BodyId body, BodyState state) const {
    state.position += {turns_[body].x * period_.x, turns_[body].y * period_.y};
    return state;
  }

 private:
  Vec2 period_;
  std::vector<Vec2> turns_;
};

}  // namespace carom
