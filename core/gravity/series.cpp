// With d a pair's separation, q = d.d + softening^2 and w = q^(-3/2), the pair's pull is d * w.
// Each of the three has a series whose next term is a short sum over the terms before it.
//
// Pairs lie in rows: row k pairs each body i with body (i + k) mod n. With the bodies' columns
// stored twice over, both ends of a row are plain vector loads, and each body's sum takes one term
// from each row in turn, whatever the vector width.
#include "core/gravity/series.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <vector>

#include "core/gravity/series_state.hpp"
#include "core/gravity/targets.hpp"
#include "core/gravity/units.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/gravity/series.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

/// The terms of one vector of pairs, order after order.
template <class D>
class PairTerms {
 public:
  using V = hn::Vec<D>;
  static constexpr std::size_t kLanes = hn::MaxLanes(D{});
  static constexpr std::size_t kSize = 4 * kLanes * kMaxTerms;

  explicit PairTerms(double* numbers) : numbers_(numbers) {}

  [[nodiscard]] HWY_INLINE V x(std::size_t order) const { return get(order, 0); }
  [[nodiscard]] HWY_INLINE V y(std::size_t order) const { return get(order, 1); }
  /// Of order 0 it is the inverse that is kept.
  [[nodiscard]] HWY_INLINE V q(std::size_t order) const { return get(order, 2); }
  [[nodiscard]] HWY_INLINE V w(std::size_t order) const { return get(order, 3); }

  HWY_INLINE void set(std::size_t order, V new_x, V new_y, V new_q, V new_w) {
    double* at = numbers_ + 4 * order * kLanes;
    hn::Store(new_x, D{}, at);
    hn::Store(new_y, D{}, at + kLanes);
    hn::Store(new_q, D{}, at + 2 * kLanes);
    hn::Store(new_w, D{}, at + 3 * kLanes);
  }

 private:
  [[nodiscard]] HWY_INLINE V get(std::size_t order, std::size_t which) const {
    return hn::Load(D{}, numbers_ + (4 * order + which) * kLanes);
  }

  double* numbers_;
};

/// Given the separation's term of order n > 0, stores that order and turns `x` and `y` into the
/// pull's term. What depends on the newest terms comes last, so that successive orders overlap.
template <class D, class V>
HWY_INLINE void extend(D d, PairTerms<D> terms, std::size_t n, V& x, V& y) {
  V half_q = hn::Zero(d);
  for (std::size_t j = (n - 1) / 2; j > 0; --j) {
    half_q += terms.x(j) * terms.x(n - j) + terms.y(j) * terms.y(n - j);
  }
  half_q += terms.x(0) * x + terms.y(0) * y;
  V q = half_q + half_q;
  if (n % 2 == 0) q += terms.x(n / 2) * terms.x(n / 2) + terms.y(n / 2) * terms.y(n / 2);

  const auto& weights = kPowerWeights[n];
  V w = hn::Zero(d);
  V pull_x = x * terms.w(0);
  V pull_y = y * terms.w(0);
  for (std::size_t j = 1; j < n; ++j) {
    const V earlier = terms.w(j);
    w += hn::Set(d, weights[j]) * terms.q(n - j) * earlier;
    pull_x += terms.x(n - j) * earlier;
    pull_y += terms.y(n - j) * earlier;
  }
  w = (w + hn::Set(d, weights[0]) * terms.w(0) * q) * terms.q(0);
  terms.set(n, x, y, q, w);
  x = pull_x + terms.x(0) * w;
  y = pull_y + terms.y(0) * w;
}

/// Adds `value` to the near ends of a vector of pairs, and to the far ends `value` times `sign`.
template <int kSign, class D, class V>
HWY_INLINE void share(D d, V value, V near_strength, V far_strength, double* near, double* far) {
  hn::StoreU(hn::LoadU(d, near) + value * far_strength, d, near);
  const V back = value * near_strength;
  hn::StoreU(kSign > 0 ? hn::LoadU(d, far) + back : hn::LoadU(d, far) - back, d, far);
}

template <bool kFirst, class D>
HWY_INLINE void sum_rows(D d, SeriesState& state) {
  using V = hn::Vec<D>;
  const std::size_t count = state.count;
  const std::size_t order = state.order;
  const SeriesColumns columns = state.columns;
  const double* term_x = columns.term_x[order % 2];
  const double* term_y = columns.term_y[order % 2];
  double* numbers = state.pair_terms;
  for (std::size_t row = 1; 2 * row <= count; ++row) {
    // The second half of the middle row would repeat its first.
    const std::size_t pairs = 2 * row == count ? row : count;
    for (std::size_t i = 0; i < pairs; i += hn::Lanes(d), numbers += PairTerms<D>::kSize) {
      const std::size_t j = i + row;
      PairTerms<D> terms(numbers);
      const V near = hn::LoadU(d, columns.strength + i);
      const V far = hn::LoadU(d, columns.strength + j);
      V x = hn::LoadU(d, term_x + j) - hn::LoadU(d, term_x + i);
      V y = hn::LoadU(d, term_y + j) - hn::LoadU(d, term_y + i);
      if constexpr (kFirst) {
        x += hn::LoadU(d, columns.residue_x + j) - hn::LoadU(d, columns.residue_x + i);
        y += hn::LoadU(d, columns.residue_y + j) - hn::LoadU(d, columns.residue_y + i);
        const V q = x * x + y * y + hn::Set(d, state.softening_squared);
        // A w of 0 stays 0 at every order, which silences the lanes past the row's end too.
        const auto apart = hn::And(q > hn::Set(d, kLeastDistanceSquared), hn::FirstN(d, pairs - i));
        const V inverse = hn::IfThenElseZero(apart, hn::Set(d, 1) / q);
        const V w = inverse * hn::Sqrt(inverse);
        terms.set(0, x, y, inverse, w);
        share<1>(d, w, near, far, columns.near_gradient + i, columns.far_gradient + j);
        x *= w;
        y *= w;
      } else {
        extend(d, terms, order, x, y);
      }
      share<-1>(d, x, near, far, columns.near_x + i, columns.far_x + j);
      share<-1>(d, y, near, far, columns.near_y + i, columns.far_y + j);
    }
  }
}

/// Turns the sums into each body's next term, and clears them.
HWY_INLINE void finish_order(SeriesState& state) {
  const std::size_t count = state.count;
  const std::size_t order = state.order;
  const SeriesColumns columns = state.columns;
  const double friction = state.drag * static_cast<double>(order + 1);
  const double factor = kTwiceIntegrated[order];
  const double length = state.length_unit;
  const std::size_t older = order % 2;
  for (std::size_t i = 0; i < count; ++i) {
    Vec2 sum{columns.near_x[i] + columns.far_x[i] + columns.far_x[i + count],
             columns.near_y[i] + columns.far_y[i] + columns.far_y[i + count]};
    if (order == 0) sum += state.pulls[i];
    if (friction != 0) {
      sum -= friction * Vec2{columns.term_x[1 - older][i], columns.term_y[1 - older][i]};
    }
    const Vec2 term = state.fixed[i] != 0 ? Vec2{} : sum * factor;
    columns.term_x[older][i] = columns.term_x[older][i + count] = term.x;
    columns.term_y[older][i] = columns.term_y[older][i + count] = term.y;
    state.terms[i] = term * length;
  }
}

template <class D>
HWY_INLINE void next_order_with(D d, SeriesState& state) {
  const SeriesColumns columns = state.columns;
  for (std::size_t i = 0; i < 2 * state.count + hn::Lanes(d); i += hn::Lanes(d)) {
    for (double* sums : {columns.near_x, columns.near_y, columns.far_x, columns.far_y}) {
      hn::Store(hn::Zero(d), d, sums + i);
    }
  }
  if (state.order == 0) {
    sum_rows<true>(d, state);
  } else {
    sum_rows<false>(d, state);
  }
  finish_order(state);
}

void next_order(SeriesState& state) {
  if (state.count <= 4) {
    next_order_with(hn::CappedTag<double, 4>{}, state);
  } else {
    next_order_with(hn::CappedTag<double, SeriesState::kMaxLanes>{}, state);
  }
}

}  // namespace
}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom {

HWY_EXPORT(next_order);

GravitySeries::GravitySeries() : state_(std::make_unique<SeriesState>()) {}
GravitySeries::GravitySeries(GravitySeries&&) noexcept = default;
GravitySeries& GravitySeries::operator=(GravitySeries&&) noexcept = default;
GravitySeries::~GravitySeries() = default;

void GravitySeries::start(std::span<const SeriesBody> bodies, double softening, double drag,
                          double time_unit) {
  SeriesState& state = *state_;
  const std::size_t count = bodies.size();
  if (count != state.count) state.resize(count);

  double size = softening;
  for (const SeriesBody& body : bodies) {
    size = std::max(size, max_norm(body.position - bodies[0].position));
  }
  const int exponent = size > 0 ? exponent_of(size) : 0;
  const double per_length = power_of_two(-exponent);
  const double per_speed = time_unit * per_length;
  state.order = 0;
  state.length_unit = power_of_two(exponent);
  state.time_unit = time_unit;
  state.softening_squared = (softening * per_length) * (softening * per_length);
  state.drag = drag * time_unit;

  const SeriesColumns columns = state.columns;
  for (std::size_t i = 0; i < count; ++i) {
    const SeriesBody& body = bodies[i];
    const auto put = [&](double* column, double value) { column[i] = column[i + count] = value; };
    const Vec2 velocity = body.fixed ? Vec2{} : body.velocity * per_speed;
    put(columns.term_x[0], body.position.x * per_length);
    put(columns.term_y[0], body.position.y * per_length);
    put(columns.term_x[1], velocity.x);
    put(columns.term_y[1], velocity.y);
    put(columns.residue_x, body.residue.x * per_length);
    put(columns.residue_y, body.residue.y * per_length);
    put(columns.strength, body.strength * per_length * per_speed * per_speed);
    put(columns.far_gradient, 0);
    columns.near_gradient[i] = 0;
    state.pulls[i] = body.pull * time_unit * per_speed;
    state.fixed[i] = body.fixed ? 1 : 0;
  }
}

std::span<const Vec2> GravitySeries::next_terms() {
  SeriesState& state = *state_;
  assert(state.order < kMaxTerms);
  if (state.count == 0) return {};
  HWY_DYNAMIC_DISPATCH(next_order)(state);
  if (state.order++ == 0) {
    const double rate = 1 / state.time_unit;
    const double* near = state.columns.near_gradient;
    const double* far = state.columns.far_gradient;
    for (std::size_t i = 0; i < state.count; ++i) {
      state.gradients[i] = (near[i] + far[i] + far[i + state.count]) * rate * rate;
    }
  }
  return state.terms;
}

std::span<const double> GravitySeries::gradients() const { return state_->gradients; }

}  // namespace carom
#endif
