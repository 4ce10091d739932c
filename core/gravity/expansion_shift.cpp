// Moving an expansion to another centre. A shift in the plane is one along x and then one along y,
// which costs order^3 instead of order^4.
#include <algorithm>
#include <array>
#include <type_traits>

#include "core/gravity/expansion.hpp"

namespace carom {
namespace {

using Powers = std::array<double, kMaxOrder + 1>;

// A `Degree` is an int, or a `Fixed` one that lets the compiler unroll every loop.
template <int kValue>
using Fixed = std::integral_constant<int, kValue>;

/// step^n / n!
template <class Degree>
Powers powers_of(double step, Degree degree) {
  Powers powers;
  powers[0] = 1;
  for (int n = 1; n <= degree; ++n) powers[n] = powers[n - 1] * (step * kReciprocals[n]);
  return powers;
}

/// Turns derivatives at 0 into derivatives at `step`.
template <class Degree>
void shift_derivatives(double* terms, Degree highest, Vec2 step) {
  const int degree = highest;
#pragma GCC unroll 2
  for (int axis = 0; axis < 2; ++axis) {
    const Powers powers = powers_of(step[axis], highest);
#pragma GCC unroll 4
    for (int n = 0; n < degree; ++n) {
#pragma GCC unroll 4
      for (int b = 0; b <= n; ++b) {
        double sum = terms[term_at(n, 0) + b];
        for (int j = 1; n + j <= degree; ++j) {
          sum += terms[term_at(n + j, 0) + b + axis * j] * powers[j];
        }
        terms[term_at(n, 0) + b] = sum;
      }
    }
  }
}

/// Turns sums of v^n / n! into sums of (v + step)^n / n!.
template <class Degree>
void shift_moments(double* terms, Degree highest, Vec2 step) {
  const int degree = highest;
  const Powers x = powers_of(step.x, highest);
  const Powers y = powers_of(step.y, highest);
#pragma GCC unroll 4
  for (int b = 0; b < degree; ++b) {
#pragma GCC unroll 4
    for (int a = degree - b; a > 0; --a) {
      double sum = terms[term_at(a, b)];
      for (int j = 1; j <= a; ++j) sum += terms[term_at(a - j, b)] * x[j];
      terms[term_at(a, b)] = sum;
    }
  }
#pragma GCC unroll 4
  for (int a = 0; a < degree; ++a) {
#pragma GCC unroll 4
    for (int b = degree - a; b > 0; --b) {
      double sum = terms[term_at(a, b)];
      for (int j = 1; j <= b; ++j) sum += terms[term_at(a, b - j)] * y[j];
      terms[term_at(a, b)] = sum;
    }
  }
}

/// Multiplies the terms of each degree n >= `lowest` by ratio^(n - lowest).
template <class Degree>
void rescale(double* terms, int lowest, Degree degree, double ratio) {
  double factor = 1;
  for (int n = lowest + 1; n <= degree; ++n) {
    factor *= ratio;
    for (int b = 0; b <= n; ++b) terms[term_at(n, 0) + b] *= factor;
  }
}

template <class Degree>
void add_moments_up_to(Cell& parent, const Cell& half, Degree degree) {
  const double unit = per_radius(parent.as_source);
  std::array<double, terms_up_to(kMaxOrder)> terms;
  std::copy_n(half.moments.begin(), terms_up_to(degree), terms.begin());
  rescale(terms.data(), 0, degree, half.as_source.radius * unit);
  shift_moments(terms.data(), degree, (parent.as_source.centre - half.as_source.centre) * unit);
  for (int i = 0; i < terms_up_to(degree); ++i) parent.moments[i] += terms[i];
}

template <class Degree>
void narrow(LocalExpansion& local, const Circle& circle, Degree order) {
  const double unit = per_radius(local.circle);
  const Vec2 step = (circle.centre - local.circle.centre) * unit;
  shift_derivatives(local.field.data(), order, step);
  local.potential += local.field[0] * local.circle.radius;
  local.field[0] = 0;
  rescale(local.field.data(), 1, order, circle.radius * unit);
  constexpr Fixed<LocalExpansion::kGradientOrder> kGradientOrder;
  shift_derivatives(local.gradient.data(), kGradientOrder, step);
  rescale(local.gradient.data(), 0, kGradientOrder, circle.radius * unit);
  local.circle = circle;
}

}  // namespace

void add_moments(Cell& parent, const Cell& half, int order) {
  if (order == kUnrolledOrder) {
    add_moments_up_to(parent, half, Fixed<kUnrolledOrder - 1>{});
  } else {
    add_moments_up_to(parent, half, order - 1);
  }
}

LocalExpansion narrowed(LocalExpansion local, const Circle& circle) {
  if (local.order == kUnrolledOrder) {
    narrow(local, circle, Fixed<kUnrolledOrder>{});
  } else {
    narrow(local, circle, local.order);
  }
  return local;
}

}  // namespace carom
