#pragma once

#include <span>
#include <vector>

#include "core/geometry/obstacle.hpp"
#include "core/schedule/neighbour_lists.hpp"
#include "core/state/bodies.hpp"

namespace carom {

/// How a body stands, at one instant, to another body or a wall.
struct Contact {
  SlotPartner other{};
  Obstacle obstacle;
  Vec2 point{};  ///< The body's position in the obstacle's frame.
  Separation separation{};
  Vec2 other_velocity{};
  bool across_seam = false;
  double slop = 0;
  Material material{};  ///< Of the pair.
};

/// How `body`, at `position`, stands to `other` now.
[[nodiscard]] Contact contact_with(const Bodies& bodies, Slot body, Vec2 position,
                                   SlotPartner other);

enum class Among : std::uint8_t { fixed, all };

/// The walls and bodies within `range` of `body` now, plus a few roundings, in the order of their
/// indices. `range` must be within the margin of the neighbour lists.
[[nodiscard]] std::vector<Contact> contacts_of(const Bodies& bodies,
                                               const NeighbourLists& neighbours, Slot body,
                                               Among among, double range = 0);

/// At the joint of two surfaces, rounding decides which of them a body is on. So surfaces are
/// judged from this many slops further along the way.
inline constexpr double kLeadSlops = 8;

/// A `Contact`, seen from a little further on.
struct Surface {
  const Contact* contact = nullptr;
  Separation separation{};
};

/// Those of `contacts` that the body still touches a few slops on along `direction`, faces first.
[[nodiscard]] std::vector<Surface> surfaces_ahead(std::span<const Contact> contacts,
                                                  Vec2 direction);

}  // namespace carom
