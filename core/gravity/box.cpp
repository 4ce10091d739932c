#include "core/gravity/box.hpp"

#include <array>
#include <utility>

#include "core/gravity/units.hpp"
#include "core/numbers/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/gravity/box.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

BoundingBox box_around(std::span<const Particle> particles) {
  const hn::CappedTag<double, 2> d;
  std::array<double, 2> lows{};
  std::array<double, 2> highs{};
  for (std::size_t axis = 0; axis < 2; axis += hn::Lanes(d)) {
    // Two boxes, filled from both ends, halve the chain of dependent comparisons.
    auto front_low = hn::LoadU(d, numbers_of(particles[0]) + axis);
    auto front_high = front_low;
    auto back_low = front_low;
    auto back_high = front_low;
    for (std::size_t i = 0; 2 * i < particles.size(); ++i) {
      const auto front = hn::LoadU(d, numbers_of(particles[i]) + axis);
      const auto back = hn::LoadU(d, numbers_of(particles[particles.size() - 1 - i]) + axis);
      front_low = hn::Min(front_low, front);
      front_high = hn::Max(front_high, front);
      back_low = hn::Min(back_low, back);
      back_high = hn::Max(back_high, back);
    }
    hn::StoreU(hn::Min(front_low, back_low), d, &lows[axis]);
    hn::StoreU(hn::Max(front_high, back_high), d, &highs[axis]);
  }
  return {{lows[0], lows[1]}, {highs[0], highs[1]}};
}

/// Moves the particles at or below `cut` to the front, and counts them. It has no branch to
/// mispredict, and unlike std::partition leaves the same order with every library.
std::size_t partition(std::span<Particle> particles, int axis, double cut) {
  const hn::CappedTag<double, kParticleNumbers> d;
  std::size_t below = 0;
  for (Particle& particle : particles) {
    double* here = numbers_of(particle);
    double* there = numbers_of(particles[below]);
    below += here[axis] <= cut ? 1 : 0;
    for (std::size_t i = 0; i < kParticleNumbers; i += hn::Lanes(d)) {
      const auto moved = hn::LoadU(d, here + i);
      hn::StoreU(hn::LoadU(d, there + i), d, here + i);
      hn::StoreU(moved, d, there + i);
    }
  }
  return below;
}

}  // namespace
}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom {

HWY_EXPORT(box_around);
HWY_EXPORT(partition);

BoundingBox bounding_box(std::span<const Particle> particles) {
  return HWY_DYNAMIC_DISPATCH(box_around)(particles);
}

std::size_t bisect(std::span<Particle> particles, const BoundingBox& box) {
  const Vec2 size = box.high - box.low;
  if (length_squared(size) <= kLeastDistanceSquared) return particles.size() / 2;
  const int axis = size.x >= size.y ? 0 : 1;
  const double middle = (box.low[axis] + box.high[axis]) / 2;
  const double cut = middle < box.high[axis] ? middle : box.low[axis];
  return HWY_DYNAMIC_DISPATCH(partition)(particles, axis, cut);
}

}  // namespace carom
#endif
