#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/history/event.hpp"
#include "core/scene/scene.hpp"

namespace carom {

/// A body as the search for islands sees it.
struct Placed {
  enum class Role : std::uint8_t {
    absent,   ///< It passes on no force.
    support,  ///< It may push, and nobody asks what holds it.
    member,
  };

  Role role = Role::absent;
  Vec2 position{};
  double range = 0;     ///< The gap across which it may push, beyond touching.
  double depth = 0;     ///< How deep a pile may have left it in a face, which still holds it.
  double distance = 0;  ///< About how far it has come, for the rounding of its position.
};

/// A direction in which `other` may push a member. At a sharp corner a pair has several.
struct PushDirection {
  BodyId body{};
  Partner other{};
  Vec2 normal{};    ///< Towards `body`.
  double turn = 0;  ///< In radians: how far rounding may have turned it.
};

/// Members that touch each other, directly or through others.
struct TouchingGroup {
  std::vector<BodyId> members{};  ///< In order.
  std::vector<PushDirection> touches{};
};

/// `bodies` has one for each of the scene. Every member is in one island, if only alone.
[[nodiscard]] std::vector<TouchingGroup> find_islands(const Scene& scene,
                                                      std::span<const Placed> bodies);

}  // namespace carom
