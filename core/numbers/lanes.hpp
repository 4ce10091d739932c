// Vectors whose lanes are scattered records. Highway includes this once for each instruction set,
// so its guard toggles.
#if defined(CAROM_NUMBERS_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_NUMBERS_LANES
#undef CAROM_NUMBERS_LANES
#else
#define CAROM_NUMBERS_LANES
#endif

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using LaneTag = hn::CappedTag<double, 8>;
using Lanes = hn::Vec<LaneTag>;
inline constexpr std::size_t kLanes = hn::MaxLanes(LaneTag());

/// `Pairs` vectors, each with two adjacent numbers from every other record. It finishes with one
/// record before it starts on the next, so that their addresses need not all be kept in registers.
template <class Record, std::size_t Pairs, class Tag, class Index>
HWY_INLINE std::array<hn::Vec<Tag>, Pairs> load_alternate(Tag tag, const double* first,
                                                          const Index* indices) {
  // Without braces, the array's own constructor would be compiled for another target.
  std::array<hn::Vec<Tag>, Pairs> pairs{};
  if constexpr (hn::MaxLanes(Tag()) <= 2) {
    const std::uint32_t byte = static_cast<std::uint32_t>(*indices) * std::uint32_t{sizeof(Record)};
    const auto* numbers =
        reinterpret_cast<const double*>(reinterpret_cast<const char*>(first) + byte);
    for (std::size_t k = 0; k < Pairs; ++k) pairs[k] = hn::Load(tag, numbers + 2 * k);
  } else {
    const hn::Half<Tag> half;
    const auto lower = load_alternate<Record, Pairs>(half, first, indices);
    const auto upper = load_alternate<Record, Pairs>(half, first, indices + hn::MaxLanes(half));
    for (std::size_t k = 0; k < Pairs; ++k) pairs[k] = Combine(tag, upper[k], lower[k]);
  }
  return pairs;
}

/// Turns the first `Count` numbers of `kLanes` records into a vector of each, which beats
/// gathering. `Count` is even, and the array of records is below 4 GiB.
template <std::size_t Count, class Record, class Index>
HWY_INLINE std::array<Lanes, Count> load_columns(const Record* records, const Index* indices) {
  static_assert(Count % 2 == 0 && alignof(Record) % 16 == 0);
  const LaneTag tag;
  const auto* const first = reinterpret_cast<const double*>(records);
  const auto even = load_alternate<Record, Count / 2>(tag, first, indices);
  std::array<Lanes, Count> columns{};
#if HWY_TARGET == HWY_SCALAR
  const auto right = load_alternate<Record, Count / 2>(tag, first + 1, indices);
  for (std::size_t k = 0; k < Count / 2; ++k) {
    columns[2 * k] = even[k];
    columns[2 * k + 1] = right[k];
  }
#else
  const auto odd = load_alternate<Record, Count / 2>(tag, first, indices + 1);
  for (std::size_t k = 0; k < Count / 2; ++k) {
    columns[2 * k] = hn::InterleaveLower(tag, even[k], odd[k]);
    columns[2 * k + 1] = hn::InterleaveUpper(tag, even[k], odd[k]);
  }
#endif
  return columns;
}

inline HWY_NOINLINE Lanes fused_by_lane(Lanes a, Lanes b, Lanes c) {
  alignas(64) std::array<double, kLanes> x, y, z;
  hn::Store(a, LaneTag(), x.data());
  hn::Store(b, LaneTag(), y.data());
  hn::Store(c, LaneTag(), z.data());
  for (std::size_t lane = 0; lane < kLanes; ++lane) z[lane] = std::fma(x[lane], y[lane], z[lane]);
  return hn::Load(LaneTag(), z.data());
}

/// `a * b + c` with one rounding, also where the processor has no such instruction.
HWY_INLINE Lanes fused(Lanes a, Lanes b, Lanes c) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3 || (HWY_TARGET == HWY_NEON && HWY_ARCH_ARM_A64)
  return hn::MulAdd(a, b, c);
#else
  return fused_by_lane(a, b, c);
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
