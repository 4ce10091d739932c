#pragma once

// Cartesian Taylor expansions of (r^2 + softening^2)^(-1/2) in the plane. They are exact for any
// softening, and order p has (p + 1)(p + 2) / 2 terms where a body in space needs (p + 1)^2. Each
// is in units of its own cell's radius, so no order leaves the range of doubles.

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "core/gravity/block.hpp"
#include "core/gravity/cell.hpp"

namespace carom {

inline constexpr int kMaxOrder = 20;

/// Crowds in weak gravity spend their time at this order, where loops would cost as much as the
/// sums. Each step is compiled once more for it.
inline constexpr int kUnrolledOrder = 4;

/// The number of terms x^a y^b with a + b <= degree.
[[nodiscard]] constexpr int terms_up_to(int degree) { return (degree + 1) * (degree + 2) / 2; }

/// Where the term x^a y^b is stored: by degree, then by b.
[[nodiscard]] constexpr int term_at(int a, int b) { return terms_up_to(a + b - 1) + b; }

inline constexpr auto kReciprocals = [] {
  std::array<double, kMaxOrder + 2> reciprocals{};
  for (int n = 1; n < kMaxOrder + 2; ++n) reciprocals[n] = 1.0 / n;
  return reciprocals;
}();

/// Takes a length to radii. All of a cell without extent is at its centre.
[[nodiscard]] inline double per_radius(const Circle& circle) {
  return circle.radius > 0 ? 1 / circle.radius : 0;
}

/// What distant cells do inside a circle, as derivatives at its centre.
struct LocalExpansion {
  static constexpr int kGradientOrder = 2;

  LocalExpansion(const Circle& around, int highest)
      : circle(around), order(highest), field(terms_up_to(highest)) {}

  Circle circle;
  int order;
  double potential = 0;
  /// Of the potential. Those of degree k >= 1 are times radius^(k - 1), and the first is 0.
  std::vector<double> field;
  /// Of the sum of |strength| / r^3, with each cell as a point. Degree k is times radius^k.
  std::array<double, terms_up_to(kGradientOrder)> gradient{};
};

/// Sets a leaf's moments from its particles.
void sum_moments(Cell& leaf, int order);

/// Adds a half's moments to its parent's.
void add_moments(Cell& parent, const Cell& half, int order);

/// Adds the field of cells that are well apart from the circle.
void add_distant_cells(LocalExpansion& local, std::span<const Cell* const> cells, double softening);

/// The same field about a smaller circle.
[[nodiscard]] LocalExpansion narrowed(LocalExpansion local, const Circle& circle);

/// Adds the acceleration and gradient at each member of a block within the circle.
void add_local_forces(Block& block, const LocalExpansion& local);

/// Adds the potential likewise.
void add_local_potentials(Block& block, const LocalExpansion& local);

}  // namespace carom
