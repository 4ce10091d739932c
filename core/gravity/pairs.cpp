// Inverse roots start from a guess made of the argument's bits, which a polynomial corrects. That
// is quicker than Sqrt and division, and unlike the processors' estimates the same everywhere.
#include "core/gravity/pairs.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "core/gravity/units.hpp"
#include "core/numbers/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/gravity/pairs.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, Block::kMaxLanes> kDoubles;
constexpr hn::CappedTag<float, Block::kMaxLanes> kFloats;
using Doubles = hn::Vec<decltype(kDoubles)>;
using Floats = hn::Vec<decltype(kFloats)>;

HWY_INLINE Doubles all(double value) { return hn::Set(kDoubles, value); }
HWY_INLINE Floats all(float value) { return hn::Set(kFloats, value); }

/// A y for which q * y^2 lies in [3/4, 27/32]. The polynomials below interpolate powers of that
/// product at the Chebyshev points of this range.
template <class D, class V>
HWY_INLINE V guess_inverse_root(D d, V q) {
  const hn::RebindToUnsigned<D> bits;
  using Bits = hn::TFromD<decltype(bits)>;
  constexpr auto kBase = static_cast<Bits>(sizeof(Bits) == 4 ? 0x5F200000 : 0x5FE4000000000000);
  return hn::BitCast(d, hn::Set(bits, kBase) - hn::ShiftRight<1>(hn::BitCast(bits, q)));
}

/// q^(-1/2) to 5e-7.
HWY_INLINE Doubles rough_inverse_root(Doubles q) {
  const Doubles y = guess_inverse_root(kDoubles, q);
  const Doubles t = q * y * y;
  return y * ((all(2.4525082037) - all(3.0813916475) * t) +
              (all(2.3215796811) - all(0.6936959665) * t) * (t * t));
}

/// q^(-1/2), to rounding.
HWY_INLINE Doubles inverse_root(Doubles q) {
  const Doubles y = rough_inverse_root(q);
  const Doubles miss = all(1.0) - q * (y * y);
  return y + y * miss * (all(0.5) + all(0.375) * miss);
}

/// q^(-3/2), to rounding.
HWY_INLINE Doubles inverse_root_cubed(Doubles q) {
  const Doubles y = rough_inverse_root(q);
  const Doubles square = y * y;
  const Doubles cube = square * y;
  const Doubles miss = all(1.0) - q * square;
  return cube + cube * miss * (all(1.5) + all(1.875) * miss);
}

/// Calls `add(x, y, q, strength)` for a vector of a block's members and each source in turn. The
/// strength is 0 where the source is the member itself, or at one point with it.
template <bool kOwn, class Add>
HWY_INLINE void each_pair(const Block& block, std::size_t first, std::span<const Particle> sources,
                          double softening, Add& add) {
  const Doubles member_x = hn::Load(kDoubles, &block.x[first]);
  const Doubles member_y = hn::Load(kDoubles, &block.y[first]);
  const Doubles softening_squared = all(softening * softening);
  Doubles lag = hn::Iota(kDoubles, static_cast<double>(first));
  for (const Particle& source : sources) {
    const Doubles x = all(source.position.x) - member_x;
    const Doubles y = all(source.position.y) - member_y;
    const Doubles q = x * x + y * y + softening_squared;
    Doubles strength = hn::IfThenElseZero(q > all(kLeastDistanceSquared), all(source.strength));
    if constexpr (kOwn) {
      strength = hn::IfThenZeroElse(lag == all(0.0), strength);
      lag -= all(1.0);
    }
    add(x, y, hn::Max(q, all(kLeastDistanceSquared)), strength);
  }
}

HWY_INLINE void add_to(Block::Column& column, std::size_t first, Doubles value) {
  hn::Store(hn::Load(kDoubles, &column[first]) + value, kDoubles, &column[first]);
}

struct ForceSum {
  HWY_INLINE void operator()(Doubles offset_x, Doubles offset_y, Doubles q, Doubles strength) {
    const Doubles weight = inverse_root_cubed(q) * strength;
    x += offset_x * weight;
    y += offset_y * weight;
    gradient += hn::Abs(weight);
  }

  Doubles x, y, gradient;
};

/// Kahan's sum.
struct PotentialSum {
  HWY_INLINE void operator()(Doubles /*x*/, Doubles /*y*/, Doubles q, Doubles strength) {
    const Doubles term = inverse_root(q) * strength - excess;
    const Doubles next = sum + term;
    excess = (next - sum) - term;
    sum = next;
  }

  Doubles sum, excess;
};

void pair_forces(Block& block, Runs others, double softening) {
  for (std::size_t first = 0; first < block.size(); first += hn::Lanes(kDoubles)) {
    ForceSum force{all(0.0), all(0.0), all(0.0)};
    for (const auto run : others) each_pair<false>(block, first, run, softening, force);
    each_pair<true>(block, first, block.particles, softening, force);
    add_to(block.acceleration_x, first, force.x);
    add_to(block.acceleration_y, first, force.y);
    add_to(block.gradient, first, force.gradient);
  }
}

void pair_potentials(Block& block, Runs others, double softening, double own_share) {
  for (std::size_t first = 0; first < block.size(); first += hn::Lanes(kDoubles)) {
    PotentialSum potential{all(0.0), all(0.0)};
    each_pair<true>(block, first, block.particles, softening, potential);
    potential.sum *= all(own_share);
    potential.excess *= all(own_share);
    for (const auto run : others) each_pair<false>(block, first, run, softening, potential);
    add_to(block.potential, first, potential.sum);
  }
}

/// q^(-3/2) over `kFactor`, to 3e-3 at degree 1 and to 4e-6 at degree 3.
template <int kDegree>
struct SinglePower {
  static constexpr double kFactor = kDegree == 1 ? -2.64999 : -6.103154485;

  static HWY_INLINE Floats times(Floats q, Floats strength) {
    const Floats y = guess_inverse_root(kFloats, q);
    const Floats square = y * y;
    const Floats t = q * square;
    const Floats cube = square * (y * strength);
    if constexpr (kDegree == 1) return cube * (t - all(1.32850804F));
    return cube * (((t - all(3.07383813F)) * t + all(3.42747121F)) * t - all(1.51570665F));
  }
};

/// A block's neighbourhood in floats, in units where it has a size and strength of about 1.
class SingleSums {
 public:
  /// Softens every pair, so that none overflows.
  static constexpr double kLeastSoftening = 0x1p-30;

  SingleSums(const Block& block, double softening, const BlockBounds& bounds)
      : centre_(bounds.centre),
        per_length_(power_of_two(-exponent_of(bounds.reach + softening))),
        per_strength_(power_of_two(-exponent_of(bounds.strength))),
        size_(block.size()),
        has_negative_(bounds.has_negative) {
    const double scaled = std::max(softening * per_length_, kLeastSoftening);
    softening_squared_ = static_cast<float>(scaled * scaled);
    for (std::size_t i = 0; i < block.padded_size(); ++i) {
      x_[i] = static_cast<float>((block.x[i] - centre_.x) * per_length_);
      y_[i] = static_cast<float>((block.y[i] - centre_.y) * per_length_);
      sum_x_[i] = sum_y_[i] = gradient_[i] = 0;
    }
  }

  template <class Power>
  void sum(const Block& block, Runs others) {
    load(block.particles);
    flush<Power, true>();
    for (const auto run : others) {
      if (loaded_ + run.size() >= sources_.size()) flush<Power, false>();
      load(run);
    }
    flush<Power, false>();
    factor_ = Power::kFactor * per_length_ * per_length_ / per_strength_;
  }

  /// Whether the rounding of the coordinates, times the gradient, is within the error allowed.
  [[nodiscard]] bool is_within(double relative_error, const Block& block, double radius) const {
    const double blur = (0x1p-23 * radius * per_length_ + kLeastSoftening) * factor_;
    double error = 0;
    double size = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      error += std::abs(blur * gradient_[i]);
      size += std::abs(block.acceleration_x[i] + factor_ * sum_x_[i]) +
              std::abs(block.acceleration_y[i] + factor_ * sum_y_[i]);
    }
    return error <= relative_error * size;
  }

  void add_to(Block& block) const {
    for (std::size_t i = 0; i < size_; ++i) {
      block.acceleration_x[i] += factor_ * sum_x_[i];
      block.acceleration_y[i] += factor_ * sum_y_[i];
      block.gradient[i] += factor_ * gradient_[i] * per_length_;
    }
  }

 private:
  /// A particle's numbers: x, y, strength and one that is unused.
  using Source = std::array<float, kParticleNumbers>;
  using Column = std::array<float, Block::kCapacity>;

  HWY_INLINE void load(std::span<const Particle> run) {
    const hn::CappedTag<double, kParticleNumbers> d;
    const hn::Rebind<float, decltype(d)> narrow;
    const Particle origin{centre_, 0, 0};
    const Particle scale{{per_length_, per_length_}, per_strength_, 0};
    for (std::size_t part = 0; part < kParticleNumbers; part += hn::Lanes(d)) {
      const auto shift = hn::Load(d, numbers_of(origin) + part);
      const auto factor = hn::Load(d, numbers_of(scale) + part);
      Source* next = &sources_[loaded_];
      for (const Particle& particle : run) {
        const auto numbers = (hn::Load(d, numbers_of(particle) + part) - shift) * factor;
        hn::StoreU(hn::DemoteTo(narrow, numbers), narrow, next++->data() + part);
      }
    }
    loaded_ += run.size();
  }

  /// Magnitudes take time in the hottest loop of a crowd, so only mixed signs pay for them.
  template <class Power, bool kOwn>
  void flush() {
    if (has_negative_) {
      sum_loaded<Power, kOwn, true>();
    } else {
      sum_loaded<Power, kOwn, false>();
    }
  }

  /// Takes two sources at a time, so that one's long chain of operations fills the other's gaps.
  template <class Power, bool kOwn, bool kSigned>
  void sum_loaded() {
    const Floats softening_squared = all(softening_squared_);
    sources_[loaded_] = {};
    const Source* end = &sources_[loaded_];
    for (std::size_t first = 0; first < size_; first += hn::Lanes(kFloats)) {
      const Floats member_x = hn::Load(kFloats, &x_[first]);
      const Floats member_y = hn::Load(kFloats, &y_[first]);
      Floats sum_x = hn::Load(kFloats, &sum_x_[first]);
      Floats sum_y = hn::Load(kFloats, &sum_y_[first]);
      Floats gradient = hn::Load(kFloats, &gradient_[first]);
      Floats lag = hn::Iota(kFloats, static_cast<float>(first));
      for (const Source* two = sources_.data(); two < end; two += 2) {
        const Floats x0 = all(two[0][0]) - member_x;
        const Floats x1 = all(two[1][0]) - member_x;
        const Floats y0 = all(two[0][1]) - member_y;
        const Floats y1 = all(two[1][1]) - member_y;
        const Floats q0 = x0 * x0 + softening_squared + y0 * y0;
        const Floats q1 = x1 * x1 + softening_squared + y1 * y1;
        Floats weight0 = Power::times(q0, all(two[0][2]));
        Floats weight1 = Power::times(q1, all(two[1][2]));
        if constexpr (kOwn) {
          weight0 = hn::IfThenZeroElse(lag == all(0.0F), weight0);
          weight1 = hn::IfThenZeroElse(lag == all(1.0F), weight1);
          lag -= all(2.0F);
        }
        sum_x += x0 * weight0 + x1 * weight1;
        sum_y += y0 * weight0 + y1 * weight1;
        if constexpr (kSigned) {
          static_assert(Power::kFactor < 0, "so a positive strength has a negative weight");
          gradient -= hn::Abs(weight0) + hn::Abs(weight1);
        } else {
          gradient += weight0 + weight1;
        }
      }
      hn::Store(sum_x, kFloats, &sum_x_[first]);
      hn::Store(sum_y, kFloats, &sum_y_[first]);
      hn::Store(gradient, kFloats, &gradient_[first]);
    }
    loaded_ = 0;
  }

  alignas(64) Column x_;
  Column y_, sum_x_, sum_y_, gradient_;
  std::array<Source, 16 * Block::kCapacity> sources_;
  std::size_t loaded_ = 0;
  Vec2 centre_;
  double per_length_;
  double per_strength_;
  double factor_ = 0;  ///< Takes a sum to an acceleration.
  std::size_t size_;
  bool has_negative_;
  float softening_squared_;
};

bool single_pair_forces(Block& block, Runs others, double softening, const BlockBounds& bounds,
                        double relative_error) {
  SingleSums sums(block, softening, bounds);
  if (relative_error >= 5e-3) {
    sums.sum<SinglePower<1>>(block, others);
  } else {
    sums.sum<SinglePower<3>>(block, others);
  }
  if (!sums.is_within(relative_error, block, bounds.radius)) return false;
  sums.add_to(block);
  return true;
}

}  // namespace
}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom {

HWY_EXPORT(pair_forces);
HWY_EXPORT(pair_potentials);
HWY_EXPORT(single_pair_forces);

void add_pair_forces(Block& block, Runs others, double softening) {
  HWY_DYNAMIC_DISPATCH(pair_forces)(block, others, softening);
}

void add_pair_potentials(Block& block, Runs others, double softening, double own_share) {
  HWY_DYNAMIC_DISPATCH(pair_potentials)(block, others, softening, own_share);
}

bool try_add_single_pair_forces(Block& block, Runs others, double softening,
                                const BlockBounds& bounds, double relative_error) {
  const double size = bounds.reach + softening;
  if (size * size < kLeastDistanceSquared * 0x1p60) return false;
  return HWY_DYNAMIC_DISPATCH(single_pair_forces)(block, others, softening, bounds, relative_error);
}

}  // namespace carom
#endif
