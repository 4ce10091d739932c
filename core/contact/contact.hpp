#pragma once

#include <vector>

#include "core/geometry/obstacle.hpp"
#include "core/schedule/neighbour_lists.hpp"
#include "core/state/bodies.hpp"

namespace carom {

/// How a body stands, at one instant, to another body or a wall.
struct Contact {
  Slot body{};
  SlotPartner other{};
  Vec2 point{};  ///< The body's position in the frame of their `Obstacle`.
  Separation separation{};
  double radius = 0;  ///< Of that obstacle's corners.
  double slop = 0;
  double size = 0;      ///< The pair's `contact_size`.
  Material material{};  ///< Of the pair.
  bool across_seam = false;

  /// Whether two sharp corners meet, with less than `margin` of a face in common.
  [[nodiscard]] bool is_at_corner(double margin) const {
    return separation.gap - separation.to_edge > -margin;
  }
};

/// How many slops away a thing may be and still touch.
inline constexpr double kTouchingSlops = 12;

/// A contact that lasts may open by this share of its size, from the rounding of its arcs.
inline constexpr double kContactDrift = 1e-9;

[[nodiscard]] Obstacle obstacle_of(const Bodies& bodies, Slot body, SlotPartner other);

/// How `body`, at `position`, stands to `other`, which if it is a body is at `other_position`.
[[nodiscard]] Contact contact_with(const Bodies& bodies, Slot body, Vec2 position,
                                   SlotPartner other, Vec2 other_position);

/// The same where the two are now.
[[nodiscard]] Contact contact_with(const Bodies& bodies, Slot body, SlotPartner other);

/// Sets `found` to the walls and bodies that may be within `range` of `body`, which is at
/// `position`, in the order of their indices. It may name more, but never leaves one out if
/// `range` is within the margin of the neighbour lists. A one-way body counts only for what is on
/// top.
void find_partners(const Bodies& bodies, const NeighbourLists& neighbours, Slot body, Vec2 position,
                   double range, std::vector<SlotPartner>& found);

/// The same contact as it is a few slops further along `direction`. At the joint of two surfaces
/// rounding decides which of them a body is on, so they are judged from there.
[[nodiscard]] Contact contact_ahead(const Bodies& bodies, Contact contact, Vec2 direction);

}  // namespace carom
