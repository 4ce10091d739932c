#include "core/schedule/home.hpp"

#include "core/numbers/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/schedule/home.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "core/numbers/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {
namespace {

static_assert(HomeSieve::kBatch % kLanes == 0);

/// Copies those of `kLanes` bodies whose bits are set, and counts them.
HWY_INLINE std::size_t copy_lanes(unsigned bits, const BodyId* from, BodyId* to) {
  if constexpr (kLanes == 8) {
    const hn::Rebind<BodyId, LaneTag> tag;
    const std::array<std::uint8_t, 8> bytes{static_cast<std::uint8_t>(bits)};
    hn::StoreU(hn::CompressBits(hn::LoadU(tag, from), bytes.data()), tag, to);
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

std::size_t sift_homes(const HomeSieve& sieve, std::span<const BodyId> ids, HomeSieve::Keep keep,
                       const Home& home, BodyId* kept) {
  const LaneTag tag;

  const Home* const homes = sieve.homes;
  const Lanes own_x = hn::Set(tag, home.centre.x);
  const Lanes own_y = hn::Set(tag, home.centre.y);
  const Lanes own_reach = hn::Set(tag, home.reach);
  const Lanes width = hn::Set(tag, sieve.period.x);
  const Lanes height = hn::Set(tag, sieve.period.y);
  const auto flip = hn::FirstN(tag, keep == HomeSieve::Keep::apart ? kLanes : 0);
  std::size_t count = 0;
  for (std::size_t k = 0; k < ids.size(); k += kLanes) {
    Lanes x, y, reach, skin;
    load_columns<Home>(&homes->centre.x, &ids[k], x, y);
    load_columns<Home>(&homes->reach, &ids[k], reach, skin);
    Lanes dx = hn::Abs(x - own_x);
    Lanes dy = hn::Abs(y - own_y);
    dx = hn::Min(dx, width - dx);
    dy = hn::Min(dy, height - dy);
    const Lanes range = own_reach + reach;
    const auto passes = hn::And(hn::Xor(hn::Lt(dx * dx + dy * dy, range * range), flip),
                                first_lanes(ids.size() - k));
    count += copy_lanes(bits_of(passes), &ids[k], kept + count);
  }
  return count;
}

}  // namespace
}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom {

HWY_EXPORT(sift_homes);

std::span<const BodyId> HomeSieve::sift(std::span<const BodyId> ids, Keep keep, const Home& home,
                                        BodyId* kept) const {
  return {kept, HWY_DYNAMIC_DISPATCH(sift_homes)(*this, ids, keep, home, kept)};
}

}  // namespace carom
#endif
