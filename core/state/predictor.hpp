#pragma once

#include <optional>
#include <vector>

#include "core/geometry/curve_contact.hpp"
#include "core/geometry/disc_contact.hpp"
#include "core/schedule/event_queue.hpp"
#include "core/schedule/neighbour_lists.hpp"
#include "core/state/bodies.hpp"

namespace carom {

/// The narrow phase: finds the next event of a body, by the general method for each pair. What it
/// finds depends on the arcs and the epoch alone, not on the neighbour lists or on when it is
/// asked. Threads may call its const members at once.
class Predictor {
 public:
  /// With `exhaustive`, it takes no shortcut: no bounding boxes, and no early exit.
  Predictor(const Bodies& bodies, const NeighbourLists& neighbours, const EventQueue& queue,
            bool exhaustive);

  // `RunState` tells it of new arcs and supports.
  void open_epoch();
  void start();  ///< In place of that, where it has not been told of earlier epochs.
  void note_change(Slot body) {
    if (bodies_->line(body).signed_radius == 0 || bodies_->is_fixed(body)) keep_sweep(body);
  }

  /// When the roster has grown, or a copy has been assigned.
  void grow();

  /// For a body that can move.
  [[nodiscard]] Prediction predict(Slot body) const;

  /// The same for a disc with a signed radius, given what a `DiscSearch` has found up to the exit
  /// from its skin. It adds the other neighbours and the sides of the world, and starts afresh
  /// where events share an instant or are due at once.
  [[nodiscard]] Prediction complete(Slot body, DiscContact found) const;

  /// More than any gap that counts as touching, for bodies of this size at this position.
  [[nodiscard]] double nearness(Vec2 position, double size) const {
    return 256 * kEpsilon * (bodies_->typical_coordinate() + max_norm(position) + size);
  }

  /// Whether a flying body may touch anything but `partner` now. With `but_alike` it leaves out the
  /// discs that fall as it does.
  [[nodiscard]] bool is_near_others(Slot body, SlotPartner partner, bool but_alike) const;

  /// Whether a body that is sensed overlaps a sensor now.
  [[nodiscard]] bool overlaps(Slot body, Slot sensor) const;

  [[nodiscard]] const Bodies& bodies() const { return *bodies_; }
  [[nodiscard]] const NeighbourLists& neighbours() const { return *neighbours_; }
  [[nodiscard]] const DiscSpace& space() const { return space_; }

 private:
  /// A box that a body stays in for as long as its arc holds.
  struct Sweep {
    Vec2 low{};
    Vec2 high{};

    /// `image` is added to `other`.
    [[nodiscard]] bool meets(const Sweep& other, Vec2 image) const {
      const Vec2 from = low - image;
      const Vec2 to = high - image;
      return from.x <= other.high.x && other.low.x <= to.x && from.y <= other.high.y &&
             other.low.y <= to.y;
    }
  };

  /// The path of one body as another sees it, with t counted from the offset `start`.
  struct RelativePath {
    Curve path;
    ContactSearch search;
    double start = 0;
  };

  [[nodiscard]] double arc_end(Slot body) const;
  [[nodiscard]] Sweep measure_sweep(Slot body) const;
  [[nodiscard]] Sweep sweep_of(Slot body) const;
  void keep_sweep(Slot body);
  [[nodiscard]] double skin_exit(Slot body) const;
  [[nodiscard]] bool have_closed_form(Slot a, Slot b) const;

  template <class Visit>
  void for_images(Slot body, Slot other, Visit visit) const;

  void consider(Prediction& best, double offset, Target target) const;
  void consider_closed_forms(Prediction& best, bool but_alike) const;
  void consider_curves(Prediction& best) const;
  [[nodiscard]] RelativePath relative_path(Slot first, Slot second, Vec2 image) const;
  [[nodiscard]] double curve_meeting(Slot body, Slot other, Vec2 image, double wanted_by) const;
  [[nodiscard]] double meeting(Slot body, Slot other, Vec2 image, double wanted_by) const;
  void consider_pushed(Prediction& best) const;
  void consider_sensors(Prediction& best) const;
  [[nodiscard]] Obstacle sensor_obstacle(Slot body, Slot sensor, double slop) const;
  [[nodiscard]] double entry(Slot body, Slot sensor, Vec2 image, double wanted_by) const;
  [[nodiscard]] double exit(Slot body, Slot sensor) const;
  void consider_pile(Prediction& best) const;
  [[nodiscard]] bool is_left_to_steps(Slot body, SlotPartner other, Vec2 image) const;
  void consider_sides(Prediction& best) const;
  void consider_sides_on_curve(Prediction& best) const;
  [[nodiscard]] double contact_offset(const Curve& path, const Obstacle& obstacle,
                                      ContactSearch search, double start, double wanted_by,
                                      std::optional<double> one_way_depth = {}) const;

  const Bodies* bodies_;
  const NeighbourLists* neighbours_;
  const EventQueue* queue_;
  bool exhaustive_;
  Boundary boundary_;
  DiscSpace space_;
  /// Of the bodies with no signed radius, and of fixed ones. The others' are quick to measure and
  /// seldom wanted. Empty until there is one.
  BySlot<Sweep> sweeps_;
};

}  // namespace carom
