#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "core/geometry/time_grid.hpp"
#include "core/history/arcs.hpp"
#include "core/history/slot.hpp"
#include "core/scene/contact_bounds.hpp"
#include "core/scene/scene.hpp"
#include "core/state/support.hpp"

namespace carom {

/// What is settled about an epoch when it opens.
struct EpochFrame {
  DoubleDouble start{};
  double horizon = 0;  ///< Its arcs hold up to this offset. Infinite if nothing moves.
  TimeGrid grid{};
  double typical_speed = 0;  ///< The root mean square.
  double top_speed = 0;      ///< The largest component of a velocity.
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

/// The bodies during a run, by slot, and the clock. Everything may read them, and only `RunState`
/// changes them.
class Bodies {
 public:
  [[nodiscard]] const Scene& scene() const { return *scene_; }
  [[nodiscard]] const World& world() const { return scene_->world; }
  [[nodiscard]] bool has_mutual_gravity() const { return mutual_; }

  /// `typical_length` of the scene.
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

  [[nodiscard]] bool is_fixed(Slot slot) const { return !(arcs_.mass(slot) < kInfinity); }
  [[nodiscard]] bool is_fixed(SlotPartner partner) const {
    return partner.is_wall() || is_fixed(partner.body());
  }
  [[nodiscard]] bool is_still(Slot slot) const {
    return is_fixed(slot) || support(slot).is_still();
  }
  [[nodiscard]] bool is_solid(Slot slot) const { return radii_[slot] > 0; }

  /// The `bounding_radius` of a solid body; 0 for any other.
  [[nodiscard]] double radius(Slot slot) const { return radii_[slot]; }
  [[nodiscard]] bool is_solid_disc(Slot slot) const {
    return shapes_[slot] == Shape::disc && is_solid(slot);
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

  /// `scene` must outlive this.
  explicit Bodies(const Scene& scene);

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
  SlotArcs arcs_;
  EpochFrame frame_;
  double now_ = 0;
  Table<BodyId, Slot> slots_;
  BySlot<double> radii_;
  BySlot<Shape> shapes_;
  BySlot<Material> materials_;  ///< Empty if they all have `common_material_`.
  Material common_material_;
  BySlot<Support> supports_;  ///< Empty until a body does anything but fly.
  Support no_support_;
  std::uint32_t held_count_ = 0;
  BySlot<double> expiries_;  ///< Empty unless the bodies have steps of their own.
  /// Every arc has been a line since all the signed radii were last set, so they still hold.
  bool only_lines_ = false;
  bool mutual_;
  double typical_size_;
  double typical_coordinate_;
};

}  // namespace carom
