// The vectorised steps of the multipole method: particles to moments, moments to a local
// expansion, and that to particles.
#include "core/gravity/expansion.hpp"

#include <algorithm>
#include <array>

#include "core/gravity/units.hpp"
#include "core/numbers/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/gravity/expansion.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

/// A sum over many items is kept as this many partial sums, item i going to number i % kWays. A
/// narrower vector takes a few at a time, so that the width changes nothing.
constexpr std::size_t kWays = 8;
constexpr hn::CappedTag<double, kWays> kDoubles;
constexpr std::size_t kLanes = hn::MaxLanes(kDoubles);
constexpr int kMaxTerms = terms_up_to(kMaxOrder);
using Doubles = hn::Vec<decltype(kDoubles)>;

HWY_INLINE Doubles all(double value) { return hn::Set(kDoubles, value); }

/// A vector that is filled a lane at a time.
struct alignas(kLanes * sizeof(double)) Lanes {
  [[nodiscard]] HWY_INLINE Doubles get() const { return hn::Load(kDoubles, values.data()); }
  HWY_INLINE void set(Doubles vector) { hn::Store(vector, kDoubles, values.data()); }

  std::array<double, kLanes> values;
};

struct alignas(kWays * sizeof(double)) PartialSums {
  /// Adds the vector of items that starts at item `first`.
  HWY_INLINE void add(std::size_t first, Doubles items) {
    double* at = &ways[first % kWays];
    hn::Store(hn::Load(kDoubles, at) + items, kDoubles, at);
  }

  [[nodiscard]] HWY_INLINE double total() const {
    return ((ways[0] + ways[4]) + (ways[2] + ways[6])) +
           ((ways[1] + ways[5]) + (ways[3] + ways[7]));
  }

  std::array<double, kWays> ways;
};

/// `kOrder` is the order where that is known at compile time, and otherwise 0.
template <int kOrder>
void leaf_moments(Cell& leaf, int any_order) {
  const int order = kOrder > 0 ? kOrder : any_order;
  const std::size_t count = leaf.particles.size();
  const double unit = per_radius(leaf.as_source);
  alignas(64) std::array<Block::Column, 3> columns;
  auto& [xs, ys, strengths] = columns;
  for (std::size_t i = 0; i < count; ++i) {
    const Vec2 offset = (leaf.as_source.centre - leaf.particles[i].position) * unit;
    xs[i] = offset.x;
    ys[i] = offset.y;
    strengths[i] = leaf.particles[i].strength;
  }
  for (std::size_t i = count; i % kLanes != 0; ++i) xs[i] = ys[i] = strengths[i] = 0;

  std::array<PartialSums, kMaxTerms> sums;
  std::fill_n(sums.begin(), terms_up_to(order - 1), PartialSums{});
  for (std::size_t first = 0; first < count; first += kLanes) {
    const Doubles x = hn::Load(kDoubles, &xs[first]);
    const Doubles y = hn::Load(kDoubles, &ys[first]);
    Doubles along_x = hn::Load(kDoubles, &strengths[first]);
    for (int a = 0; a < order; ++a, along_x *= x) {
      Doubles term = along_x;
      for (int b = 0; a + b < order; ++b, term *= y) sums[term_at(a, b)].add(first, term);
    }
  }
  double along_x = 1;
  for (int a = 0; a < order; along_x *= kReciprocals[++a]) {
    double factor = along_x;
    for (int b = 0; a + b < order; factor *= kReciprocals[++b]) {
      leaf.moments[term_at(a, b)] = sums[term_at(a, b)].total() * factor;
    }
  }
}

/// The derivatives of G = (x^2 + y^2 + e^2)^(-1/2) where G is 1. Leibniz's rule on
/// (x^2 + y^2 + e^2) dG/dx = -x G gives each from four of lower degree.
HWY_INLINE void differentiate(Lanes* terms, int order, Doubles x, Doubles y) {
  terms[0].set(all(1));
#pragma GCC unroll 4
  for (int n = 1; n <= order; ++n) {
#pragma GCC unroll 4
    for (int b = 0; b < n; ++b) {
      const int a = n - b;
      Doubles sum = all(1 - 2 * a) * x * terms[term_at(a - 1, b)].get();
      if (a > 1) sum -= all((a - 1) * (a - 1)) * terms[term_at(a - 2, b)].get();
      if (b > 0) sum -= all(2 * b) * y * terms[term_at(a, b - 1)].get();
      if (b > 1) sum -= all(b * (b - 1)) * terms[term_at(a, b - 2)].get();
      terms[term_at(a, b)].set(sum);
    }
    Doubles sum = all(1 - 2 * n) * y * terms[term_at(0, n - 1)].get();
    if (n > 1) sum -= all((n - 1) * (n - 1)) * terms[term_at(0, n - 2)].get();
    terms[term_at(0, n)].set(sum);
  }
}

/// The derivative of degree k that is b times along y, due to the moments of degree up to `most`.
HWY_INLINE Doubles contract(const Lanes* derivatives, const Lanes* moments, int k, int b,
                            int most) {
  Doubles total = all(0);
#pragma GCC unroll 4
  for (int n = most; n >= 0; --n) {
    const Lanes* row = derivatives + term_at(k + n, 0) + b;
    const Lanes* factors = moments + term_at(n, 0);
    Doubles sum = row[0].get() * factors[0].get();
#pragma GCC unroll 4
    for (int j = 1; j <= n; ++j) sum += row[j].get() * factors[j].get();
    total += sum;
  }
  return total;
}

/// A vector of source cells. Lanes past the last cell repeat it.
struct SourceLanes {
  HWY_INLINE void load(std::span<const Cell* const> cells, int order) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const Cell& cell = *cells[std::min(lane, cells.size() - 1)];
      x.values[lane] = cell.as_source.centre.x;
      y.values[lane] = cell.as_source.centre.y;
      radius.values[lane] = cell.as_source.radius;
      repulsion.values[lane] = cell.repulsion;
      const double* from = cell.moments.data();
#pragma GCC unroll 10
      for (int i = 0; i < terms_up_to(order - 1); ++i) moments[i].values[lane] = from[i];
    }
  }

  Lanes x, y, radius, repulsion;
  std::array<Lanes, kMaxTerms> moments;
};

using GradientSums = std::array<PartialSums, terms_up_to(LocalExpansion::kGradientOrder)>;

HWY_INLINE void add_gradient(GradientSums& sums, std::size_t first, Doubles at_centre, Doubles x,
                             Doubles y, Doubles ratio) {
  const Doubles linear = at_centre * ratio * all(-3);
  const Doubles quadratic = linear * ratio;
  sums[term_at(0, 0)].add(first, at_centre);
  sums[term_at(1, 0)].add(first, linear * x);
  sums[term_at(0, 1)].add(first, linear * y);
  sums[term_at(2, 0)].add(first, quadratic * (all(1) - all(5) * x * x));
  sums[term_at(1, 1)].add(first, quadratic * (all(-5) * x * y));
  sums[term_at(0, 2)].add(first, quadratic * (all(1) - all(5) * y * y));
}

template <int kOrder>
void distant_cells(LocalExpansion& local, std::span<const Cell* const> cells, double softening) {
  const int order = kOrder > 0 ? kOrder : local.order;
  std::array<PartialSums, kMaxTerms> sums;
  std::fill_n(sums.begin(), terms_up_to(order), PartialSums{});
  GradientSums gradient{};
  SourceLanes sources;
  std::array<Lanes, kMaxTerms> derivatives;
  for (std::size_t first = 0; first < cells.size(); first += kLanes) {
    sources.load(cells.subspan(first), order);
    Doubles x = all(local.circle.centre.x) - sources.x.get();
    Doubles y = all(local.circle.centre.y) - sources.y.get();
    const Doubles q = x * x + y * y + all(softening * softening);
    const auto apart =
        hn::And(q > all(kLeastDistanceSquared), hn::FirstN(kDoubles, cells.size() - first));
    const Doubles inverse = hn::IfThenElseZero(apart, all(1) / hn::Sqrt(q));
    x *= inverse;
    y *= inverse;
    differentiate(derivatives.data(), order, x, y);

    Lanes* moments = sources.moments.data();
    const Doubles source_ratio = sources.radius.get() * inverse;
    Doubles scale = source_ratio;
    for (int n = 1; n < order; ++n, scale *= source_ratio) {
      for (int i = term_at(n, 0); i <= term_at(0, n); ++i) moments[i].set(moments[i].get() * scale);
    }

    const Doubles ratio = all(local.circle.radius) * inverse;
    sums[0].add(first, contract(derivatives.data(), moments, 0, 0, order - 1) * inverse);
    scale = inverse * inverse;
    const Doubles magnitude = moments[0].get() + all(2) * sources.repulsion.get();
    add_gradient(gradient, first, magnitude * inverse * scale, x, y, ratio);
#pragma GCC unroll 4
    for (int k = 1; k <= order; ++k, scale *= ratio) {
#pragma GCC unroll 5
      for (int b = 0; b <= k; ++b) {
        const Doubles term = contract(derivatives.data(), moments, k, b, order - k);
        sums[term_at(k, 0) + b].add(first, term * scale);
      }
    }
  }
  local.potential += sums[0].total();
  for (int i = 1; i < terms_up_to(order); ++i) local.field[i] += sums[i].total();
  for (std::size_t i = 0; i < gradient.size(); ++i) local.gradient[i] += gradient[i].total();
}

/// The Taylor sum to `degree` of the function whose derivatives start at (`first_a`, `first_b`).
HWY_INLINE Doubles taylor_sum(const double* derivatives, int first_a, int first_b, int degree,
                              Doubles x, Doubles y) {
  Doubles total = all(0);
  for (int a = degree; a >= 0; --a) {
    Doubles sum = all(derivatives[term_at(first_a + a, first_b + degree - a)]);
    for (int b = degree - a - 1; b >= 0; --b) {
      sum = sum * (y * all(kReciprocals[b + 1])) +
            all(derivatives[term_at(first_a + a, first_b + b)]);
    }
    total = total * (x * all(kReciprocals[a + 1])) + sum;
  }
  return total;
}

HWY_INLINE Doubles in_radii(const Block& block, std::size_t first, const Circle& circle, int axis) {
  const Doubles coordinate = hn::Load(kDoubles, &(axis == 0 ? block.x : block.y)[first]);
  return (coordinate - all(circle.centre[axis])) * all(per_radius(circle));
}

HWY_INLINE void add_to(Block::Column& column, std::size_t first, Doubles value) {
  hn::Store(hn::Load(kDoubles, &column[first]) + value, kDoubles, &column[first]);
}

template <int kOrder>
void local_forces(Block& block, const LocalExpansion& local) {
  const int degree = (kOrder > 0 ? kOrder : local.order) - 1;
  const Circle circle = local.circle;
  for (std::size_t first = 0; first < block.size(); first += kLanes) {
    const Doubles x = in_radii(block, first, circle, 0);
    const Doubles y = in_radii(block, first, circle, 1);
    add_to(block.acceleration_x, first, taylor_sum(local.field.data(), 1, 0, degree, x, y));
    add_to(block.acceleration_y, first, taylor_sum(local.field.data(), 0, 1, degree, x, y));
    add_to(block.gradient, first,
           taylor_sum(local.gradient.data(), 0, 0, LocalExpansion::kGradientOrder, x, y));
  }
}

void local_potentials(Block& block, const LocalExpansion& local) {
  for (std::size_t first = 0; first < block.size(); first += kLanes) {
    const Doubles x = in_radii(block, first, local.circle, 0);
    const Doubles y = in_radii(block, first, local.circle, 1);
    const Doubles change = taylor_sum(local.field.data(), 0, 0, local.order, x, y);
    add_to(block.potential, first, all(local.potential) + change * all(local.circle.radius));
  }
}

void moments_of_any_order(Cell& leaf, int order) {
  (order == kUnrolledOrder ? leaf_moments<kUnrolledOrder> : leaf_moments<0>)(leaf, order);
}

void cells_of_any_order(LocalExpansion& local, std::span<const Cell* const> cells,
                        double softening) {
  (local.order == kUnrolledOrder ? distant_cells<kUnrolledOrder> : distant_cells<0>)(local, cells,
                                                                                     softening);
}

void forces_of_any_order(Block& block, const LocalExpansion& local) {
  (local.order == kUnrolledOrder ? local_forces<kUnrolledOrder> : local_forces<0>)(block, local);
}

}  // namespace
}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom {

HWY_EXPORT(moments_of_any_order);
HWY_EXPORT(cells_of_any_order);
HWY_EXPORT(forces_of_any_order);
HWY_EXPORT(local_potentials);

void sum_moments(Cell& leaf, int order) { HWY_DYNAMIC_DISPATCH(moments_of_any_order)(leaf, order); }

void add_distant_cells(LocalExpansion& local, std::span<const Cell* const> cells,
                       double softening) {
  if (!cells.empty()) HWY_DYNAMIC_DISPATCH(cells_of_any_order)(local, cells, softening);
}

void add_local_forces(Block& block, const LocalExpansion& local) {
  HWY_DYNAMIC_DISPATCH(forces_of_any_order)(block, local);
}

void add_local_potentials(Block& block, const LocalExpansion& local) {
  HWY_DYNAMIC_DISPATCH(local_potentials)(block, local);
}

}  // namespace carom
#endif
