#pragma once

#include <span>

#include "core/history/slot.hpp"
#include "core/numbers/vec2.hpp"
#include "core/scene/ids.hpp"

namespace carom {

/// What the neighbour lists need to know of a body.
struct Proxy {
  Vec2 position{};
  Vec2 velocity{};
  double radius = 0;  ///< Of a circle around it; 0 if it is to be on no list.
  bool fixed = false;
  BodyId id{};  ///< Of a fixed body, whose shape the scene tells.
};

/// The sizes of skins and cells that suit a crowd. They affect speed only.
struct SkinPlan {
  [[nodiscard]] double skin_for(double speed) const;

  double usual_skin = 0;
  double brisk_speed = 0;  ///< Slower bodies have thinner skins.
  double lead = 0;  ///< How far ahead a body is likely to get: somewhat less than a free path.
  double usual_reach = 0;  ///< Most neighbourhoods are no larger.
  double cell_width = 0;   ///< For those neighbourhoods.
  Vec2 extent{};           ///< The width and height of where most bodies are.
};

/// Judges by a sample of the `moving` solid bodies, of which there is at least one: by their radii
/// and speeds, and by how densely the `solid` ones, at least 24, lie around them. Both lists are
/// in rising order.
[[nodiscard]] SkinPlan plan_skins(const BySlot<Proxy>& proxies, std::span<const Slot> solid,
                                  std::span<const Slot> moving, double least_skin);

}  // namespace carom
