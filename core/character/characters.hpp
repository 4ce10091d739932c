#pragma once

#include <optional>
#include <vector>

#include "core/contact/collisions.hpp"
#include "core/state/archive.hpp"
#include "core/state/bodies.hpp"
#include "core/state/change.hpp"

namespace carom {

/// What a held `run` does at an instant at which its body's arc is chosen.
struct Drive {
  std::optional<Change> change{};  ///< Brings the body to its speed.
  double retry = kInfinity;        ///< How soon to try again, if something is in its way.
};

/// Inputs: kicks, jumps, and the runs that are held.
class Characters {
 public:
  Characters(const Bodies& bodies, const NeighbourLists& neighbours, const Collisions& collisions);

  void open_epoch();

  [[nodiscard]] bool runs(Slot body) const {
    return !runners_.empty() && runners_[bodies_->id_of(body)].direction != 0;
  }

  /// What an input does now. A `run` is held from here on.
  [[nodiscard]] Change take_input(const Input& input);

  /// For a body that `runs`. Alters `situation` to what it is once the change has been applied.
  [[nodiscard]] Drive drive(Slot body, Situation& situation) const;

  /// Learns from a collision that has been applied.
  void remember(const Collision& collision);

  void transfer(Archive& archive);

 private:
  struct Runner {
    int direction = 0;
    double paused_until = 0;  ///< The offset before which it does not push on, after a hit.
  };

  [[nodiscard]] double pause() const;
  [[nodiscard]] bool stands(Slot body) const;

  const Bodies* bodies_;
  const NeighbourLists* neighbours_;
  const Collisions* collisions_;
  std::vector<Runner> runners_;  ///< By index. Empty in a scene with no player.
};

}  // namespace carom
