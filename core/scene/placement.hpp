#pragma once

#include <span>
#include <vector>

#include "core/numbers/random.hpp"
#include "core/scene/scene.hpp"

// Ways to place discs, which come largest first, so that none overlaps. Each returns whether it has
// found room. Those that take a world keep to its walls, or use its seams if it wraps.

namespace carom {

/// The same place of a wrapped world of this size, inside it.
[[nodiscard]] Vec2 wrapped(Vec2 position, Vec2 size);

/// Gives each disc a cell of a square lattice, clear of a giant in the middle, and a random place
/// in it.
[[nodiscard]] bool place_on_square_lattice(std::span<Body> discs, double side, double giant_radius,
                                           Random& random);

/// Throws each disc from `first` on, and again while it overlaps an earlier one.
[[nodiscard]] bool place_at_random(std::vector<Body>& discs, std::size_t first, double side,
                                   Random& random);

/// For equal discs: near the sites of the lattice that is closest to triangular and fits the world.
[[nodiscard]] bool place_on_triangular_lattice(std::span<Body> discs, const World& world,
                                               Random& random);

/// Throws each disc from `first` on, and lets those that overlap push each other apart. That finds
/// room up to where a random packing jams, at an area fraction of about 0.84.
[[nodiscard]] bool place_by_pushing(std::vector<Body>& discs, std::size_t first, const World& world,
                                    Random& random);

}  // namespace carom
