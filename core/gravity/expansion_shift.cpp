// Moving an expansion to another centre. A shift in the plane is one along x and then one along y,
// which costs order^3 instead of order^4.
#include <array>

#include "core/gravity/expansion.hpp"

namespace carom {
namespace {

using Powers = std::array<double, kMaxOrder + 1>;

/// step^n / n!
void fill_powers(Powers& powers, double step, int degree) {
  powers[0] = 1;
  for (int n = 1; n <= degree; ++n) powers[n] = powers[n - 1] * step * kReciprocals[n];
}

/// Turns derivatives at 0 into derivatives at `step`.
void shift_derivatives(std::span<double> terms, int degree, Vec2 step) {
  Powers x;
  Powers y;
  fill_powers(x, step.x, degree);
  fill_powers(y, step.y, degree);
  for (int n = 0; n < degree; ++n) {
    double* row = &terms[term_at(n, 0)];
    for (int j = 1; n + j <= degree; ++j) {
      const double* higher = &terms[term_at(n + j, 0)];
      for (int b = 0; b <= n; ++b) row[b] += higher[b] * x[j];
    }
  }
  for (int n = 0; n < degree; ++n) {
    double* row = &terms[term_at(n, 0)];
    for (int j = 1; n + j <= degree; ++j) {
      const double* higher = &terms[term_at(n, j)];
      for (int b = 0; b <= n; ++b) row[b] += higher[b] * y[j];
    }
  }
}

/// Turns sums of v^n / n! into sums of (v + step)^n / n!.
void shift_moments(std::span<double> terms, int degree, Vec2 step) {
  Powers x;
  Powers y;
  fill_powers(x, step.x, degree);
  fill_powers(y, step.y, degree);
  for (int n = degree; n > 0; --n) {
    double* row = &terms[term_at(n, 0)];
    for (int j = 1; j <= n; ++j) {
      const double* lower = &terms[term_at(n - j, 0)];
      for (int b = 0; b <= n - j; ++b) row[b] += lower[b] * x[j];
    }
  }
  for (int n = degree; n > 0; --n) {
    double* row = &terms[term_at(n, 0)];
    for (int j = 1; j <= n; ++j) {
      const double* lower = &terms[term_at(n - j, 0)];
      for (int b = 0; b <= n - j; ++b) row[b + j] += lower[b] * y[j];
    }
  }
}

/// Multiplies the terms of each degree n >= `lowest` by ratio^(n - lowest).
void rescale(std::span<double> terms, int lowest, int degree, double ratio) {
  double factor = 1;
  for (int n = lowest + 1; n <= degree; ++n) {
    factor *= ratio;
    for (int b = 0; b <= n; ++b) terms[term_at(n, 0) + b] *= factor;
  }
}

}  // namespace

void add_moments(Cell& parent, const Cell& half, int order) {
  const double unit = per_radius(parent.as_source);
  std::array<double, terms_up_to(kMaxOrder)> terms;
  std::ranges::copy(half.moments, terms.begin());
  rescale(terms, 0, order - 1, half.as_source.radius * unit);
  shift_moments(terms, order - 1, (parent.as_source.centre - half.as_source.centre) * unit);
  for (std::size_t i = 0; i < parent.moments.size(); ++i) parent.moments[i] += terms[i];
}

LocalExpansion narrowed(const LocalExpansion& local, const Circle& circle) {
  const double unit = per_radius(local.circle);
  const Vec2 step = (circle.centre - local.circle.centre) * unit;
  LocalExpansion result = local;
  result.circle = circle;
  shift_derivatives(result.field, local.order, step);
  result.potential += result.field[0] * local.circle.radius;
  result.field[0] = 0;
  rescale(result.field, 1, local.order, circle.radius * unit);
  shift_derivatives(result.gradient, LocalExpansion::kGradientOrder, step);
  rescale(result.gradient, 0, LocalExpansion::kGradientOrder, circle.radius * unit);
  return result;
}

}  // namespace carom
