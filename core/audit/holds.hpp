#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "core/history/replay.hpp"

namespace carom {

/// What the events so far say holds each body: the kind of its arc, and its `run`.
class Holds {
 public:
  explicit Holds(const Scene& scene);

  void take(const ReplayedEvent& replayed);

  /// The kind of the body's latest new arc, `drive` aside. A body that has had none flies, or under
  /// `deceleration` rests.
  [[nodiscard]] ArcKind arc(BodyId body) const { return hold_of(body).arc; }

  /// The time at which it took that arc.
  [[nodiscard]] double since(BodyId body) const { return hold_of(body).since; }

  /// The kind that the latest new arc of any body took the place of, and for how long that held.
  [[nodiscard]] ArcKind replaced_arc() const { return replaced_arc_; }
  [[nodiscard]] double replaced_duration() const { return replaced_duration_; }

  /// The direction of the `run` that the body holds, or 0.
  [[nodiscard]] int run(BodyId body) const { return hold_of(body).run; }

  [[nodiscard]] bool is_still(BodyId body) const {
    return arc(body) == ArcKind::rest || arc(body) == ArcKind::sleep;
  }
  [[nodiscard]] bool is_in_pile(BodyId body) const {
    return arc(body) == ArcKind::step || arc(body) == ArcKind::sleep;
  }

  /// Whether only gravity and drag act on the body.
  [[nodiscard]] bool is_free(BodyId body) const {
    return arc(body) == ArcKind::fly && run(body) == 0;
  }

  /// When each body took its first `step` arc; infinity for never. Empty until one has.
  [[nodiscard]] const std::vector<double>& first_steps() const { return first_steps_; }
  [[nodiscard]] bool has_stepped(BodyId body) const {
    return !first_steps_.empty() && first_steps_[body] < kInfinity;
  }

  /// How many dynamic bodies in the world are on arcs of a kind.
  [[nodiscard]] std::size_t count(ArcKind kind) const {
    return counts_[static_cast<std::size_t>(kind)];
  }
  [[nodiscard]] std::size_t runners() const { return runners_; }

 private:
  struct Hold {
    double since = 0;
    int run = 0;
    ArcKind arc = ArcKind::fly;
  };

  [[nodiscard]] Hold hold_of(BodyId body) const { return bodies_.empty() ? Hold{} : bodies_[body]; }
  [[nodiscard]] Hold& hold_to_change(BodyId body);
  void admit(BodyId body);

  const Scene* scene_;
  std::size_t size_;
  std::vector<Hold> bodies_;  ///< Empty while all have only flown, which spares the cache in a gas.
  std::vector<double> first_steps_;
  std::array<std::size_t, static_cast<std::size_t>(ArcKind::step) + 1> counts_{};
  std::size_t runners_ = 0;
  ArcKind replaced_arc_ = ArcKind::fly;
  double replaced_duration_ = 0;
};

}  // namespace carom
