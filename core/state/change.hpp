#pragma once

#include "core/history/arcs.hpp"
#include "core/history/event.hpp"
#include "core/history/slot.hpp"

namespace carom {

using SlotBounce = BasicBounce<Slot>;
using SlotImpact = BasicImpact<Slot>;

/// An event that is to happen now. The laws return these, and `RunState::apply` makes them so.
struct Change {
  Slot first{};
  BasicContents<Slot> contents{};
  Terms terms{};  ///< Of a `NewArc`.
};

[[nodiscard]] inline Change new_arc(Slot body, ArcKind kind, Vec2 velocity,
                                    const Terms& terms = {}) {
  return {body, NewArc{kind, terms.count, velocity}, terms};
}

/// New higher terms for a body, from now on.
struct RenewedArc {
  Slot body{};
  Terms terms{};
  double expiry = 0;  ///< The offset up to which they hold.
};

/// A body whose arc has been changed.
struct ChangedBody {
  Slot body{};
  Vec2 velocity_before{};
  Vec2 velocity_after{};

  [[nodiscard]] double speed_change() const { return max_norm(velocity_after - velocity_before); }
};

}  // namespace carom
