#pragma once

#include <cstddef>
#include <span>

#include "core/gravity/block.hpp"

namespace carom {

struct BoundingBox {
  Vec2 low;
  Vec2 high;
};

/// Of one or more particles.
[[nodiscard]] BoundingBox bounding_box(std::span<const Particle> particles);

/// Orders two or more particles into those on either side of the middle of their box's longer side,
/// and returns the size of the first part. Neither is empty, even if all are at one point.
[[nodiscard]] std::size_t bisect(std::span<Particle> particles, const BoundingBox& box);

}  // namespace carom
