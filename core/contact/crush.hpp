#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "core/contact/contact_graph.hpp"

namespace carom {

/// Nothing stops a kinematic body, so one that leaves another no room ends the run. The sign is
/// that it is met ever more often while it hardly comes any closer. The notes throw WedgedError for
/// that.
class CrushWatch {
 public:
  void note_impact(const Bodies& bodies, const Touch& touch) { note(bodies, touch, 1); }

  /// A step of a pile that has been hurried by its impacts.
  void note_hurried_step(const Bodies& bodies, const Touch& touch) { note(bodies, touch, 2048); }

 private:
  void note(const Bodies& bodies, const Touch& touch, std::uint32_t impacts);
  struct Streak {
    double since = 0;
    std::uint32_t impacts = 0;
  };

  std::map<std::pair<BodyId, BodyId>, Streak> streaks_;
};

}  // namespace carom
