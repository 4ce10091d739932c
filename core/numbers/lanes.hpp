// Vectors whose lanes are scattered records. Highway includes this once for each instruction set,
// so its guard toggles.
#if defined(CAROM_NUMBERS_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_NUMBERS_LANES
#undef CAROM_NUMBERS_LANES
#else
#define CAROM_NUMBERS_LANES
#endif

#include <array>
#include <cstddef>
#include <cstdint>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using LaneTag = hn::CappedTag<double, 8>;
using Lanes = hn::Vec<LaneTag>;
inline constexpr std::size_t kLanes = hn::MaxLanes(LaneTag());

/// Two adjacent numbers from each of every other record.
template <class Record, class Tag>
HWY_INLINE hn::Vec<Tag> load_alternate(Tag tag, const void* first, const std::uint32_t* indices) {
  if constexpr (hn::MaxLanes(Tag()) <= 2) {
    const std::uint32_t byte = *indices * std::uint32_t{sizeof(Record)};
    return hn::Load(tag, reinterpret_cast<const double*>(static_cast<const char*>(first) + byte));
  } else {
    const hn::Half<Tag> half;
    return Combine(tag, load_alternate<Record>(half, first, indices + hn::MaxLanes(half)),
                   load_alternate<Record>(half, first, indices));
  }
}

/// Turns two adjacent numbers of `kLanes` records into a vector of each, which beats gathering.
/// `first` points at the numbers in record 0, on a multiple of 16 bytes, of an array below 4 GiB.
template <class Record>
HWY_INLINE void load_columns(const double* first, const std::uint32_t* indices, Lanes& left,
                             Lanes& right) {
  const LaneTag tag;
#if HWY_TARGET == HWY_SCALAR
  left = load_alternate<Record>(tag, first, indices);
  right = load_alternate<Record>(tag, first + 1, indices);
#else
  const Lanes even = load_alternate<Record>(tag, first, indices);
  const Lanes odd = load_alternate<Record>(tag, first, indices + 1);
  left = hn::InterleaveLower(tag, even, odd);
  right = hn::InterleaveUpper(tag, even, odd);
#endif
}

/// A bit for each lane, the first lane lowest.
HWY_INLINE unsigned bits_of(hn::Mask<LaneTag> mask) {
  std::array<std::uint8_t, 8> bytes;
  hn::StoreMaskBits(LaneTag(), mask, bytes.data());
  return bytes[0];
}

/// The first `count` lanes, or all.
HWY_INLINE hn::Mask<LaneTag> first_lanes(std::size_t count) {
  return hn::FirstN(LaneTag(), count < kLanes ? count : kLanes);
}

}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
