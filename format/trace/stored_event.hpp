#pragma once

#include <cstdint>
#include <variant>

#include "core/history/event.hpp"

// The kinds of event and the forms of epochs, as a trace stores them.

namespace carom {

/// Users see a joint impact as an `impact`, but a trace stores it as a kind of its own.
inline constexpr EventKind kJointImpact{15};

[[nodiscard]] constexpr bool has_partner(EventKind kind) {
  return is_contact(kind) || kind == EventKind::wrap || kind == kJointImpact ||
         kind == EventKind::enter || kind == EventKind::leave;
}

[[nodiscard]] constexpr bool replaces_terms(EventKind kind) {
  return kind >= EventKind::fly && kind <= EventKind::step;
}

/// The byte that says what an epoch holds.
struct EpochTraits {
  std::size_t terms = 0;  ///< For each body.
  bool compensated = false;
  bool has_kicks = false;
  bool has_grown = false;  ///< They are for a larger roster than that of time 0.

  [[nodiscard]] constexpr std::uint8_t byte() const {
    return static_cast<std::uint8_t>(terms | (has_grown ? 0x20 : 0) | (compensated ? 0x40 : 0) |
                                     (has_kicks ? 0x80 : 0));
  }
  [[nodiscard]] static constexpr EpochTraits of(std::uint8_t byte) {
    return {byte & 0x1FU, (byte & 0x40) != 0, byte >= 0x80, (byte & 0x20) != 0};
  }
};

/// The contents of any event in three fields. `second` is its partner, its number of terms, or the
/// direction of a run plus 1.
struct StoredContents {
  EventKind kind = EventKind::bounce;
  std::uint32_t second = 0;
  Vec2 change{};
};

[[nodiscard]] inline StoredContents to_stored(const EventContents& contents) {
  struct Fields {
    using Result = StoredContents;
    Result operator()(const Bounce& it) const { return {kind_of(it), it.second, {it.push, 0}}; }
    Result operator()(Reflection it) const { return {kind_of(it), Partner(it.wall).code()}; }
    Result operator()(const Impact& it) const {
      const EventKind kind = it.law == ImpactLaw::joint ? kJointImpact : kind_of(it);
      return {kind, it.partner.code(), it.velocity_change};
    }
    Result operator()(KickInput it) const { return {kind_of(it), 0, it.velocity_change}; }
    Result operator()(RunInput it) const {
      return {kind_of(it), static_cast<std::uint32_t>(it.direction + 1), it.velocity_change};
    }
    Result operator()(JumpInput it) const { return {kind_of(it), 0, it.velocity_change}; }
    Result operator()(Wrap it) const { return {kind_of(it), Partner(it.side).code()}; }
    Result operator()(const NewArc& it) const { return {kind_of(it), it.term_count, it.velocity}; }
    Result operator()(Renewal it) const { return {kind_of(it), it.term_count}; }
    Result operator()(VelocityInput it) const { return {kind_of(it), 0, it.velocity}; }
    Result operator()(Addition it) const { return {kind_of(it)}; }
    Result operator()(Removal it) const { return {kind_of(it)}; }
    Result operator()(const Sensing& it) const { return {kind_of(it), it.sensor}; }
  };
  return std::visit(Fields{}, contents);
}

/// Sets `contents`. False if the kind is unknown, or cannot have such a `second`. Whether the
/// bodies exist is for `check_chunk` to say.
[[nodiscard]] inline bool from_stored(const StoredContents& stored, EventContents& contents) {
  const auto [kind, second, change] = stored;
  const Partner partner = Partner::from_code(second);
  const auto set = [&contents]<class What>(const What& what) {
    contents.emplace<What>(what);
    return true;
  };
  switch (kind) {
    case EventKind::bounce:
      return !partner.is_wall() && set(Bounce{partner.body(), change.x});
    case EventKind::reflect:
      return partner.is_wall() && set(Reflection{partner.wall()});
    case EventKind::impact:
      return set(Impact{partner, ImpactLaw::pair, change});
    case EventKind::hop:
      return set(Impact{partner, ImpactLaw::hop, change});
    case EventKind::kick:
      return second == 0 && set(KickInput{change});
    case EventKind::run:
      return second <= 2 && set(RunInput{change, static_cast<int>(second) - 1});
    case EventKind::jump:
      return second == 0 && set(JumpInput{change});
    case EventKind::wrap:
      return partner.is_wall() && set(Wrap{partner.wall()});
    case EventKind::fly:
    case EventKind::slide:
    case EventKind::rest:
    case EventKind::sleep:
    case EventKind::drive: {
      const int arc_kind = static_cast<int>(kind) - static_cast<int>(EventKind::fly);
      return set(NewArc{static_cast<ArcKind>(arc_kind), second, change});
    }
    case EventKind::renew:
      return set(Renewal{second});
    case EventKind::step:
      return set(NewArc{ArcKind::step, second, change});
    case EventKind::velocity:
      return second == 0 && set(VelocityInput{change});
    case EventKind::add:
      return second == 0 && set(Addition{});
    case EventKind::remove:
    case EventKind::vanish:
      return second == 0 && set(Removal{kind == EventKind::remove});
    case EventKind::enter:
    case EventKind::leave:
      return !partner.is_wall() && set(Sensing{partner.body(), kind == EventKind::enter});
  }
  return kind == kJointImpact && set(Impact{partner, ImpactLaw::joint, change});
}

}  // namespace carom
