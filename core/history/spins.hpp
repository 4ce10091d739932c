#pragma once

#include <span>
#include <vector>

#include "core/history/slot.hpp"
#include "core/scene/scene.hpp"

namespace carom {

/// How every body turns: angle + spin * t + terms[0] * t^2 + ..., with t from the last event that
/// changed that. It is kept apart from the lines, since no search for contacts needs it.
///
/// Its arithmetic is part of the trace format, as that of `BasicArcs` is.
template <class Key>
class BasicSpins {
 public:
  /// Empty in a world without rotation.
  explicit BasicSpins(const World& world) : has_rotation_(world.rotation) {}

  /// The bodies that it adds do not turn.
  void grow(std::uint32_t count) {
    if (has_rotation_) turns_.grow(count);
  }

  [[nodiscard]] bool empty() const { return !has_rotation_; }

  /// At an offset that is not before the body's last change.
  [[nodiscard]] Rotation at(Key body, double offset) const {
    if (empty()) return {};
    const Turn& turn = turns_[body];
    const double duration = offset - turn.since;
    double bend = 0;
    double gain = 0;
    for (std::size_t k = turn.terms.size(); k-- > 0;) {
      bend = (bend + turn.terms[k]) * duration;
      gain = (gain + turn.terms[k] * static_cast<double>(k + 2)) * duration;
    }
    return {turn.start.angle + (turn.start.spin + bend) * duration, turn.start.spin + gain};
  }

  /// The offset from which `terms` count their time.
  [[nodiscard]] double since(Key body) const { return empty() ? 0 : turns_[body].since; }
  [[nodiscard]] std::span<const double> terms(Key body) const {
    return empty() ? std::span<const double>() : turns_[body].terms;
  }

  /// Adds to the spin, which is steady from then on.
  void add(Key body, double offset, double change) {
    Rotation rotation = at(body, offset);
    rotation.spin += change;
    restart(body, offset, rotation);
  }

  /// `spin_and_terms` is the new spin, followed by any higher terms.
  void replace(Key body, double offset, std::span<const double> spin_and_terms) {
    restart(body, offset, {at(body, offset).angle, spin_and_terms.front()});
    turns_[body].terms.assign(spin_and_terms.begin() + 1, spin_and_terms.end());
  }

  /// Has the body turn steadily from `rotation` at `offset`.
  void restart(Key body, double offset, Rotation rotation) {
    Turn& turn = turns_[body];
    turn.start = rotation;
    turn.since = offset;
    turn.terms.clear();
  }

  /// Moves a body to the offset `elapsed`, which becomes offset 0, and drops its higher terms.
  void close_epoch(Key body, double elapsed) {
    if (has_rotation_) restart(body, 0, at(body, elapsed));
  }

  void reorder(std::span<const Key> order) { turns_.reorder(order); }

  /// With the body `keys[i]` in place i.
  [[nodiscard]] BasicSpins select(std::span<const Key> keys) const {
    BasicSpins selected(World{.rotation = has_rotation_});
    selected.turns_ = turns_.select(keys);
    return selected;
  }

  void copy(Key body, const BasicSpins& from, Key theirs) {
    if (has_rotation_) turns_[body] = from.turns_[theirs];
  }

 private:
  struct Turn {
    Rotation start{};
    double since = 0;
    std::vector<double> terms{};
  };

  bool has_rotation_;
  Table<Key, Turn> turns_;
};

}  // namespace carom
