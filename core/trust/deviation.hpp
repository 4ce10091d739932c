#pragma once

#include <algorithm>

#include "core/audit/contact.hpp"
#include "core/scene/scene.hpp"

namespace carom {

/// How far apart two states of a body are, in the larger component of each vector.
struct Deviation {
  double position = 0;
  double velocity = 0;

  friend bool operator==(Deviation, Deviation) = default;
  friend Deviation operator*(double factor, Deviation apart) {
    return {factor * apart.position, factor * apart.velocity};
  }
};

inline constexpr Deviation kUnbounded{kInfinity, kInfinity};

[[nodiscard]] inline Deviation deviation(const World& world, const BodyState& a,
                                         const BodyState& b) {
  return {max_norm(nearest_image(world, a.position - b.position)),
          max_norm(a.velocity - b.velocity)};
}

[[nodiscard]] inline Deviation larger(Deviation a, Deviation b) {
  return {std::max(a.position, b.position), std::max(a.velocity, b.velocity)};
}

}  // namespace carom
