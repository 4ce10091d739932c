#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/contact/contact.hpp"
#include "core/contact/loads.hpp"
#include "core/state/archive.hpp"
#include "core/state/bodies.hpp"
#include "core/state/change.hpp"

namespace carom {

/// Inputs: kicks, new velocities, jumps, and the runs that are held. A held run is a motor in the
/// problem of its body's contacts, so whatever is in its way can stop it.
class Characters final : public Motors {
 public:
  /// Both must outlive this.
  Characters(const Bodies& bodies, const NeighbourLists& neighbours);

  [[nodiscard]] int heading(Slot body) const override {
    return headings_.empty() ? 0 : headings_[bodies_->id_of(body)];
  }
  [[nodiscard]] Motor motor(Slot body, std::span<const Vec2> normals) const override;

  /// When the roster has grown.
  void grow() { headings_.resize(bodies_->scene().player ? bodies_->size() : 0); }

  /// What an input does now to a body that stays in the world. A `run` is held from here on.
  [[nodiscard]] Change take_input(const Input& input);

  /// For a collision that is about to be resolved. If it is a runner at full speed meeting sloping
  /// ground, the velocity along that ground with which it goes on.
  [[nodiscard]] std::optional<Vec2> velocity_on_landing(const Contact& contact) const;

  void transfer(Archive& archive);

 private:
  /// What a body touches, with how fast it moves away from each.
  struct Surface {
    Vec2 normal{};
    double parting = 0;
    bool is_fixed = false;
    Vec2 velocity{};
  };

  [[nodiscard]] std::vector<Surface> surfaces_near(Slot body, int heading, double range) const;
  [[nodiscard]] bool stands(Slot body) const;
  [[nodiscard]] Vec2 running_velocity(Slot body, int heading) const;

  const Bodies* bodies_;
  const NeighbourLists* neighbours_;
  std::vector<int> headings_;  ///< By index. Empty in a scene with no player.
};

}  // namespace carom
