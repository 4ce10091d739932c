#pragma once

#include "core/history/arcs.hpp"
#include "core/history/event.hpp"
#include "core/history/slot.hpp"
#include "core/state/support.hpp"

namespace carom {

using SlotBounce = BasicBounce<Slot>;
using SlotImpact = BasicImpact<Slot>;
using SlotSensing = BasicSensing<Slot>;

/// The numbers with which one event changes rotations; see `Event::spin_count`.
struct Spins {
  std::array<double, kMaxTerms + 1> values{};
  std::uint32_t count = 0;

  [[nodiscard]] std::span<const double> view() const { return {values.data(), count}; }
};

/// An event that is to happen now. The laws return these, and `RunState::apply` makes them so.
struct Change {
  Slot first{};
  BasicContents<Slot> contents{};
  Terms terms{};  ///< Of a `NewArc`.
  Spins spins{};
};

[[nodiscard]] inline Change new_arc(Slot body, ArcKind kind, Vec2 velocity, const Terms& terms = {},
                                    const Spins& spins = {}) {
  return {body, NewArc{kind, terms.count, velocity}, terms, spins};
}

/// A new arc with no higher terms, as each member of a pile takes at each step.
struct PileLine {
  Slot body{};
  ArcKind kind = ArcKind::step;
  Vec2 velocity{};
  double spin = 0;
  Support support{};
};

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
  double acceleration_change = 0;  ///< Its largest component, if the body took a new arc.
  double jerk_change = 0;          ///< Likewise.

  [[nodiscard]] double speed_change() const { return max_norm(velocity_after - velocity_before); }
};

}  // namespace carom
