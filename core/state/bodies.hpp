#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "core/geometry/time_grid.hpp"
#include "core/history/arcs.hpp"
#include "core/history/slot.hpp"
#include "core/scene/contact_bounds.hpp"
#include "core/scene/roster.hpp"
#include "core/scene/scene.hpp"
#include "core/state/support.hpp"
#include "core/state/tallies.hpp"

namespace carom {

/// What is settled about an epoch when it opens.
struct EpochFrame {
  DoubleDouble start{};
  double horizon = 0;  ///< Its arcs hold up to this offset. Infinite if nothing moves.
  TimeGrid grid{};
  double typical_speed = 0;   ///< The root mean square.
  double top_speed = 0;       ///< The largest component of a velocity.
  bool allows_falls = false;  ///< It is short enough for a body that feels uniform gravity.
};

/// What a collision takes from each of the two things that meet.
struct Material {
  double restitution = 1;
  double friction = 0;
  double rolling_resistance = 0;

  friend bool operator==(Material, Material) = default;
};

/// That of a pair.
[[nodiscard]] inline Material combine(Material a, Material b) {
  return {std::min(a.restitution, b.restitution), std::max(a.friction, b.friction),
          std::max(a.rolling_resistance, b.rolling_resistance)};
}

/// The bodies of the roster during a run, by slot, and the clock. Everything may read them, and
/// only `RunState` changes them.
class Bodies {
 public:
  [[nodiscard]] const Scene& scene() const { return *scene_; }
  [[nodiscard]] const World& world() const { return scene_->world; }
  [[nodiscard]] bool has_mutual_gravity() const { return mutual_; }

  [[nodiscard]] std::span<const Body> roster() const { return roster_.bodies(); }
  [[nodiscard]] const Tallies& tallies() const { return tallies_; }

  /// The `typical_length` of the bodies that the roster has measured.
  [[nodiscard]] double typical_size() const { return typical_size_; }

  /// The size of a typical coordinate.
  [[nodiscard]] double typical_coordinate() const { return typical_coordinate_; }

  [[nodiscard]] const EpochFrame& frame() const { return frame_; }

  /// The offset of the latest event.
  [[nodiscard]] double now() const { return now_; }

  [[nodiscard]] std::uint32_t size() const { return arcs_.size(); }
  [[nodiscard]] Slot end() const { return Slot{size()}; }
  [[nodiscard]] BodyId id_of(Slot slot) const { return arcs_.ids()[slot]; }
  [[nodiscard]] Slot slot_of(BodyId id) const { return slots_[id]; }
  [[nodiscard]] Partner id_of(SlotPartner partner) const {
    return partner.is_wall() ? Partner(partner.wall()) : Partner(id_of(partner.body()));
  }

  /// The body as its scene describes it. This is out of the cache, unlike the rest.
  [[nodiscard]] const Body& body(Slot slot) const { return scene_->bodies[id_of(slot)]; }

  [[nodiscard]] const SlotArcs& arcs() const { return arcs_; }
  [[nodiscard]] const Line& line(Slot slot) const { return arcs_.line(slot); }
  [[nodiscard]] BodyState state(Slot slot) const { return arcs_.state_at(slot, now_); }

  /// Where a body is now, to a few roundings, at less than the cost of its `state`.
  [[nodiscard]] Vec2 rough_position(Slot slot) const {
    const Line& own = line(slot);
    const std::span<const Vec2> terms = arcs_.terms(slot);
    const double age = now_ - own.since;
    Vec2 bend{};
    for (std::size_t k = terms.size(); k-- > 0;) bend = (bend + terms[k]) * age;
    return own.position + (own.velocity + bend) * age;
  }

  [[nodiscard]] const Support& support(Slot slot) const {
    return supports_.empty() ? no_support_ : supports_[slot];
  }

  /// Whether any body does anything but fly.
  [[nodiscard]] bool holds_any() const { return held_count_ > 0; }

  [[nodiscard]] bool turns(Slot slot) const {
    return world().rotation && carom::turns(world(), body(slot));
  }
  [[nodiscard]] double spin(Slot slot) const { return arcs_.spins().at(slot, now_).spin; }

  /// The offset up to which a body's higher terms hold.
  [[nodiscard]] double expiry(Slot slot) const {
    return expiries_.empty() ? frame_.horizon : std::min(frame_.horizon, expiries_[slot]);
  }

  [[nodiscard]] bool is_present(Slot slot) const { return arcs_.is_present(slot); }

  /// Whether nothing can push it: it is fixed, kinematic or not in the world.
  [[nodiscard]] bool is_fixed(Slot slot) const { return !(arcs_.mass(slot) < kInfinity); }
  [[nodiscard]] bool is_fixed(SlotPartner partner) const {
    return partner.is_wall() || is_fixed(partner.body());
  }
  [[nodiscard]] bool is_kinematic(Slot slot) const { return traits_[slot].kinematic; }
  [[nodiscard]] bool can_move(Slot slot) const { return !is_fixed(slot) || is_kinematic(slot); }
  [[nodiscard]] bool is_still(Slot slot) const {
    return is_fixed(slot) ? line(slot).velocity == Vec2{} : support(slot).is_still();
  }

  /// That of something which nothing can push.
  [[nodiscard]] Vec2 ground_velocity(SlotPartner ground) const {
    return ground.is_wall() ? Vec2{} : line(ground.body()).velocity;
  }

  /// Whether a body would stay just as it is through any number of epochs, were it left alone.
  [[nodiscard]] bool is_idle(Slot slot) const;

  /// All but some idle bodies, which no event has touched in this epoch. The start and the end of
  /// an epoch cost nothing for the others.
  [[nodiscard]] const KeySet<Slot>& awake() const { return awake_; }
  [[nodiscard]] const KeySet<BodyId>& awake_by_index() const { return awake_ids_; }

  [[nodiscard]] bool has_sensors() const { return has_sensors_; }
  [[nodiscard]] bool is_sensor(Slot slot) const { return traits_[slot].sensor; }
  [[nodiscard]] bool is_sensed(Slot slot) const { return traits_[slot].sensed; }
  [[nodiscard]] bool is_one_way(Slot slot) const { return traits_[slot].one_way; }

  /// How far a body may have sunk into a one-way body, and still be on top of it.
  [[nodiscard]] double one_way_depth(Slot body, Slot one_way) const;

  /// The radius under which the neighbour lists know a body; 0 if they do not.
  [[nodiscard]] double listed_radius(Slot slot) const;
  [[nodiscard]] bool is_solid(Slot slot) const { return radii_[slot] > 0; }

  /// The `bounding_radius` of a solid body; 0 for any other.
  [[nodiscard]] double radius(Slot slot) const { return radii_[slot]; }
  [[nodiscard]] bool is_solid_disc(Slot slot) const {
    return traits_[slot].shape == Shape::disc && is_solid(slot);
  }
  [[nodiscard]] Vec2 half_extent(Slot slot) const {
    return is_solid_disc(slot) ? Vec2{radii_[slot], radii_[slot]} : carom::half_extent(body(slot));
  }

  /// As `carom::contact_size`; for a body that is not solid, the typical size.
  [[nodiscard]] double contact_size(Slot slot) const {
    if (is_solid_disc(slot)) return std::min(radii_[slot], typical_size_);
    return is_solid(slot) ? carom::contact_size(body(slot), typical_size_) : typical_size_;
  }

  /// That of a solid body.
  [[nodiscard]] const Material& material(Slot slot) const {
    return materials_.empty() ? common_material_ : materials_[slot];
  }
  [[nodiscard]] Material material(SlotPartner partner) const {
    if (!partner.is_wall()) return material(partner.body());
    return {world().restitution, world().friction, world().rolling_resistance};
  }

  /// A few roundings of the coordinates of a body at `position`. So small a gap counts as touching.
  [[nodiscard]] double slop(Slot slot, Vec2 position) const {
    const double size = max_norm(position) + max_norm(half_extent(slot));
    return 8 * kEpsilon * std::max(typical_coordinate_, size);
  }

  /// The uniform gravity that a body feels.
  [[nodiscard]] Vec2 pull(Slot slot) const {
    const bool falls = world().gravity != Vec2{} && !is_fixed(slot) && body(slot).falls;
    return falls ? world().gravity : Vec2{};
  }

 private:
  friend class RunState;

  /// All of the flags are false for a body that is not in the world.
  struct Traits {
    Shape shape = Shape::disc;
    bool kinematic : 1 = false;
    bool one_way : 1 = false;
    bool sensor : 1 = false;
    bool sensed : 1 = false;
    bool has_hits : 1 = false;
    bool has_piled : 1 = false;  ///< It has been in a pile, which may have left it sunk in.
  };

  /// Starts from `keyframe`, or if that is null at time 0. `scene` must outlive this.
  Bodies(const Scene& scene, const Keyframe* keyframe);

  /// Some `members` of `whole`, in the middle of its epoch and with its scales. They keep their
  /// indices, but cannot be looked up by them.
  Bodies(const Bodies& whole, std::span<const Slot> members);

  /// Takes the bodies below the index `size` into the roster. Returns whether the scales have
  /// changed, or it is the first time that a sensor is among them.
  bool extend_roster(std::uint32_t size);
  void grow_tables();
  void take_scales();

  /// For a body that has joined the world or left it.
  void describe(Slot slot);
  void find_mutual_gravity();

  void wake(Slot slot) {
    if (awake_.contains(slot)) return;
    awake_.set(slot, true);
    awake_ids_.set(id_of(slot), true);
  }
  void wake_all();
  void drop_idle();
  void transfer(Archive& archive);

  /// Sets the frame's speeds. Returns how long the next epoch may be before the rounding of its
  /// times moves some body further than the rounding of its position does.
  [[nodiscard]] double survey();
  void open_epoch(const Epoch& epoch, double horizon, std::span<const double> expiries);
  void close_epoch(DoubleDouble next_start);
  void set_support(Slot slot, const Support& support);
  void reorder(std::span<const Slot> order);

  /// What `Line::signed_radius` must be, given the body's arc and support.
  [[nodiscard]] double signed_radius_for(Slot slot) const;
  void update_signed_radius(Slot slot);

  /// Throws InputError unless these higher terms are finite. They hold high powers of a rate, so
  /// they overflow long before any other number.
  void require_finite(std::span<const Vec2> terms, BodyId id) const;

  const Scene* scene_;
  Roster roster_;
  SlotArcs arcs_;
  Tallies tallies_;
  KeySet<Slot> awake_;
  KeySet<BodyId> awake_ids_;
  EpochFrame frame_;
  double now_ = 0;
  Table<BodyId, Slot> slots_;
  BySlot<double> radii_;
  BySlot<Traits> traits_;
  BySlot<Material> materials_;  ///< Empty if they all have `common_material_`.
  Material common_material_;
  bool has_material_ = false;  ///< Some body has been solid.
  BySlot<Support> supports_;   ///< Empty until a body does anything but fly.
  Support no_support_;
  std::uint32_t held_count_ = 0;
  BySlot<double> expiries_;  ///< Empty unless the bodies have steps of their own.
  /// Every arc has been a line since all the signed radii were last set, so they still hold.
  bool only_lines_ = false;
  bool mutual_ = false;
  bool has_sensors_ = false;
  double typical_size_ = 0;
  double typical_coordinate_ = 0;
};

}  // namespace carom
