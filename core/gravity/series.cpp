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

#include "core/gravity/series_state.hpp"
#include "core/gravity/units.hpp"
#include "core/numbers/targets.hpp"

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

/// Stores order 0 of the first `pairs` lanes and returns their w. A w of 0 stays 0 at every order,
/// which silences the other lanes and bodies at one point.
template <class D, class V>
HWY_INLINE V begin(D d, PairTerms<D> terms, std::size_t pairs, double softening_squared, V x, V y) {
  const V q = x * x + y * y + hn::Set(d, softening_squared);
  const auto apart = hn::And(q > hn::Set(d, kLeastDistanceSquared), hn::FirstN(d, pairs));
  const V inverse = hn::IfThenElseZero(apart, hn::Set(d, 1) / q);
  const V w = inverse * hn::Sqrt(inverse);
  terms.set(0, x, y, inverse, w);
  return w;
}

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

/// Of the pairs from body i on, in the given row.
template <class D>
HWY_INLINE auto difference(D d, const double* column, std::size_t i, std::size_t row) {
  return hn::LoadU(d, column + i + row) - hn::LoadU(d, column + i);
}

/// Works out the current order of a vector of pairs. `w` is set at order 0 alone.
template <bool kFirst, class D, class V>
HWY_INLINE void pull_of_pairs(D d, const SeriesState& state, const SeriesColumns& columns,
                              std::size_t order, std::size_t row, std::size_t i, double* numbers,
                              V& x, V& y, V& w) {
  x = difference(d, columns.term_x[order % 2], i, row);
  y = difference(d, columns.term_y[order % 2], i, row);
  if constexpr (kFirst) {
    x += difference(d, columns.residue_x, i, row);
    y += difference(d, columns.residue_y, i, row);
    w = begin(d, PairTerms<D>(numbers), state.pairs_in(row) - i, state.softening_squared, x, y);
    x *= w;
    y *= w;
  } else {
    extend(d, PairTerms<D>(numbers), order, x, y);
  }
}

/// Turns a term of a body's acceleration by the others into its next term of position.
HWY_INLINE void finish_body(SeriesState& state, std::size_t count, std::size_t order, std::size_t i,
                            Vec2 sum) {
  const SeriesColumns& columns = state.columns;
  const std::size_t older = order % 2;
  if (order == 0) sum += state.pulls[i];
  if (state.drag != 0) {
    const Vec2 newer{columns.term_x[1 - older][i], columns.term_y[1 - older][i]};
    sum -= newer * (state.drag * static_cast<double>(order + 1));
  }
  // A rounded reciprocal would err the same way at every step, and the energy would drift.
  const auto divisor = static_cast<double>((order + 1) * (order + 2));
  const Vec2 term = state.fixed[i] != 0 ? Vec2{} : sum / divisor;
  columns.term_x[older][i] = columns.term_x[older][i + count] = term.x;
  columns.term_y[older][i] = columns.term_y[older][i + count] = term.y;
  state.terms[i] = term * state.length_unit;
}

template <class D, class V>
HWY_INLINE void add_to(D d, double* sums, V value) {
  hn::StoreU(hn::LoadU(d, sums) + value, d, sums);
}

template <bool kFirst>
void order_of_many(SeriesState& state) {
  const hn::CappedTag<double, SeriesState::kMaxLanes> d;
  const std::size_t count = state.count;
  const std::size_t order = state.order;
  const SeriesColumns columns = state.columns;
  for (std::size_t i = 0; i < 2 * count + hn::Lanes(d); i += hn::Lanes(d)) {
    for (double* sums : {columns.near_x, columns.near_y, columns.far_x, columns.far_y}) {
      hn::Store(hn::Zero(d), d, sums + i);
    }
  }
  double* numbers = state.pair_terms;
  for (std::size_t row = 1; 2 * row <= count; ++row) {
    const std::size_t pairs = state.pairs_in(row);
    for (std::size_t i = 0; i < pairs; i += hn::Lanes(d)) {
      hn::Vec<decltype(d)> x, y, w;
      pull_of_pairs<kFirst>(d, state, columns, order, row, i, numbers, x, y, w);
      numbers += hn::Lanes(d) * SeriesState::kNumbersPerPair;
      const auto near = hn::LoadU(d, columns.strength + i);
      const auto far = hn::LoadU(d, columns.strength + i + row);
      add_to(d, columns.near_x + i, x * far);
      add_to(d, columns.near_y + i, y * far);
      add_to(d, columns.far_x + i + row, x * near);
      add_to(d, columns.far_y + i + row, y * near);
      if constexpr (kFirst) {
        add_to(d, columns.near_gradient + i, w * hn::Abs(far));
        add_to(d, columns.far_gradient + i + row, w * hn::Abs(near));
      }
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    finish_body(state, count, order, i,
                {columns.near_x[i] - (columns.far_x[i] + columns.far_x[i + count]),
                 columns.near_y[i] - (columns.far_y[i] + columns.far_y[i + count])});
  }
}

/// Two or three bodies have one row. Its pulls go to the bodies as scalars, which spares the wait
/// of a vector load that straddles two fresh stores. Two bodies have a pull of 0 in the lanes
/// past their one pair. Adding 0 to a sum keeps the sign of those from showing.
template <bool kFirst>
void order_of_few(SeriesState& state) {
  const std::size_t order = kFirst ? 0 : state.order;
  const hn::CappedTag<double, 4> d;
  const std::size_t count = state.count;
  const SeriesColumns& columns = state.columns;
  alignas(32) std::array<double, 4> xs, ys, ws;
  for (std::size_t i = 0; i < 3; i += hn::Lanes(d)) {
    hn::Vec<decltype(d)> x = hn::Zero(d), y = x, w = x;
    if (hn::Lanes(d) == 4 || i < state.pairs_in(1)) {
      double* numbers = state.pair_terms + i * SeriesState::kNumbersPerPair;
      pull_of_pairs<kFirst>(d, state, columns, order, 1, i, numbers, x, y, w);
    }
    hn::Store(x, d, &xs[i]);
    hn::Store(y, d, &ys[i]);
    hn::Store(w, d, &ws[i]);
  }
#pragma GCC unroll 3
  for (std::size_t i = 0; i < 3; ++i) {
    if (i == count) break;
    const std::size_t before = (i + 2) % 3;
    const double ahead = columns.strength[i + 1];
    const double behind = columns.strength[before];
    if constexpr (kFirst)
      columns.near_gradient[i] = ws[i] * std::abs(ahead) + ws[before] * std::abs(behind);
    finish_body(state, count, order, i,
                Vec2{xs[i], ys[i]} * ahead - Vec2{xs[before], ys[before]} * behind + Vec2{});
  }
}

SeriesSteps steps_for(std::size_t count) {
  if (count == 2 || count == 3) return {&order_of_few<true>, &order_of_few<false>};
  return {&order_of_many<true>, &order_of_many<false>};
}

}  // namespace
}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom {

HWY_EXPORT(steps_for);

GravitySeries::GravitySeries() : state_(std::make_unique<SeriesState>()) {}
GravitySeries::GravitySeries(GravitySeries&&) noexcept = default;
GravitySeries& GravitySeries::operator=(GravitySeries&&) noexcept = default;
GravitySeries::~GravitySeries() = default;

void GravitySeries::start(std::span<const SeriesBody> bodies, double softening, double drag,
                          double time_unit) {
  SeriesState& state = *state_;
  const std::size_t count = bodies.size();
  if (count != state.count || state.storage.empty()) state.resize(count);
  state.steps = HWY_DYNAMIC_DISPATCH(steps_for)(count);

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
    const Vec2 velocity = body.velocity * per_speed;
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
  (state.order == 0 ? state.steps.first : state.steps.later)(state);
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
