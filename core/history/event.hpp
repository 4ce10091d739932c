#pragma once

#include <cassert>
#include <compare>
#include <concepts>
#include <cstdint>
#include <optional>
#include <variant>

#include "core/numbers/vec2.hpp"
#include "core/scene/scene.hpp"

// What an event holds. Where it names a second body, that is a `Key`: in a trace a `BodyId`, and in
// a running engine a `Slot`.

namespace carom {

/// What a body is in contact with: another body or a wall. Walls sort after every body.
template <class Key>
class BasicPartner {
 public:
  static constexpr std::uint32_t kFirstWallCode = 0xFFFFFFF0;

  constexpr BasicPartner() = default;
  constexpr BasicPartner(Key body) : code_(static_cast<std::uint32_t>(body)) {}
  constexpr BasicPartner(Wall wall) : code_(kFirstWallCode + static_cast<std::uint32_t>(wall)) {}

  /// The one number that stands for a partner, as traces store it.
  [[nodiscard]] constexpr std::uint32_t code() const { return code_; }
  [[nodiscard]] static constexpr BasicPartner from_code(std::uint32_t code) {
    return static_cast<Key>(code);
  }

  [[nodiscard]] constexpr bool is_wall() const { return code_ - kFirstWallCode < kWalls.size(); }
  [[nodiscard]] constexpr Wall wall() const {
    assert(is_wall());
    return static_cast<Wall>(code_ - kFirstWallCode);
  }
  [[nodiscard]] constexpr Key body() const {
    assert(!is_wall());
    return static_cast<Key>(code_);
  }

  friend constexpr auto operator<=>(BasicPartner, BasicPartner) = default;

 private:
  std::uint32_t code_ = 0;
};

/// Two moving discs collide along their line of centres.
template <class Key>
struct BasicBounce {
  Key second{};
  /// Their relative velocity changes by this times the vector between the centres.
  double push = 0;

  friend bool operator==(const BasicBounce&, const BasicBounce&) = default;
};

/// The body is mirrored in a wall.
struct Reflection {
  Wall wall = Wall::left;

  friend bool operator==(Reflection, Reflection) = default;
};

/// What decided the impulse of an impact.
enum class ImpactLaw : std::uint8_t {
  pair,   ///< The two that meet, alone.
  joint,  ///< All that touch at that instant, together. The others' impacts stand beside it.
  hop,    ///< Only under engine 1: a small rebound that stands for lasting contact.
};

/// Any other collision. The partner takes the opposite impulse unless it is fixed.
template <class Key>
struct BasicImpact {
  BasicPartner<Key> partner{};
  ImpactLaw law = ImpactLaw::pair;
  Vec2 velocity_change{};

  friend bool operator==(const BasicImpact&, const BasicImpact&) = default;
};

/// The inputs, each with what it did to the body's velocity.
struct KickInput {
  Vec2 velocity_change{};

  friend bool operator==(KickInput, KickInput) = default;
};
struct RunInput {
  Vec2 velocity_change{};
  int direction = 0;  ///< -1, 0 or 1.

  friend bool operator==(RunInput, RunInput) = default;
};
struct JumpInput {
  Vec2 velocity_change{};

  friend bool operator==(JumpInput, JumpInput) = default;
};

template <class Contents>
concept InputContents = std::same_as<Contents, KickInput> || std::same_as<Contents, RunInput> ||
                        std::same_as<Contents, JumpInput>;

/// The input that sets a body's velocity. Its higher terms stay.
struct VelocityInput {
  Vec2 velocity{};

  friend bool operator==(VelocityInput, VelocityInput) = default;
};

/// The input by which a body joins the world, as its scene describes it.
struct Addition {
  friend bool operator==(Addition, Addition) = default;
};

/// The body leaves the world for good.
struct Removal {
  bool is_input = true;  ///< Or else its `hits` have run out, or a sensor has removed it.

  friend bool operator==(Removal, Removal) = default;
};

/// The body begins or ceases to overlap a sensor.
template <class Key>
struct BasicSensing {
  Key sensor{};
  bool enters = true;

  friend bool operator==(const BasicSensing&, const BasicSensing&) = default;
};

/// The body crosses a side of a wrapped world, and comes in at the opposite one.
struct Wrap {
  Wall side = Wall::left;

  friend bool operator==(Wrap, Wrap) = default;
};

enum class ArcKind : std::uint8_t {
  fly,    ///< Nothing holds the body.
  slide,  ///< It moves under the forces of contacts, or under `deceleration`.
  rest,   ///< Such forces hold it still.
  sleep,  ///< The same in a pile that was stepped, so they balance only nearly.
  drive,  ///< A held `run` sets its velocity.
  step,   ///< It takes the line of one step of a pile.
};

/// The body takes a new arc from where it is.
struct NewArc {
  ArcKind kind = ArcKind::fly;
  std::uint32_t term_count = 0;  ///< Of its higher terms, which are kept beside the event.
  Vec2 velocity{};

  friend bool operator==(NewArc, NewArc) = default;
};

/// The body goes on with the same position and velocity, and takes new higher terms.
struct Renewal {
  std::uint32_t term_count = 0;  ///< They are kept beside the event.

  friend bool operator==(Renewal, Renewal) = default;
};

template <class Key>
using BasicContents =
    std::variant<BasicBounce<Key>, Reflection, BasicImpact<Key>, KickInput, RunInput, JumpInput,
                 Wrap, NewArc, Renewal, VelocityInput, Addition, Removal, BasicSensing<Key>>;

using Partner = BasicPartner<BodyId>;
using Bounce = BasicBounce<BodyId>;
using Impact = BasicImpact<BodyId>;
using Sensing = BasicSensing<BodyId>;
using EventContents = BasicContents<BodyId>;

/// The kinds of event as users see them. The values are stored in traces.
enum class EventKind : std::uint8_t {
  bounce = 0,
  reflect = 1,
  impact = 2,
  hop = 3,
  kick = 4,
  run = 5,
  jump = 6,
  wrap = 7,
  fly = 8,
  slide = 9,
  rest = 10,
  sleep = 11,
  drive = 12,
  renew = 13,
  step = 14,
  // A trace stores a joint impact as 15.
  velocity = 16,
  add = 17,
  remove = 18,
  vanish = 19,
  enter = 20,
  leave = 21,
};
inline constexpr int kEventKinds = 21;

[[nodiscard]] constexpr EventKind kind_of(const Bounce&) { return EventKind::bounce; }
[[nodiscard]] constexpr EventKind kind_of(Reflection) { return EventKind::reflect; }
[[nodiscard]] constexpr EventKind kind_of(const Impact& impact) {
  return impact.law == ImpactLaw::hop ? EventKind::hop : EventKind::impact;
}
[[nodiscard]] constexpr EventKind kind_of(KickInput) { return EventKind::kick; }
[[nodiscard]] constexpr EventKind kind_of(RunInput) { return EventKind::run; }
[[nodiscard]] constexpr EventKind kind_of(JumpInput) { return EventKind::jump; }
[[nodiscard]] constexpr EventKind kind_of(Wrap) { return EventKind::wrap; }
[[nodiscard]] constexpr EventKind kind_of(const NewArc& arc) {
  if (arc.kind == ArcKind::step) return EventKind::step;
  return static_cast<EventKind>(static_cast<int>(EventKind::fly) + static_cast<int>(arc.kind));
}
[[nodiscard]] constexpr EventKind kind_of(Renewal) { return EventKind::renew; }
[[nodiscard]] constexpr EventKind kind_of(VelocityInput) { return EventKind::velocity; }
[[nodiscard]] constexpr EventKind kind_of(Addition) { return EventKind::add; }
[[nodiscard]] constexpr EventKind kind_of(Removal removal) {
  return removal.is_input ? EventKind::remove : EventKind::vanish;
}
[[nodiscard]] constexpr EventKind kind_of(const Sensing& sensing) {
  return sensing.enters ? EventKind::enter : EventKind::leave;
}

[[nodiscard]] constexpr bool is_contact(EventKind kind) { return kind <= EventKind::hop; }
[[nodiscard]] constexpr bool is_input(EventKind kind) {
  return (kind >= EventKind::kick && kind <= EventKind::jump) ||
         (kind >= EventKind::velocity && kind <= EventKind::remove);
}
[[nodiscard]] constexpr bool adds_or_removes(EventKind kind) {
  return kind >= EventKind::add && kind <= EventKind::vanish;
}

/// Collisions, inputs, removals and what sensors tell are listed, numbered and counted. The rest is
/// bookkeeping.
[[nodiscard]] constexpr bool is_listed(EventKind kind) {
  return kind <= EventKind::impact || is_input(kind) || kind >= EventKind::vanish;
}

/// One change to one or two arcs.
struct Event {
  double offset = 0;  ///< Seconds since its epoch's start.
  /// Fixed only if it is added or removed. Of two dynamic bodies that collide, the lower index.
  BodyId first{};
  /// How many of its stretch's `spins` belong to it; 0 if it leaves rotation as it is. An impact
  /// may have two, which are added to the spins of its bodies. A new arc may have the new spin,
  /// followed by the higher terms of the angle. No other event has any.
  std::uint32_t spin_count = 0;
  EventContents contents{};

  /// The contents, if they are of this type; else null.
  template <class Contents>
  [[nodiscard]] const Contents* as() const {
    return std::get_if<Contents>(&contents);
  }

  [[nodiscard]] EventKind kind() const {
    if (as<Bounce>() != nullptr) return EventKind::bounce;  // Most are, and this is inlined.
    return std::visit([](const auto& what) { return kind_of(what); }, contents);
  }

  /// What `first` collides with, if this is a collision or a hop; or the sensor that tells of it.
  [[nodiscard]] std::optional<Partner> partner() const {
    if (const auto* bounce = as<Bounce>()) return bounce->second;
    if (const auto* impact = as<Impact>()) return impact->partner;
    if (const auto* reflection = as<Reflection>()) return reflection->wall;
    if (const auto* sensing = as<Sensing>()) return sensing->sensor;
    return std::nullopt;
  }

  /// The partner, if that is a body.
  [[nodiscard]] std::optional<BodyId> second() const {
    const std::optional<Partner> other = partner();
    if (!other || other->is_wall()) return std::nullopt;
    return other->body();
  }

  [[nodiscard]] bool involves(BodyId body) const { return first == body || second() == body; }

  /// What it adds to the velocity of `first`, if it stores that: impacts, hops, kicks, runs and
  /// jumps do.
  [[nodiscard]] std::optional<Vec2> velocity_change() const {
    const auto stored = [](const auto& what) -> std::optional<Vec2> {
      if constexpr (requires { what.velocity_change; }) return what.velocity_change;
      return std::nullopt;
    };
    return std::visit(stored, contents);
  }

  /// How many of its stretch's `terms` belong to it.
  [[nodiscard]] std::uint32_t term_count() const {
    if (const auto* renewal = as<Renewal>()) return renewal->term_count;
    const auto* arc = as<NewArc>();
    return arc != nullptr ? arc->term_count : 0;
  }

  friend bool operator==(const Event&, const Event&) = default;
};

}  // namespace carom
