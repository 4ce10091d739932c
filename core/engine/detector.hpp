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

/// How long a point that is `strayed` from the centre of a circle takes to leave it.
[[nodiscard]] inline double time_to_leave(Vec2 strayed, Vec2 velocity, double radius) {
  const double speed_squared = length_squared(velocity);
  if (!(speed_squared > 0)) return kInfinity;
  const double outward = dot(strayed, velocity);
  const double radius_squared = radius * radius;
  const double room = radius_squared - std::min(radius_squared, length_squared(strayed));
  return (std::sqrt(outward * outward + speed_squared * room) - outward) / speed_squared;
}

/// The offset at which a body that is at `position` now, on a line, leaves its skin, if it has one.
[[nodiscard]] inline double skin_exit(Vec2 position, Vec2 velocity, const Home& home, double now) {
  return home.skin > 0 ? now + time_to_leave(position - home.centre, velocity, home.skin)
                       : kInfinity;
}

[[nodiscard]] inline double skin_exit_on_line(const Line& line, const Home& home, double now) {
  return skin_exit(line.position + line.velocity * (now - line.since), line.velocity, home, now);
}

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
    if (!straight_ && can_meet(body)) sweeps_[body] = sweep_of(body);
  }

  /// For a body that is not fixed. While `is_straight`, threads may call it at once.
  [[nodiscard]] Forecast next_event(BodyId body, double now) {
    return straight_ ? next_on_line(body, now) : next_on_curve(body, now);
  }

  /// The last step of `next_event` on a line, given when the body leaves its skin and the earliest
  /// of its pairs. It adds the sides of the world, the order of events at one instant, and contacts
  /// that are due at once.
  [[nodiscard]] Forecast conclude_on_line(BodyId body, double now, double leaves_at,
                                          EarliestLine pair) const;

  /// Whether every solid body is a disc on a line throughout this epoch.
  [[nodiscard]] bool is_straight() const { return straight_; }

 private:
  /// A box that a body stays in for as long as its arc holds.
  struct Sweep {
    Vec2 low{};
    Vec2 high{};
  };

  /// Whether a body is solid, or at least has seams to cross.
  [[nodiscard]] bool can_meet(BodyId body) const {
    return boundary_ == Boundary::wrap ||
           (stage_->is_plain() ? stage_->arcs.line(body).radius > 0 : is_solid(stage_->body(body)));
  }

  void consider(Appointment& best, double offset, BodyId partner) const {
    const Appointment candidate{offset, best.body, partner};
    if (offset <= best.offset && agenda_->before(candidate, best)) best = candidate;
  }

  [[nodiscard]] Forecast next_on_line(BodyId body, double now) const;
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

  bool straight_ = false;
  std::vector<Sweep> sweeps_;
  std::vector<BodyId> curved_partners_;
  Curve path_;
  Curve other_path_;
};

}  // namespace carom
