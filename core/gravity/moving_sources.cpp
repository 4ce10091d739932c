// With d the way from the target to a source, q = d.d + softening^2 and w = strength * q^(-3/2),
// the pull is d * w. The series of d is the difference of two arcs, and the next term of each of
// the others is a short sum over the terms before it.
//
// A vector's lanes are sources. Each lane drops out at the order that it needs and has a sum of its
// own, so the width of the vectors does not show.
#include "core/gravity/moving_sources.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

#include "core/gravity/series_state.hpp"
#include "core/numbers/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/gravity/moving_sources.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "core/numbers/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {
namespace {

constexpr std::size_t kCoefficients = kMaxSourceTerms + 2;
using Column = SourceBlock::Column;
using Mask = hn::Mask<LaneTag>;

/// The term before a source's last may be this many times the negligible.
constexpr double kNextToLast = 32;

/// A source whose whole pull is below this share of the negligible does not limit the step.
constexpr double kUnfelt = 0x1p-20;

HWY_INLINE Lanes all(double value) { return hn::Set(LaneTag(), value); }
HWY_INLINE Lanes load(const Column& column, std::size_t lane) {
  return hn::Load(LaneTag(), &column[lane]);
}
HWY_INLINE void store(Lanes value, Column& column, std::size_t lane) {
  hn::Store(value, LaneTag(), &column[lane]);
}

/// Returns `a + b`, and adds what rounding took from it to `residue`.
HWY_INLINE Lanes sum_keeping(Lanes a, Lanes b, Lanes& residue) {
  const Lanes sum = a + b;
  const Lanes b_part = sum - a;
  residue += (a - (sum - b_part)) + (b - b_part);
  return sum;
}

HWY_INLINE void move_axis(const StoredBlock& from, SourceBlock& to, std::size_t axis,
                          std::size_t lane, Lanes time) {
  std::array<Lanes, kCoefficients> c{};
#pragma GCC unroll 16
  for (std::size_t k = 0; k < kCoefficients; ++k) c[k] = load(from.arcs.coefficient[k][axis], lane);
#pragma GCC unroll 16
  for (std::size_t k = kCoefficients - 2; k >= 2; --k) c[k] = fused(c[k + 1], time, c[k]);

  // In a close pass the separation is far smaller than the coordinates, so it needs the residues.
  const Lanes flown = c[1] * time;
  const Lanes bent = fused(c[2], time, load(from.velocity_residue[axis], lane)) * time;
  Lanes residue = load(from.arcs.residue[axis], lane) + fused(c[1], time, hn::Neg(flown));
  c[0] = sum_keeping(sum_keeping(c[0], flown, residue), bent, residue);
  store(residue, to.residue[axis], lane);
  c[1] = fused(c[2], time, c[1]);

#pragma GCC unroll 16
  for (std::size_t done = 1; done < kCoefficients - 1; ++done) {
#pragma GCC unroll 16
    for (std::size_t k = kCoefficients - 2; k >= done; --k) c[k] = fused(c[k + 1], time, c[k]);
  }
#pragma GCC unroll 16
  for (std::size_t k = 0; k < kCoefficients; ++k) store(c[k], to.coefficient[k][axis], lane);
}

void move_blocks(std::span<const StoredBlock> stored, SourceBlock* present, double offset) {
  for (const StoredBlock& block : stored) {
    for (std::size_t lane = 0; lane < SourceBlock::kSize; lane += kLanes) {
      const Lanes time = all(offset) - load(block.since, lane);
      for (std::size_t axis = 0; axis < 2; ++axis) move_axis(block, *present, axis, lane, time);
    }
    ++present;
  }
}

/// The pulls of sources on one target.
class PullSum {
 public:
  HWY_INLINE PullSum(const SourceBlock& own, const PullRequest& request, double softening_squared,
                     double least_squared)
      : most_terms_(request.most_terms),
        softening_squared_(softening_squared),
        least_squared_(least_squared) {
    const std::size_t lane = request.target % SourceBlock::kSize;
    own_residue_ = {own.residue[0][lane], own.residue[1][lane]};
    const double per_step = 1 / request.step;
    double limit = request.negligible;
    for (std::size_t n = 0; n < kMaxSourceTerms; ++n) {
      own_[n] = {own.coefficient[n][0][lane], own.coefficient[n][1][lane]};
      limit *= per_step;
      limits_[n] = limit * static_cast<double>(n + 1);
    }
  }

  /// Order 0 of a vector of sources. It is apart from the rest so that its slow division and root
  /// can overlap the higher orders of the vector before.
  struct Start {
    Lanes x, y;
    Lanes inverse;  ///< Of q.
    Lanes w;
  };

  /// `self` is the lane of the block that is the target, or beyond the last.
  [[nodiscard]] HWY_INLINE Start start(const SourceBlock& block, std::size_t lane,
                                       std::size_t self) const {
    const Lanes x = way(block, lane, 0, 0) + (load(block.residue[0], lane) - all(own_residue_.x));
    const Lanes y = way(block, lane, 0, 1) + (load(block.residue[1], lane) - all(own_residue_.y));
    const Lanes q = fused(x, x, fused(y, y, all(softening_squared_)));
    const Lanes strength = load(block.strength, lane);
    Mask acts = hn::AndNot(strength == all(0), q > all(least_squared_));
    if (self - lane < kLanes) {
      acts = hn::AndNot(hn::Iota(LaneTag(), 0) == all(static_cast<double>(self - lane)), acts);
    }
    const Lanes inverse = hn::IfThenElseZero(acts, all(1) / q);
    return {x, y, inverse, strength * inverse * hn::Sqrt(inverse)};
  }

  HWY_INLINE void add(const SourceBlock& block, std::size_t lane, const Start& start) {
    Series series{.inverse = start.inverse};
    series.x[0] = start.x;
    series.y[0] = start.y;
    series.w[0] = start.w;
    const Lanes x = start.x * start.w;
    const Lanes y = start.y * start.w;
    add_to(sums_[0][0], lane, x);
    add_to(sums_[0][1], lane, y);
    add_to(gradient_, lane, hn::Abs(start.w));

    const Lanes size = hn::Abs(x) + hn::Abs(y);
    const Lanes vx = way(block, lane, 1, 0);
    const Lanes vy = way(block, lane, 1, 1);
    // A softened source that is just where the target is has no pull yet, but soon will.
    const Lanes sweep = hn::IfThenElseZero(hn::Or(size > all(kUnfelt * limits_[0]), size == all(0)),
                                           fused(vx, vx, vy * vy) * start.inverse);
    store(hn::Max(load(sweep_, lane), sweep), sweep_, lane);
    add_from<1>(block, lane, series, hn::Abs(start.w) > all(0), size);
  }

  [[nodiscard]] HWY_INLINE Pull total() const {
    Pull pull{.count = count_, .is_cut_off = is_cut_off_, .gradient = total_of(gradient_)};
    for (std::size_t n = 0; n < count_; ++n) {
      pull.terms[n] = {total_of(sums_[n][0]), total_of(sums_[n][1])};
    }
    pull.sweep = *std::max_element(sweep_.begin(), sweep_.end());
    return pull;
  }

 private:
  struct Series {
    Lanes inverse;
    std::array<Lanes, kMaxSourceTerms> x{}, y{}, q{}, w{};
  };

  static HWY_INLINE void add_to(Column& sums, std::size_t lane, Lanes value) {
    store(load(sums, lane) + value, sums, lane);
  }

  static HWY_INLINE double total_of(const Column& c) {
    return ((c[0] + c[4]) + (c[2] + c[6])) + ((c[1] + c[5]) + (c[3] + c[7]));
  }

  [[nodiscard]] HWY_INLINE Lanes way(const SourceBlock& block, std::size_t lane, std::size_t order,
                                     int axis) const {
    return load(block.coefficient[order][static_cast<std::size_t>(axis)], lane) -
           all(own_[order][axis]);
  }

  /// Adds the terms of order `kOrder` and above, of the lanes that are still `wanted`. In each sum
  /// the newest term comes last, so that successive orders overlap.
  template <std::uint32_t kOrder>
  HWY_INLINE void add_from(const SourceBlock& block, std::size_t lane, Series& s, Mask wanted,
                           Lanes size_before) {
    constexpr std::uint32_t n = kOrder;
    s.x[n] = way(block, lane, n, 0);
    s.y[n] = way(block, lane, n, 1);
    Lanes along_x = s.x[0] * s.x[n];
    Lanes along_y = s.y[0] * s.y[n];
#pragma GCC unroll 16
    for (std::uint32_t j = 1; j < (n + 1) / 2; ++j) {
      along_x = fused(s.x[j], s.x[n - j], along_x);
      along_y = fused(s.y[j], s.y[n - j], along_y);
    }
    const Lanes half = along_x + along_y;
    s.q[n] = half + half;
    if constexpr (n % 2 == 0) {
      s.q[n] += fused(s.x[n / 2], s.x[n / 2], s.y[n / 2] * s.y[n / 2]);
    }

    Lanes w = all(kPowerWeights[n][0]) * s.q[n] * s.w[0];
    Lanes x = s.x[n] * s.w[0];
    Lanes y = s.y[n] * s.w[0];
#pragma GCC unroll 16
    for (std::uint32_t j = 1; j < n; ++j) {
      w = fused(all(kPowerWeights[n][j]) * s.q[n - j], s.w[j], w);
      x = fused(s.x[n - j], s.w[j], x);
      y = fused(s.y[n - j], s.w[j], y);
    }
    s.w[n] = w * s.inverse;
    x = hn::IfThenElseZero(wanted, fused(s.x[0], s.w[n], x));
    y = hn::IfThenElseZero(wanted, fused(s.y[0], s.w[n], y));
    add_to(sums_[n][0], lane, x);
    add_to(sums_[n][1], lane, y);

    // Symmetry can make every other term vanish, so the last two both count.
    const Lanes size = hn::Abs(x) + hn::Abs(y);
    wanted = hn::And(
        wanted, hn::Or(size > all(limits_[n]), size_before > all(kNextToLast * limits_[n - 1])));
    const bool goes_on = !hn::AllFalse(LaneTag(), wanted);
    if constexpr (n + 1 < kMaxSourceTerms) {
      if (goes_on && n + 1 < most_terms_) return add_from<n + 1>(block, lane, s, wanted, size);
    }
    count_ = std::max(count_, n + 1);
    is_cut_off_ |= goes_on;
  }

  alignas(64) std::array<SourceBlock::Columns, kMaxSourceTerms> sums_{};
  Column gradient_{};
  Column sweep_{};
  std::array<Vec2, kMaxSourceTerms> own_;
  std::array<double, kMaxSourceTerms> limits_{};  ///< The negligible size of each term.
  Vec2 own_residue_;
  std::uint32_t most_terms_;
  std::uint32_t count_ = 0;
  bool is_cut_off_ = false;
  double softening_squared_;
  double least_squared_;
};

Pull sum_pulls(const SourceBlock* blocks, std::span<const std::uint32_t> numbers,
               const PullRequest& request, double softening_squared, double least_squared) {
  constexpr std::size_t kSize = SourceBlock::kSize;
  PullSum sum(blocks[request.target / kSize], request, softening_squared, least_squared);
  const std::size_t last = numbers.size() * kSize - kLanes;
  PullSum::Start next = sum.start(blocks[numbers[0]], 0, request.target - numbers[0] * kSize);
  for (std::size_t k = 0; k <= last; k += kLanes) {
    const PullSum::Start start = next;
    const std::size_t after = std::min(k + kLanes, last);
    const std::size_t number = numbers[after / kSize];
    next = sum.start(blocks[number], after % kSize, request.target - number * kSize);
    sum.add(blocks[numbers[k / kSize]], k % kSize, start);
  }
  return sum.total();
}

}  // namespace
}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom {
namespace {

std::size_t blocks_for(std::size_t count) {
  return (count + SourceBlock::kSize - 1) / SourceBlock::kSize;
}

void set_lane(SourceBlock::Columns& columns, std::uint32_t place, Vec2 value) {
  columns[0][place % SourceBlock::kSize] = value.x;
  columns[1][place % SourceBlock::kSize] = value.y;
}

void set_terms(SourceBlock& block, std::uint32_t place, std::span<const Vec2> terms) {
  for (std::size_t k = 0; k < kMaxSourceTerms; ++k) {
    set_lane(block.coefficient[k + 2], place, k < terms.size() ? terms[k] : Vec2{});
  }
}

}  // namespace

HWY_EXPORT(move_blocks);
HWY_EXPORT(sum_pulls);

void MovingSources::reset(std::uint32_t count, double softening, double least_distance) {
  const std::size_t blocks = blocks_for(count);
  stored_.assign(blocks, {});
  present_.assign(blocks, {});
  all_blocks_.resize(blocks);
  std::iota(all_blocks_.begin(), all_blocks_.end(), 0U);
  count_ = count;
  softening_ = softening;
  least_squared_ = least_distance * least_distance;
}

void MovingSources::set_arc(std::uint32_t place, double strength, const Line& line,
                            Vec2 velocity_residue, std::span<const Vec2> terms) {
  assert(terms.size() <= kMaxSourceTerms);
  StoredBlock& block = stored_[place / SourceBlock::kSize];
  present_[place / SourceBlock::kSize].strength[place % SourceBlock::kSize] = strength;
  block.since[place % SourceBlock::kSize] = line.since;
  set_lane(block.velocity_residue, place, velocity_residue);
  set_lane(block.arcs.residue, place, line.residue);
  set_lane(block.arcs.coefficient[0], place, line.position);
  set_lane(block.arcs.coefficient[1], place, line.velocity);
  set_terms(block.arcs, place, terms);
}

void MovingSources::move_to(double offset) {
  HWY_DYNAMIC_DISPATCH(move_blocks)(stored_, present_.data(), offset);
}

void MovingSources::set_present_terms(std::uint32_t place, std::span<const Vec2> terms) {
  set_terms(present_[place / SourceBlock::kSize], place, terms);
}

Pull MovingSources::pull(const PullRequest& request, std::span<const std::uint32_t> blocks) const {
  assert(request.most_terms >= 2 && request.most_terms <= kMaxSourceTerms);
  return HWY_DYNAMIC_DISPATCH(sum_pulls)(present_.data(), blocks, request, softening_ * softening_,
                                         least_squared_);
}

MovingSources MovingSources::rearranged(std::span<const std::uint32_t> places,
                                        std::uint32_t count) const {
  MovingSources result;
  result.present_.resize(blocks_for(count));
  result.softening_ = softening_;
  result.least_squared_ = least_squared_;
  for (std::uint32_t from = 0; from < places.size(); ++from) {
    const std::uint32_t to = places[from];
    SourceBlock& block = result.present_[to / SourceBlock::kSize];
    block.strength[to % SourceBlock::kSize] = strength(from);
    set_lane(block.residue, to, residue(from));
    for (std::size_t power = 0; power < block.coefficient.size(); ++power) {
      set_lane(block.coefficient[power], to, coefficient(from, power));
    }
  }
  return result;
}

}  // namespace carom
#endif
