#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "core/base/prefetch.hpp"
#include "core/history/chunk.hpp"
#include "core/history/event.hpp"
#include "core/history/key_set.hpp"
#include "core/history/slot.hpp"
#include "core/history/spins.hpp"
#include "core/numbers/compensated.hpp"
#include "core/scene/scene.hpp"

namespace carom {

/// The straight part of a body's arc. It is all that the search for contacts reads of a disc in
/// free flight, and fills one cache line.
struct alignas(64) Line {
  Vec2 position{};
  Vec2 velocity{};
  double since = 0;  ///< The offset at which the position and velocity hold.
  /// For that search alone: the radius of a disc that flies straight or stands fixed, minus the
  /// radius of one that falls freely in the world's gravity, and 0 for anything else.
  double signed_radius = 0;
  Vec2 residue{};  ///< What rounding took from the position.
};

/// The higher terms of one arc.
struct Terms {
  std::array<Vec2, kMaxTerms> values{};
  std::uint32_t count = 0;

  [[nodiscard]] std::span<Vec2> view() { return {values.data(), count}; }
  [[nodiscard]] std::span<const Vec2> view() const { return {values.data(), count}; }
};

/// The arc of every body: position + velocity * t + terms[0] * t^2 + ..., with t from its `since`.
/// Replay looks bodies up by `BodyId`, and the simulator by `Slot`.
///
/// Both change arcs through this class and no other way, which is why they agree bit for bit. Its
/// arithmetic is part of the trace format (docs/trace-format.md), so changing the order of an
/// operation here breaks every stored trace.
template <class Key>
class BasicArcs {
 public:
  /// The bodies as they are at time 0, before the first epoch. `scene` must outlive this.
  explicit BasicArcs(const Scene& scene)
      : BasicArcs(scene, static_cast<std::uint32_t>(scene.bodies.size())) {}

  /// Of the first `count` bodies alone.
  BasicArcs(const Scene& scene, std::uint32_t count);

  /// Those of some `members` of `whole`, which are in the world, with `members[i]` in place i.
  BasicArcs(const BasicArcs& whole, std::span<const Key> members);

  /// Takes in the scene's bodies up to `count`, as it has them at time 0.
  void grow(std::uint32_t count);

  [[nodiscard]] std::uint32_t size() const { return lines_.size(); }
  [[nodiscard]] const Table<Key, Line>& lines() const { return lines_; }
  [[nodiscard]] const Line& line(Key body) const { return lines_[body]; }
  [[nodiscard]] std::span<const Vec2> terms(Key body) const {
    if (stride_ == 0) return {};
    return {&terms_[first_term(body)], term_counts_[body]};
  }

  /// False if no body has any.
  [[nodiscard]] bool has_terms() const { return stride_ > 0; }

  [[nodiscard]] bool is_compensated() const { return !velocity_residues_.empty(); }

  /// What rounding took from the velocity of a body's line; 0 unless the epoch is compensated.
  [[nodiscard]] Vec2 velocity_residue(Key body) const {
    return velocity_residues_.empty() ? Vec2{} : velocity_residues_[body];
  }

  /// Whether a body is in the world. One that is not lies still where its scene has it.
  [[nodiscard]] bool is_present(Key body) const { return absent_.empty() || absent_[body] == 0; }

  /// Infinite unless the body is dynamic and in the world.
  [[nodiscard]] double mass(Key body) const { return masses_[body]; }

  [[nodiscard]] const BasicSpins<Key>& spins() const { return spins_; }

  /// The index in the scene of each body.
  [[nodiscard]] const Table<Key, BodyId>& ids() const { return ids_; }

  // These give an arc as it would be restated from `offset` on, which is not before its `since`.
  [[nodiscard]] Line line_at(Key body, double offset) const {
    Line line = lines_[body];
    if (velocity_residues_.empty()) {
      move_along(line, terms(body), offset);
    } else {
      Vec2 residue = velocity_residues_[body];
      move_compensated(line, residue, terms(body), offset);
    }
    return line;
  }
  [[nodiscard]] Terms terms_at(Key body, double offset) const;
  [[nodiscard]] BodyState state_at(Key body, double offset) const;

  /// Takes the state of a keyframe, after which an epoch must be opened.
  void load(const Keyframe& keyframe);

  /// The state between two epochs, without its time and progress.
  [[nodiscard]] Keyframe keyframe() const;

  /// Moves every body to the offset `elapsed`, which becomes offset 0, and drops the higher terms.
  void close_epoch(double elapsed);

  /// The same, where all but the `awake` bodies lie still with no terms, and have since offset 0.
  void close_epoch(double elapsed, const KeySet<Key>& awake);

  /// Adds the epoch's kicks and takes its higher terms. The epoch before must be closed.
  void open_epoch(const Epoch& epoch);

  /// Moves an event's bodies to its offset and changes their arcs.
  void apply(const Event& event, std::span<const Vec2> terms, std::span<const double> spins)
    requires std::same_as<Key, BodyId>
  {
    if (!spins.empty()) [[unlikely]] {
      change_spins(event.first, event.contents, event.offset, spins);
    }
    if (const auto* renewal = event.as<Renewal>()) [[unlikely]] {
      advance_line(event.first, event.offset);
      change(event.first, *renewal, terms);
      return;
    }
    advance(event.first, event.offset);
    const std::optional<BodyId> second = event.second();
    if (second && masses_[*second] < kInfinity) advance(*second, event.offset);
    if (const auto* bounce = event.as<Bounce>()) {
      change(event.first, *bounce);
    } else {
      std::visit([&](const auto& what) { change(event.first, what, terms); }, event.contents);
    }
  }

  // The second half of `apply`, for bodies that have been advanced. `terms` are the event's own.
  void change(Key first, const BasicBounce<Key>& bounce, std::span<const Vec2> /*terms*/ = {}) {
    Line& a = lines_[first];
    Line& b = lines_[bounce.second];
    const Vec2 apart = b.position - a.position;
    const double total = masses_[first] + masses_[bounce.second];
    const Vec2 first_change = apart * (bounce.push * (masses_[bounce.second] / total));
    const Vec2 second_change = apart * (bounce.push * (masses_[first] / total));
    a.velocity -= first_change;
    b.velocity += second_change;
  }
  void change(Key first, const BasicImpact<Key>& impact, std::span<const Vec2> /*terms*/) {
    lines_[first].velocity += impact.velocity_change;
    if (impact.partner.is_wall()) return;
    const Key second = impact.partner.body();
    if (!(masses_[second] < kInfinity)) return;
    lines_[second].velocity -= impact.velocity_change * (masses_[first] / masses_[second]);
  }
  template <InputContents Input>
  void change(Key first, const Input& input, std::span<const Vec2> /*terms*/) {
    lines_[first].velocity += input.velocity_change;
  }
  void change(Key first, Reflection reflection, std::span<const Vec2> terms);
  void change(Key first, Wrap wrap, std::span<const Vec2> terms);
  void change(Key first, const NewArc& arc, std::span<const Vec2> terms);
  void change(Key first, Renewal renewal, std::span<const Vec2> terms);
  void change(Key first, VelocityInput input, std::span<const Vec2> terms);
  void change(Key first, Addition addition, std::span<const Vec2> terms);
  void change(Key first, Removal removal, std::span<const Vec2> terms);
  void change(Key /*first*/, BasicSensing<Key> /*sensing*/, std::span<const Vec2> /*terms*/) {}

  /// What `apply` does with an event's `spins`, which are not empty.
  void change_spins(Key first, const BasicContents<Key>& contents, double offset,
                    std::span<const double> spins);

  /// Restates a body's arc from `offset` on, as `apply` does first of all. That rounds, so the
  /// simulator may do it only where an event of this body at this offset follows.
  void advance(Key body, double offset) {
    const std::size_t count = terms(body).size();
    const double duration = offset - lines_[body].since;
    advance_line(body, offset);
    if (count > 1 && duration != 0) [[unlikely]] {
      restate({&terms_[first_term(body)], count}, duration);
    }
  }

  /// `advance` of all but the higher terms, which must be replaced next.
  void advance_line(Key body, double offset) {
    if (velocity_residues_.empty()) [[likely]] {
      move_along(lines_[body], terms(body), offset);
    } else {
      move_compensated(lines_[body], velocity_residues_[body], terms(body), offset);
    }
  }

  /// All that collisions change of some bodies' arcs, where they leave the higher terms alone.
  struct Flights {
    Table<Key, Line> lines;
    Table<Key, Vec2> velocity_residues;
    BasicSpins<Key> spins;
  };

  /// With that of `bodies[i]` in place i.
  [[nodiscard]] Flights flights(std::span<const Key> bodies) const {
    return {lines_.select(bodies), velocity_residues_.select(bodies), spins_.select(bodies)};
  }

  void take_flight(Key body, const Flights& from, Key place) {
    lines_[body] = from.lines[place];
    if (is_compensated()) velocity_residues_[body] = from.velocity_residues[place];
    spins_.copy(body, from.spins, place);
  }

  /// Undoes a change of velocity that has not been recorded.
  void take_back(Key body, Vec2 velocity) { lines_[body].velocity = velocity; }

  void set_signed_radius(Key body, double value) { lines_[body].signed_radius = value; }

  /// Moves the body of `order[i]` to place i. Only between two epochs.
  void reorder(std::span<const Key> order);

  /// Asks the cache for all that a collision reads of a body's arc.
  void prefetch_arc(Key body) const {
    prefetch(lines_[body]);
    prefetch(masses_[body]);
    if (stride_ == 0) return;
    prefetch(terms_[first_term(body)]);
    prefetch(term_counts_[body]);
  }

 private:
  static void shift(Line& line, int axis, DoubleDouble distance) {
    const DoubleDouble moved = DoubleDouble{line.position[axis], line.residue[axis]} + distance;
    line.position[axis] = moved.high;
    line.residue[axis] = moved.low;
  }

  static void move_along(Line& line, std::span<const Vec2> terms, double offset) {
    if (offset == line.since) return;
    const double duration = offset - line.since;
    line.since = offset;
    if (terms.empty()) {
      shift(line, 0, two_product(line.velocity.x, duration));
      shift(line, 1, two_product(line.velocity.y, duration));
      return;
    }
    Vec2 bend{};
    Vec2 turn{};
    for (std::size_t k = terms.size(); k-- > 0;) {
      bend = (bend + terms[k]) * duration;
      turn = (turn + terms[k] * static_cast<double>(k + 2)) * duration;
    }
    shift(line, 0, two_product(line.velocity.x, duration) + bend.x * duration);
    shift(line, 1, two_product(line.velocity.y, duration) + bend.y * duration);
    line.velocity += turn;
  }

  [[gnu::noinline]] static void move_compensated(Line& line, Vec2& velocity_residue,
                                                 std::span<const Vec2> terms, double offset);

  /// Expands higher terms about a time that is `duration` later.
  [[gnu::noinline]] static void restate(std::span<Vec2> terms, double duration);

  /// Puts a body where its scene has it, in the world or out of it.
  void place(Key body, bool is_present);
  void close_arc(Key body, double elapsed);
  void widen(std::uint32_t stride);

  [[nodiscard]] std::size_t first_term(Key body) const {
    return std::size_t{static_cast<std::uint32_t>(body)} * stride_;
  }

  const Scene* scene_;
  Table<Key, Line> lines_;
  Table<Key, double> masses_;
  Table<Key, BodyId> ids_;
  Table<Key, std::uint8_t> absent_;  ///< Empty until a body is.
  std::uint32_t stride_ = 0;         ///< Room for higher terms that each body has in `terms_`.
  std::vector<Vec2> terms_;
  Table<Key, std::uint8_t> term_counts_;
  Table<Key, Vec2> velocity_residues_;  ///< Empty unless the latest epoch is compensated.
  BasicSpins<Key> spins_;
};

using Arcs = BasicArcs<BodyId>;
using SlotArcs = BasicArcs<Slot>;

}  // namespace carom
