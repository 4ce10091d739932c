#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/contact/contact.hpp"
#include "core/contact/joint.hpp"
#include "core/contact/loads.hpp"

namespace carom {

/// A body that can move, as it is at the present instant.
struct Member {
  Slot slot{};
  Vec2 position{};
  Twist velocity{};
  Mobility mobility{};
  double lever = 0;  ///< Its radius if it turns; else 0.
  Loads::OnBody load{};
  int heading = 0;           ///< As `Motors` gives it.
  bool is_expanded = false;  ///< Its contacts are all in the graph.

  /// How fast the quickest point of it moves, roughly, at such a velocity.
  [[nodiscard]] double speed_at(Twist twist) const {
    return max_norm(twist.linear) + lever * std::abs(twist.angular);
  }
};

/// A contact between two members, or between one and something fixed. It is seen from the one with
/// the lower index.
struct Touch {
  std::uint32_t first = 0;
  std::uint32_t second = kGround;
  Contact contact{};
  Vec2 ground_velocity{};  ///< Of a kinematic body, in place of the second.
};

/// Bodies that touch, directly or through others, found outwards from a few. Their order depends
/// only on those and on the bodies' indices. It holds for one instant.
class ContactGraph {
 public:
  /// All must outlive this.
  ContactGraph(const Bodies& bodies, const NeighbourLists& neighbours, const Loads& loads)
      : bodies_(&bodies), neighbours_(&neighbours), loads_(&loads) {}

  void clear();

  /// When the roster has grown.
  void grow() { places_.grow_if_used(bodies_->size(), kGround); }

  [[nodiscard]] std::span<const Member> members() const { return members_; }
  [[nodiscard]] std::span<const Touch> touches() const { return touches_; }
  [[nodiscard]] bool holds(Slot body) const { return !places_.empty() && places_[body] != kGround; }

  /// The largest size of a member's load. Any member may pass that on to any other.
  [[nodiscard]] double load() const { return load_; }

  /// The place among the members of a body that is not fixed, which it adds if need be.
  std::uint32_t add(Slot body);

  /// Adds the contact of a collision, which rounding may have left a little open, as the first.
  void add_collision(Slot body, SlotPartner other);

  /// Adds what touches a member, but for the bodies of piles.
  void expand(std::uint32_t member);

  /// Adds what is within `range` of a member, piles too.
  template <class Accept>
  void expand(std::uint32_t member, double range, Accept accept);

  /// Reads a member's velocity again, after a change.
  void refresh(std::uint32_t member);

  [[nodiscard]] const Member& member_or_ground(std::uint32_t place) const {
    static constexpr Member kStill{};
    return place == kGround ? kStill : members_[place];
  }

  [[nodiscard]] Twist second_velocity(const Touch& touch) const {
    return touch.second == kGround ? Twist{touch.ground_velocity} : members_[touch.second].velocity;
  }

  /// That of the first's centre, as the second's sees it.
  [[nodiscard]] Vec2 relative_velocity(const Touch& touch) const {
    return members_[touch.first].velocity.linear - second_velocity(touch).linear;
  }

  /// The contact as a joint between the members' places, with their present velocities as its rate.
  [[nodiscard]] Joint joint_of(const Touch& touch) const;

  /// The speed of a bounce that is too low to tell from lasting contact under this acceleration.
  [[nodiscard]] double landing_speed(const Contact& contact, double load) const;
  [[nodiscard]] double landing_speed(const Touch& touch) const {
    return landing_speed(touch.contact, load_);
  }

  /// Whether kicks stand for mutual gravity, so that no arc shows what presses bodies together.
  [[nodiscard]] bool is_kicked() const { return loads_->kick_speed() > 0; }

  /// A relative speed that is lost in the rounding of the two velocities.
  [[nodiscard]] double noise(const Touch& touch) const;

  /// An approach so slow beside the slip that it is no impact yet: their gap takes it up for now,
  /// or a round surface curves away before they overlap by more than rounding. So a disc passes the
  /// joint of two segments, or a gap of exactly its width.
  [[nodiscard]] double skimming_speed(const Touch& touch) const;

 private:
  [[nodiscard]] Vec2 position_of(Slot body) const {
    return holds(body) ? members_[places_[body]].position : bodies_->state(body).position;
  }
  [[nodiscard]] Contact contact_between(Slot body, SlotPartner other) const;
  void add(const Contact& contact);

  const Bodies* bodies_;
  const NeighbourLists* neighbours_;
  const Loads* loads_;
  std::vector<Member> members_;
  std::vector<Touch> touches_;
  BySlot<std::uint32_t> places_;  ///< `kGround` for a body that is no member.
  double load_ = 0;
  bool has_collision_ = false;
  std::vector<SlotPartner> partners_;
};

/// `accept(contact)` may refuse any.
template <class Accept>
void ContactGraph::expand(std::uint32_t member, double range, Accept accept) {
  if (members_[member].is_expanded) return;
  members_[member].is_expanded = true;
  const Slot body = members_[member].slot;
  find_partners(*bodies_, *neighbours_, body, members_[member].position, range, partners_);
  for (const SlotPartner other : partners_) {
    if (!other.is_wall() && holds(other.body()) && members_[places_[other.body()]].is_expanded)
      continue;
    const Contact contact = contact_between(body, other);
    const bool is_known = has_collision_ && touches_[0].contact.body == contact.body &&
                          touches_[0].contact.other == contact.other;
    if (!is_known && contact.separation.gap <= range + kTouchingSlops * contact.slop &&
        accept(contact))
      add(contact);
  }
}

/// Divides bodies into the sets that some of their contacts join.
class Components {
 public:
  void reset(std::size_t members);
  void join(const Touch& touch);

  /// The first member of the set that holds this one.
  [[nodiscard]] std::uint32_t root_of(std::uint32_t member);

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace carom
