#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/scene/scene.hpp"

namespace carom {

// Scenes made from a seed, with the same bits on every platform. Each is valid and free of
// overlaps. They throw InputError for options out of range, and for a gas too dense to place.

/// Throws InputError unless the option of this name lies in [low, high].
void require_within(const char* name, double value, double low, double high);

/// Discs with no gravity, in a square if they fit one and else in a rectangle. The smallest radius
/// is 0.5 with a mass of 1, mass goes with area, and velocities are Maxwell's at kT = 1. On a torus
/// the total momentum is 0, and the kinetic energy is the count less one.
struct GasOptions {
  std::size_t count = 1000;
  double area_fraction = 0.3;  ///< Of the space that the gas starts in, a giant apart.
  double radius_spread = 1;    ///< Largest radius over smallest; even in the logarithm.
  double giant = 0;            ///< If above 0, disc 0 is this many times 0.5 in radius.
  double occupied = 1;         ///< The part of the box, in its middle, that the gas starts in.
  std::uint64_t seed = 1;
  Boundary boundary = Boundary::walls;
  double restitution = 1;  ///< Of the discs and the walls.
};
[[nodiscard]] Scene generate_gas(const GasOptions& options);

/// Point masses in open space on circular orbits about a heavy core, with G = 1. Their density
/// falls off exponentially over 10 m, and an orbit there takes about 6 s.
struct GalaxyOptions {
  std::size_t count = 2000;
  std::uint64_t seed = 1;
};
[[nodiscard]] Scene generate_galaxy(const GalaxyOptions& options);

/// A break on a pool table without pockets. Ball 0 is the cue ball, and the seed picks its line.
struct BilliardsOptions {
  std::size_t count = 16;  ///< With the cue ball. The table grows for a larger rack.
  std::uint64_t seed = 1;
};
[[nodiscard]] Scene generate_billiards(const BilliardsOptions& options);

}  // namespace carom
