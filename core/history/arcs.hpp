#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/history/chunk.hpp"
#include "core/history/event.hpp"
#include "core/numbers/compensated.hpp"
#include "core/scene/scene.hpp"

namespace carom {

/// The straight part of a body's arc: all that the search for contacts reads of a disc in free
/// flight, in one cache line.
struct alignas(64) Line {
  Vec2 position{};
  Vec2 velocity{};
  double since = 0;  ///< The offset at which the position and velocity hold.
  double radius = 0;
  Vec2 residue{};  ///< What rounding took from the position.
};

/// The arc of every body: position + velocity * t + terms[0] * t^2 + ..., with t from its `since`.
///
/// The simulator and replay both change arcs through this class and no other way, which is why
/// they agree bit for bit. Its arithmetic is part of the trace format (docs/trace-format.md), so
/// changing the order of an operation here breaks every stored trace.
class Arcs {
 public:
  /// The bodies as they are at time 0, before the first epoch. `scene` must outlive this.
  explicit Arcs(const Scene& scene);

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(lines_.size()); }
  [[nodiscard]] std::span<const Line> lines() const { return lines_; }
  [[nodiscard]] const Line& line(BodyId body) const { return lines_[body]; }
  [[nodiscard]] std::span<const Vec2> terms(BodyId body) const {
    if (stride_ == 0) return {};
    return {terms_.data() + std::size_t{body} * stride_, term_counts_[body]};
  }

  /// Infinite for a fixed body.
  [[nodiscard]] const double& inertia(BodyId body) const { return inertias_[body]; }

  /// The state at `offset`, which is not before the body's `since`. Changes nothing.
  [[nodiscard]] BodyState state_at(BodyId body, double offset) const;

  /// Takes the state of a keyframe, after which an epoch must be opened.
  void load(const Keyframe& keyframe);

  /// Moves every body to the offset `elapsed`, which becomes offset 0, and drops the higher terms.
  void close_epoch(double elapsed);

  /// Adds the kicks and takes the higher terms. The epoch before must be closed.
  void open_epoch(std::span<const Vec2> kicks, std::span<const Vec2> terms);

  /// Moves the event's bodies to its offset and changes their arcs. `terms` are the event's own.
  void apply(const Event& event, std::span<const Vec2> terms = {});

  /// Restates a body's arc from `offset` on. `apply` begins with this, and a second call with the
  /// same offset changes nothing, so the simulator may call it to see what `apply` will see.
  void advance(BodyId body, double offset) {
    if (stride_ == 0 || term_counts_[body] == 0) {
      advance_line(body, offset);
    } else if (Line& line = lines_[body]; offset != line.since) {
      advance_curve(body, offset - line.since);
      line.since = offset;
    }
  }

  /// `advance` of a body that has no higher terms.
  void advance_line(BodyId body, double offset) {
    Line& line = lines_[body];
    if (offset == line.since) return;
    drift(line, offset - line.since);
    line.since = offset;
  }

  /// The `bounce` of two discs that have been advanced. Along their line of centres, the relative
  /// velocity changes by `push` times the distance between the centres.
  void bounce(BodyId first, BodyId second, double push) {
    const Vec2 apart = lines_[second].position - lines_[first].position;
    const double total = inertias_[first] + inertias_[second];
    const Vec2 first_change = apart * (push * (inertias_[second] / total));
    const Vec2 second_change = apart * (push * (inertias_[first] / total));
    lines_[first].velocity -= first_change;
    lines_[second].velocity += second_change;
  }

  /// Renumbers the bodies between two epochs: body `order[i]` becomes body `i`. All must be discs.
  void reorder(std::span<const BodyId> order);

 private:
  static void shift(Line& line, int axis, DoubleDouble distance) {
    const DoubleDouble moved = DoubleDouble{line.position[axis], line.residue[axis]} + distance;
    line.position[axis] = moved.high;
    line.residue[axis] = moved.low;
  }
  static void drift(Line& line, double duration) {
    shift(line, 0, two_product(line.velocity.x, duration));
    shift(line, 1, two_product(line.velocity.y, duration));
  }
  static void follow_curve(Line& line, std::span<const Vec2> terms, double duration);

  void advance_curve(BodyId body, double duration);
  void reflect(BodyId body, BodyId wall);
  void exchange_impulse(const Event& event);
  void replace_terms(BodyId body, std::span<const Vec2> terms);

  const Scene* scene_;
  std::vector<Line> lines_;
  std::vector<double> inertias_;
  std::uint32_t stride_ = 0;  ///< Room for higher terms that each body has in `terms_`.
  std::vector<Vec2> terms_;
  std::vector<std::uint8_t> term_counts_;
};

}  // namespace carom
