#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/contact/time_grid.hpp"
#include "core/engine/journal.hpp"
#include "core/history/arcs.hpp"
#include "core/scene/scene.hpp"

namespace carom {

/// What is settled about an epoch when it opens.
struct EpochFrame {
  DoubleDouble start{};
  double horizon = 0;  ///< Its arcs hold up to this offset. Infinite if nothing moves.
  TimeGrid grid{};
  bool curved = false;       ///< Some arc is not a line, or may become another.
  double typical_speed = 0;  ///< The root mean square.
};

enum class Motion : std::uint8_t { flying, sliding, resting, asleep };

/// How a body stands to what is fixed around it.
struct Footing {
  Motion motion = Motion::flying;
  double arc_end = kInfinity;  ///< The offset at which its arc must be chosen anew.
  /// What it slides on. Its arc follows them, so they are not searched for contacts.
  std::array<BodyId, 4> supports{};
  std::uint8_t support_count = 0;

  [[nodiscard]] bool is_still() const { return motion >= Motion::resting; }
  [[nodiscard]] bool is_supported_by(BodyId other) const {
    const auto* const end = supports.data() + support_count;
    return std::find(supports.data(), end, other) != end;
  }
};

/// The state of a run, which every part of the engine works on.
///
/// The engine knows a body by its slot. In a plain scene, slots are kept in spatial order for the
/// cache's sake; in any other, a body's slot is its index. Whatever decides an order of events or
/// of sums goes by index, so that the slots never show.
class Stage {
 public:
  /// A body whose arc an event has changed.
  struct Changed {
    BodyId body = 0;
    double speed_change = 0;
  };

  Stage(const Scene& scene, Journal journal);

  [[nodiscard]] const Scene& scene() const { return *scene_; }
  [[nodiscard]] const World& world() const { return scene_->world; }
  [[nodiscard]] const Body& body(BodyId slot) const { return scene_->bodies[ids_[slot]]; }
  [[nodiscard]] std::uint32_t size() const { return arcs.size(); }
  [[nodiscard]] std::span<const BodyId> ids() const { return ids_; }
  [[nodiscard]] BodyId slot_of(BodyId id) const { return slots_[id]; }

  /// Only free discs that collide elastically, with no force but mutual gravity.
  [[nodiscard]] bool is_plain() const { return plain_; }
  [[nodiscard]] bool has_mutual_gravity() const { return mutual_; }

  /// `typical_length` of the scene.
  [[nodiscard]] double typical_size() const { return typical_size_; }

  /// The size of a typical coordinate.
  [[nodiscard]] double typical_coordinate() const { return typical_coordinate_; }

  /// A few roundings of the coordinates of a body at `position`. So small a gap counts as touching.
  [[nodiscard]] double slop(BodyId slot, Vec2 position) const {
    const double half = plain_ ? arcs.line(slot).radius : max_norm(half_extent(body(slot)));
    return 8 * kEpsilon * std::max(typical_coordinate_, max_norm(position) + half);
  }

  /// The uniform gravity that a body feels.
  [[nodiscard]] Vec2 pull(BodyId slot) const {
    if (plain_) return {};
    return body(slot).falls && !body(slot).fixed ? world().gravity : Vec2{};
  }
  [[nodiscard]] bool is_fixed(BodyId slot) const { return arcs.inertia(slot) == kInfinity; }
  [[nodiscard]] bool is_still(BodyId slot) const {
    return !plain_ && (is_fixed(slot) || footings[slot].is_still());
  }

  /// Throws InputError unless these higher terms for the body of index `id` are finite. They hold
  /// high powers of a rate, so they overflow long before any other number.
  void require_finite(std::span<const Vec2> terms, BodyId id, double offset) const;

  /// Applies an event whose bodies are given as slots, records it, and adds them to `changed`.
  void apply(Event event, std::span<const Vec2> terms = {});

  /// Puts the body of slot `order[i]` into slot i. Only in a plain scene, between two epochs.
  void reorder(std::span<const BodyId> order);

  /// The bodies' state between two epochs.
  [[nodiscard]] Keyframe keyframe(DoubleDouble time) const;

  Arcs arcs;
  Journal journal;
  EpochFrame frame;
  std::vector<Footing> footings;  ///< Empty in a plain scene.
  std::vector<Changed> changed;

 private:
  const Scene* scene_;
  std::vector<BodyId> ids_;
  std::vector<BodyId> slots_;
  bool plain_;
  bool mutual_;
  double typical_size_;
  double typical_coordinate_;
};

}  // namespace carom
