#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/schedule/prediction.hpp"

namespace carom {

enum class Motion : std::uint8_t { flying, sliding, resting, asleep };

/// How a body is held up, if at all, and for how long its arc holds.
struct Support {
  Motion motion = Motion::flying;
  std::uint8_t surface_count = 0;
  /// What it slides on. Its arc follows them, so they are not searched for contacts.
  std::array<SlotPartner, 4> surfaces{};
  double arc_end = kInfinity;  ///< The offset at which its arc must be chosen anew.

  [[nodiscard]] bool is_still() const { return motion >= Motion::resting; }
  [[nodiscard]] bool is_free_flight() const {
    return motion == Motion::flying && arc_end == kInfinity;
  }
  [[nodiscard]] bool slides_on(SlotPartner other) const {
    const auto* const end = surfaces.data() + surface_count;
    return std::find(surfaces.data(), end, other) != end;
  }
};

}  // namespace carom
