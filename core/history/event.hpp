#pragma once

#include <cstdint>

#include "core/numbers/vec2.hpp"
#include "core/scene/scene.hpp"

namespace carom {

/// The four sides of the world stand where a second body would. They sort after every body.
inline constexpr BodyId kLeftWall = 0xFFFFFFF0;
inline constexpr BodyId kRightWall = kLeftWall + 1;
inline constexpr BodyId kBottomWall = kLeftWall + 2;
inline constexpr BodyId kTopWall = kLeftWall + 3;

[[nodiscard]] constexpr bool is_wall(BodyId id) { return id >= kLeftWall && id <= kTopWall; }

/// The axis that a wall stands across: 0 for left and right, 1 for bottom and top.
[[nodiscard]] constexpr int wall_axis(BodyId wall) { return wall >= kBottomWall ? 1 : 0; }

/// Whether a wall stands at the world's size, not at 0.
[[nodiscard]] constexpr bool is_far_wall(BodyId wall) { return (wall & 1U) != 0; }

/// What happened, which also says how `Arcs::apply` reads the event. The values are stored.
enum class EventKind : std::uint8_t {
  /// Two discs collide along their line of centres. `change.x` is the push; see `Arcs::apply`.
  bounce = 0,
  /// `first` is mirrored in the wall `second`.
  reflect = 1,
  /// Any other collision. `first` gains the velocity `change`; `second`, a body or a wall, takes
  /// the opposite impulse unless it is fixed.
  impact = 2,
  /// As `impact`, but a small rebound that stands for lasting contact.
  hop = 3,
  /// Inputs: `first` gains the velocity `change`. For `run`, `second` is the direction plus 1.
  kick = 4,
  run = 5,
  jump = 6,
  /// `first` crosses the side `second` of a wrapped world, and comes in opposite.
  wrap = 7,
  /// `first` takes a new arc: the velocity `change`, and `second` higher terms. It flies free,
  /// slides on something fixed, rests on it, or sleeps in a pile. `drive` is the push of a held
  /// `run`.
  fly = 8,
  slide = 9,
  rest = 10,
  sleep = 11,
  drive = 12,
};
inline constexpr int kEventKinds = 13;

[[nodiscard]] constexpr bool is_contact(EventKind kind) { return kind <= EventKind::hop; }
[[nodiscard]] constexpr bool is_input(EventKind kind) {
  return kind >= EventKind::kick && kind <= EventKind::jump;
}
[[nodiscard]] constexpr bool replaces_arc(EventKind kind) { return kind >= EventKind::fly; }

/// Collisions and inputs are listed, numbered and counted. The rest is bookkeeping.
[[nodiscard]] constexpr bool is_listed(EventKind kind) {
  return kind <= EventKind::impact || is_input(kind);
}

/// One change to one or two arcs. Fields that a kind does not use are 0.
struct Event {
  double offset = 0;  ///< Seconds since its epoch's start.
  Vec2 change{};
  BodyId first = 0;  ///< Never fixed. Of two bodies that move, the lower index.
  BodyId second = 0;
  EventKind kind = EventKind::bounce;

  /// Whether `second` names a body.
  [[nodiscard]] constexpr bool has_partner() const { return is_contact(kind) && !is_wall(second); }

  /// How many of its stretch's `terms` belong to it.
  [[nodiscard]] constexpr std::uint32_t term_count() const {
    return replaces_arc(kind) ? second : 0;
  }

  friend bool operator==(const Event&, const Event&) = default;
};

}  // namespace carom
