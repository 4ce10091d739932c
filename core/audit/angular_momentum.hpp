#pragma once

#include <cstdint>

#include "core/scene/scene.hpp"

namespace carom {

/// What can change the angular momentum of a scene's bodies about the origin.
enum class TorqueSource : std::uint8_t {
  none,      ///< Any change is an error.
  contacts,  ///< Bodies that cannot turn rub, or push each other off their line of centres.
  outside,   ///< Walls, seams, fixed bodies, uniform gravity, drag, deceleration or inputs.
};

[[nodiscard]] TorqueSource torque_source(const Scene& scene);

}  // namespace carom
