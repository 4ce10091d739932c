#pragma once

#include <optional>
#include <vector>

#include "core/contact/curve.hpp"
#include "core/contact/curve_contact.hpp"
#include "core/contact/line_contact.hpp"
#include "core/engine/stage.hpp"
#include "core/schedule/agenda.hpp"
#include "core/schedule/neighbours.hpp"

namespace carom {

/// Foresees the next event of a body. What it finds depends on the arcs and the epoch alone, not on
/// the neighbour lists or on when it is asked.
class Detector {
 public:
  /// With `checking`, it takes no short cut: no vector code, no bounding boxes, no early exit.
  Detector(const Stage& stage, const Neighbours& neighbours, const Agenda& agenda, bool checking);

  /// Call once the arcs of a new epoch stand.
  void open_epoch();

  /// Call after each change to an arc, before the next `next_event`.
  void note_change(BodyId body) {
    if (!straight_) sweeps_[body] = sweep_of(body);
  }

  /// For a body that is not fixed.
  [[nodiscard]] Forecast next_event(BodyId body, double now) {
    return straight_ ? next_on_line(body, now) : next_on_curve(body, now);
  }

  /// Whether every solid body is a disc on a line throughout this epoch.
  [[nodiscard]] bool is_straight() const { return straight_; }

 private:
  /// A box that a body stays in for as long as its arc holds.
  struct Sweep {
    Vec2 low{};
    Vec2 high{};
  };

  void consider(Appointment& best, double offset, BodyId partner) const {
    const Appointment candidate{offset, best.body, partner};
    if (offset <= best.offset && agenda_->before(candidate, best)) best = candidate;
  }

  [[nodiscard]] Forecast next_on_line(BodyId body, double now) const;
  [[nodiscard]] Forecast next_on_line_with_care(BodyId body, double now, double skin_exit,
                                                EarliestLine pair) const;
  void consider_sides_on_line(Appointment& best) const;
  void consider_each_line(Appointment& best, bool across_seams) const;

  [[nodiscard]] Forecast next_on_curve(BodyId body, double now);
  [[nodiscard]] std::optional<Vec2> fall_of(BodyId body) const;
  [[nodiscard]] double arc_end(BodyId body) const;
  [[nodiscard]] Sweep sweep_of(BodyId body) const;
  [[nodiscard]] double skin_exit_on_curve(BodyId body, double now) const;
  void consider_sides_on_curve(Appointment& best);
  void consider_pair_on_curve(Appointment& best, BodyId other, Vec2 image);
  [[nodiscard]] double contact_offset(const Obstacle& obstacle, ContactSearch search, double start,
                                      double wanted_by) const;

  const Stage* stage_;
  const Neighbours* neighbours_;
  const Agenda* agenda_;
  bool checking_;
  bool only_discs_;
  Boundary boundary_;
  std::vector<Vec2> images_;  ///< The copies of the world that a body can meet; itself first.
  LineKernels kernels_ = line_kernels();
  bool straight_ = false;
  std::vector<Sweep> sweeps_;
  std::vector<BodyId> curved_partners_;
  Curve path_;
  Curve other_path_;
};

}  // namespace carom
