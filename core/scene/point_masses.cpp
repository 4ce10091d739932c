#include "core/scene/point_masses.hpp"

#include <algorithm>

#include "core/numbers/compensated.hpp"

namespace carom {
namespace {

/// 1 up to `start` bodies, and from there a power of the count.
double ramp(std::size_t count, double start, int power) {
  double result = 1;
  for (int k = 0; k < power; ++k) result *= std::max(1.0, static_cast<double>(count) / start);
  return result;
}

}  // namespace

World point_mass_world(double radius, double gravity_constant) {
  return {.size = {2 * radius, 2 * radius},
          .boundary = Boundary::open,
          .gravity_constant = gravity_constant};
}

World galaxy_world(std::size_t count, double radius, double gravity_constant, double softening) {
  World world = point_mass_world(radius, gravity_constant);
  if (softening <= radius / 20) world.softening = softening;
  // From rounding at 128 bodies to 1e-5 at 500, and on to 1e-3 between 5,000 and 10,000.
  const double tolerance =
      std::min(std::min(kEpsilon * ramp(count, 128, 18), 1e-5) * ramp(count, 5000, 7), 1e-3);
  if (tolerance > kEpsilon) world.tolerance = tolerance;
  return world;
}

}  // namespace carom
