#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/history/chunk.hpp"
#include "core/numbers/vec2.hpp"

namespace carom {

/// If w = q^(-3/2), then w[n] * q[0] is the sum over j < n of these [n][j] * q[n - j] * w[j].
inline constexpr auto kPowerWeights = [] {
  std::array<std::array<double, kMaxTerms>, kMaxTerms> weights{};
  for (std::uint32_t n = 1; n < kMaxTerms; ++n) {
    for (std::uint32_t j = 0; j < n; ++j) weights[n][j] = (0.5 * j - 1.5 * n) / n;
  }
  return weights;
}();

/// Numbers by body. A column has room for the bodies twice over, and for a vector beyond that.
struct SeriesColumns {
  std::array<double*, 2> term_x, term_y;  ///< The newest terms of even and of odd order.
  double *residue_x, *residue_y, *strength;
  double *near_x, *near_y, *near_gradient;  ///< Sums over the pairs in which a body is the first,
  double *far_x, *far_y, *far_gradient;     ///< and in which it is the second.
};

struct SeriesState;

/// What works out an order, chosen for the processor and the number of bodies.
struct SeriesSteps {
  void (*first)(SeriesState&) = nullptr;
  void (*later)(SeriesState&) = nullptr;
};

/// The inside of a `GravitySeries`, in its units of length and time.
struct SeriesState {
  static constexpr std::size_t kMaxLanes = 8;
  static constexpr std::size_t kNumbersPerPair = 4 * kMaxTerms;

  /// The second half of the middle row would repeat its first.
  [[nodiscard]] std::size_t pairs_in(std::size_t row) const {
    return 2 * row == count ? row : count;
  }

  /// Lays the storage out for a number of bodies. It only ever grows.
  void resize(std::size_t bodies) {
    const auto padded = [](std::size_t n) { return (n + kMaxLanes - 1) / kMaxLanes * kMaxLanes; };
    const std::size_t column_size = padded(2 * bodies) + kMaxLanes;
    const std::size_t columns_size = sizeof(SeriesColumns) / sizeof(double*) * column_size;
    const std::size_t size = columns_size + bodies / 2 * padded(bodies) * kNumbersPerPair;
    if (storage.size() < size + kMaxLanes) storage.resize(size + kMaxLanes);
    void* start = storage.data();
    std::size_t space = storage.size() * sizeof(double);
    std::align(kMaxLanes * sizeof(double), size * sizeof(double), start, space);
    auto* next = static_cast<double*>(start);
    std::fill_n(next, columns_size, 0.0);
    SeriesColumns& c = columns;
    for (double** column : {&c.term_x[0], &c.term_x[1], &c.term_y[0], &c.term_y[1], &c.residue_x,
                            &c.residue_y, &c.strength, &c.near_x, &c.near_y, &c.near_gradient,
                            &c.far_x, &c.far_y, &c.far_gradient}) {
      *column = next;
      next += column_size;
    }
    pair_terms = next;
    count = bodies;
    pulls.resize(bodies);
    fixed.resize(bodies);
    terms.resize(bodies);
    gradients.resize(bodies);
  }

  SeriesSteps steps;
  std::size_t count = 0;
  std::size_t order = 0;  ///< Of the acceleration's next term.
  double length_unit = 1;
  double time_unit = 1;
  double softening_squared = 0;
  double drag = 0;
  SeriesColumns columns{};
  double* pair_terms = nullptr;
  std::vector<double> storage;
  std::vector<Vec2> pulls;
  std::vector<std::uint8_t> fixed;
  std::vector<Vec2> terms;        ///< In the caller's unit of length.
  std::vector<double> gradients;  ///< In the caller's unit of time.
};

}  // namespace carom
