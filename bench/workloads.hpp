#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/gravity/field.hpp"
#include "core/scene/scene.hpp"

namespace carom::bench {

/// That of course files. Among discs of a few kilograms it is weak.
inline constexpr double kNewtonsConstant = 6.67e-11;

/// Equal discs that start on a square lattice of `columns` a side, with one query at `until`.
[[nodiscard]] Scene lattice_gas(std::size_t columns, double area_fraction, double until);

/// 10,000 uneven discs in weak gravity, with one query at 93 s.
[[nodiscard]] Scene course_like_gas();

/// 100 discs that bounce along lanes 1 m wide, between `count` slanting segments that each span the
/// world.
[[nodiscard]] Scene discs_in_lanes(std::size_t count);

/// The three-body orbit of Chenciner and Montgomery, with one query after so many periods.
[[nodiscard]] Scene figure_eight(double periods);

/// Discs whose attraction speeds them up several-fold.
[[nodiscard]] Scene attracting_discs(std::size_t count);

/// Light moons on nearly circular orbits of 20 to 300 m about a planet, with one query at 100 s.
[[nodiscard]] Scene planet_with_moons(std::size_t moons);

/// Tiny heavy discs, spread evenly over a circle that slowly collapses, with one query at `until`.
/// Some pass very close. The density is that of 300 in a radius of 30 m.
[[nodiscard]] Scene cluster(std::size_t count, double until);

/// Slow discs of 1 to 10 kg that fill 8% of a box, with one query at `until`.
[[nodiscard]] Scene scattered_discs(std::size_t count, double gravity_constant, double until,
                                    std::uint64_t seed);

/// Adds a last body in a corner, too light to change how the others move.
[[nodiscard]] Scene with_speck(Scene scene);

/// Lets all bodies pass through each other and the walls.
[[nodiscard]] Scene without_collisions(Scene scene);

/// 200 discs of restitution 0.5 and friction 0.3 that fall into a box.
[[nodiscard]] Scene poured_pile();

/// Rough balls of radius 0.1 m that turn, and fall from a lattice into a box that it fills. With 0
/// `columns` the lattice is half as wide again as it is high.
[[nodiscard]] Scene ball_pit(std::size_t count, std::size_t columns = 0);

/// Rough boxes of side 1 m in so many rows, each of which starts 5 cm above the one below.
[[nodiscard]] Scene pyramid(int rows);

/// Bodies of strength 1 to take the field of.
struct Crowd {
  [[nodiscard]] Sources sources() const { return {positions, strengths, softening}; }

  std::vector<Vec2> positions;
  std::vector<double> strengths;
  double softening = 0;
};

/// Even in a unit square, or in 16 Plummer clumps whose sizes differ 30-fold. The softening is
/// about the spacing where the crowd is densest. Without it one chance close pair would set the rms
/// force, and flatter any error.
[[nodiscard]] Crowd make_crowd(std::size_t count, bool clustered);

}  // namespace carom::bench
