#pragma once

#include <map>

#include "core/history/replay.hpp"

namespace carom {

[[nodiscard]] inline bool is_joint(const Event& event) {
  const auto* impact = event.as<Impact>();
  return impact != nullptr && impact->law == ImpactLaw::joint;
}

/// Sums the kinetic energy that the joint impacts of an instant give. The velocities between them
/// mean nothing and can be huge, so it takes each body's first and last.
class JointImpacts {
 public:
  /// In joules.
  struct Sum {
    double gain = 0;
    double kinetic = 0;   ///< Of the bodies, before.
    double rounding = 0;  ///< What the rounding of the velocities between may have done to `gain`.
    double work = 0;      ///< The part of `gain` that kinematic bodies have done.
  };

  explicit JointImpacts(const Scene& scene) : scene_(scene) {}

  [[nodiscard]] bool empty() const { return bodies_.empty(); }

  /// Takes a joint impact.
  void add(const ReplayedEvent& replayed);

  /// The sum since the last call.
  [[nodiscard]] Sum take();

 private:
  struct Motion {
    Vec2 velocity{};
    double spin = 0;

    friend bool operator==(const Motion&, const Motion&) = default;
  };
  struct Change {
    Motion before{};
    Motion after{};
    double speeds = 0;  ///< The sum of those that it has had between.
  };

  void add(BodyId body, const Motion& before, const Motion& after);
  void book(BodyId id, const Change& change);

  const Scene& scene_;
  std::map<BodyId, Change> bodies_;
  Sum sum_;
};

}  // namespace carom
