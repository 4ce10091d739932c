#include "core/scene/point_masses.hpp"

namespace carom {

std::optional<double> point_mass_tolerance(std::size_t count) {
  if (count <= 128) return {};
  return count <= 5000 ? 1e-5 : 1e-3;
}

World point_mass_world(std::size_t count, double radius, double gravity_constant,
                       double customary_softening) {
  World world{.size = {2 * radius, 2 * radius},
              .boundary = Boundary::open,
              .gravity_constant = gravity_constant,
              .tolerance = point_mass_tolerance(count)};
  if (customary_softening <= radius / 20) world.softening = customary_softening;
  // The closest pair of a crowd sets the step of all, so a crowd is always softened.
  if (world.tolerance && world.softening < radius / 1000) world.softening = radius / 100;
  return world;
}

}  // namespace carom
