#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/schedule/prediction.hpp"

namespace carom {

enum class Motion : std::uint8_t {
  flying,   ///< The integrator gives it its arcs.
  held,     ///< Its island does: contacts, a motor or `deceleration` act on it.
  stepped,  ///< It is on a line of a pile.
  resting,  ///< It is still, in an island.
  asleep,   ///< It is still, in a pile.
};

[[nodiscard]] constexpr bool is_in_pile(Motion motion) {
  return motion == Motion::stepped || motion == Motion::asleep;
}

/// Within a pile, an approach that covers less than this share of the size in a step is no event.
inline constexpr double kPileSlowTravel = 0.04;

/// How a body is held up, if at all, and for how long its arc holds.
struct Support {
  Motion motion = Motion::flying;
  /// It would be still, were it not for mutual gravity, which whatever moves keeps changing.
  bool is_balanced = false;
  double arc_end = kInfinity;  ///< The offset at which its arc must be chosen anew.
  double step = kInfinity;     ///< The length of its pile's step.
  /// What it touches in its island. Their arcs end before they would collide, so that is not
  /// searched for.
  std::vector<SlotPartner> links{};

  [[nodiscard]] bool is_still() const { return motion >= Motion::resting; }
  [[nodiscard]] bool is_free_flight() const { return motion == Motion::flying; }
  [[nodiscard]] bool is_linked_to(SlotPartner other) const {
    return std::ranges::find(links, other) != links.end();
  }
};

}  // namespace carom
