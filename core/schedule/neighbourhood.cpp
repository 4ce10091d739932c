#include "core/schedule/neighbourhood.hpp"

#include "core/numbers/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/schedule/neighbourhood.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "core/numbers/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {
namespace {

static_assert(NeighbourhoodSieve::kBatch % kLanes == 0);

/// Copies those of `kLanes` bodies whose bits are set, and counts them.
HWY_INLINE std::size_t copy_lanes(unsigned bits, const Slot* from, Slot* to) {
  if constexpr (kLanes == 8) {
    const hn::Rebind<std::uint32_t, LaneTag> tag;
    const std::array<std::uint8_t, 8> bytes{static_cast<std::uint8_t>(bits)};
    const auto numbers = hn::LoadU(tag, reinterpret_cast<const std::uint32_t*>(from));
    hn::StoreU(hn::CompressBits(numbers, bytes.data()), tag, reinterpret_cast<std::uint32_t*>(to));
    return hwy::PopCount(bits);
  } else {  // For fewer lanes, Highway 1.0 builds a table on the stack at each call.
    std::size_t count = 0;
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      to[count] = from[lane];
      count += bits >> lane & 1U;
    }
    return count;
  }
}

std::size_t sift_lanes(const NeighbourhoodSieve& sieve, std::span<const Slot> bodies,
                       NeighbourhoodSieve::Keep keep, const Neighbourhood& own, Slot* kept) {
  const LaneTag tag;
  const Neighbourhood* const all = sieve.all;
  const Lanes own_x = hn::Set(tag, own.centre.x);
  const Lanes own_y = hn::Set(tag, own.centre.y);
  const Lanes own_reach = hn::Set(tag, own.reach);
  const Lanes width = hn::Set(tag, sieve.period.x);
  const Lanes height = hn::Set(tag, sieve.period.y);
  const auto flip = hn::FirstN(tag, keep == NeighbourhoodSieve::Keep::apart ? kLanes : 0);
  std::size_t count = 0;
  for (std::size_t k = 0; k < bodies.size(); k += kLanes) {
    const auto [x, y, reach, skin] = load_columns<4>(all, &bodies[k]);
    Lanes dx = hn::Abs(x - own_x);
    Lanes dy = hn::Abs(y - own_y);
    dx = hn::Min(dx, width - dx);
    dy = hn::Min(dy, height - dy);
    const Lanes range = own_reach + reach;
    const auto passes = hn::And(hn::Xor(hn::Lt(dx * dx + dy * dy, range * range), flip),
                                first_lanes(bodies.size() - k));
    count += copy_lanes(bits_of(passes), &bodies[k], kept + count);
  }
  return count;
}

}  // namespace
}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom {

HWY_EXPORT(sift_lanes);

std::span<const Slot> NeighbourhoodSieve::sift(std::span<const Slot> bodies, Keep keep,
                                               const Neighbourhood& own, Slot* kept) const {
  return {kept, HWY_DYNAMIC_DISPATCH(sift_lanes)(*this, bodies, keep, own, kept)};
}

}  // namespace carom
#endif
