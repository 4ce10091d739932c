#include "core/contact/impact_law.hpp"

namespace carom {

// The least of a convex quadratic over a rectangle lies at its free minimum or on a side.
std::array<double, 2> gripping_impulses(std::array<double, 2> rates, std::array<double, 2> bounds,
                                        std::array<double, 3> response) {
  const double coupling = response[2];
  const double determinant = response[0] * response[1] - coupling * coupling;
  std::array best{(coupling * rates[1] - response[1] * rates[0]) / determinant,
                  (coupling * rates[0] - response[0] * rates[1]) / determinant};
  if (std::abs(best[0]) <= bounds[0] && std::abs(best[1]) <= bounds[1]) return best;
  double least_error = kInfinity;
  for (const std::size_t held : {0U, 1U}) {
    const std::size_t other = 1 - held;
    for (const double sign : {-1.0, 1.0}) {
      std::array<double, 2> impulses{};
      impulses[held] = sign * bounds[held];
      impulses[other] = std::clamp(-(rates[other] + coupling * impulses[held]) / response[other],
                                   -bounds[other], bounds[other]);
      // On the right side, what is left of the rate opposes the impulse.
      const double left =
          rates[held] + response[held] * impulses[held] + coupling * impulses[other];
      const double error = sign * left / std::sqrt(response[held]);
      if (error < least_error) {
        least_error = error;
        best = impulses;
      }
    }
  }
  return best;
}

}  // namespace carom
