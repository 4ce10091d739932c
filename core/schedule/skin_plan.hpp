#pragma once

#include <span>

#include "core/scene/scene.hpp"

namespace carom {

/// What the neighbour lists need to know of a body.
struct Occupant {
  Vec2 position{};
  Vec2 velocity{};
  double radius = 0;  ///< Of a circle around it; 0 if it takes no part in collisions.
  bool fixed = false;
};

/// The sizes of skins and cells that suit a crowd. They affect speed only.
struct SkinPlan {
  [[nodiscard]] double skin_for(double speed) const;

  double usual_skin = 0;
  double brisk_speed = 0;  ///< Slower bodies have thinner skins.
  double lead = 0;  ///< How far ahead a body is likely to get: somewhat less than a free path.
  double usual_reach = 0;  ///< Most homes are no larger.
  double cell_width = 0;   ///< For those homes.
  Vec2 extent{};           ///< The width and height of where most bodies are.
};

/// Judges by the density, the radii and the speeds of a sample. `solid` names the occupants that
/// take part in collisions, at least 24.
[[nodiscard]] SkinPlan plan_skins(std::span<const Occupant> occupants,
                                  std::span<const BodyId> solid, double least_skin);

}  // namespace carom
