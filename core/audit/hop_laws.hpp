#pragma once

#include <string>

#include "core/audit/collision.hpp"
#include "core/audit/holds.hpp"
#include "core/audit/scales.hpp"

namespace carom {

/// The laws of lasting contact for runs of engine 1 alone, where hops stand for it and no forces
/// are checked. Each function returns what is wrong, or nothing.
class HopLaws {
 public:
  HopLaws(const Scene& scene, const Holds& holds, const Scales& scales)
      : scene_(scene), holds_(holds), scales_(scales) {}

  [[nodiscard]] std::string hop_fault(const ReplayedEvent& replayed, const Collision& collision,
                                      Vec2 normal) const;
  [[nodiscard]] std::string new_arc_fault(const ReplayedEvent& replayed) const;

  /// Of an arc that ends at `offset`.
  [[nodiscard]] std::string arc_fault(BodyId body, double offset, const Arcs& arcs) const;

 private:
  /// The most that the stand-ins for lasting contact may change a speed by, at this event.
  [[nodiscard]] double hop_speed(const ReplayedEvent& replayed) const;

  const Scene& scene_;
  const Holds& holds_;
  const Scales& scales_;
};

}  // namespace carom
