#pragma once

#include <vector>

#include "core/history/event.hpp"

namespace carom {

/// The errors of the bodies that have been in stepped piles. Steps stand in for contact alike in
/// every run, so reruns do not show them.
class PileErrors {
 public:
  explicit PileErrors(const Scene& scene);

  /// Takes the events of a run in order.
  void note(const Event& event, double time);

  /// The overlap that a pile may have, or 0 for a body that has been in none.
  [[nodiscard]] double position(BodyId id) const;

  /// That overlap over the longest step that the body has taken.
  [[nodiscard]] double velocity(BodyId id) const;

 private:
  struct Steps {
    bool any = false;
    bool is_stepping = false;
    double last_arc = 0;  ///< The time at which its latest arc began.
    double longest = 0;
  };

  const Scene& scene_;
  double length_;
  std::vector<Steps> steps_;
};

}  // namespace carom
