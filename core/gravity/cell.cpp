#include "core/gravity/cell.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/parallel.hpp"
#include "core/gravity/box.hpp"
#include "core/gravity/expansion.hpp"

namespace carom {
namespace {

void describe_leaf(Cell& cell, int order) {
  const Vec2 middle = cell.as_target.centre;
  Vec2 moment{};
  double strength = 0;
  double net = 0;
  for (const Particle& particle : cell.particles) {
    const double magnitude = std::abs(particle.strength);
    strength += magnitude;
    net += particle.strength;
    moment += (particle.position - middle) * magnitude;
  }
  const Vec2 centre = strength > 0 ? middle + moment / strength : middle;
  double from_middle = 0;
  double from_centre = 0;
  double second_moment = 0;
  for (const Particle& particle : cell.particles) {
    from_middle = std::max(from_middle, length_squared(particle.position - middle));
    const double squared = length_squared(particle.position - centre);
    from_centre = std::max(from_centre, squared);
    second_moment += squared * std::abs(particle.strength);
  }
  cell.strength = strength;
  cell.repulsion = (strength - net) / 2;
  cell.spread = strength > 0 ? std::sqrt(second_moment / strength) : 0;
  cell.as_target.radius = std::sqrt(from_middle);
  cell.as_source = {centre, std::sqrt(from_centre)};
  sum_moments(cell, order);
}

/// A radius about `centre` that holds whatever is both in the box and in one of the circles.
double radius_around(Vec2 centre, const BoundingBox& box, const Circle& a, const Circle& b) {
  const Vec2 corner{std::max(centre.x - box.low.x, box.high.x - centre.x),
                    std::max(centre.y - box.low.y, box.high.y - centre.y)};
  return std::min(length(corner), std::max(length(a.centre - centre) + a.radius,
                                           length(b.centre - centre) + b.radius));
}

void describe_parent(Cell& cell, const BoundingBox& box, int order) {
  const auto& [a, b] = *cell.halves;
  cell.strength = a.strength + b.strength;
  cell.repulsion = a.repulsion + b.repulsion;
  const double share = cell.strength > 0 ? b.strength / cell.strength : 0.5;
  const Vec2 apart = b.as_source.centre - a.as_source.centre;
  const Vec2 centre = a.as_source.centre + apart * share;
  // The parallel axis theorem.
  cell.spread = std::sqrt((1 - share) * a.spread * a.spread + share * b.spread * b.spread +
                          share * (1 - share) * length_squared(apart));
  cell.as_source = {centre, radius_around(centre, box, a.as_source, b.as_source)};
  cell.as_target.radius = radius_around(cell.as_target.centre, box, a.as_target, b.as_target);
  add_moments(cell, a, order);
  add_moments(cell, b, order);
}

void build(Cell& cell, std::span<Particle> particles, std::size_t leaf_size, int order) {
  const BoundingBox box = bounding_box(particles);
  cell.particles = particles;
  cell.as_target.centre = (box.low + box.high) / 2;
  cell.moments.resize(terms_up_to(order - 1));
  if (particles.size() <= leaf_size) {
    describe_leaf(cell, order);
    return;
  }
  const std::size_t first = bisect(particles, box);
  cell.halves = std::make_unique<std::array<Cell, 2>>();
  const auto build_half = [&](std::size_t half) {
    build((*cell.halves)[half], half == 0 ? particles.first(first) : particles.subspan(first),
          leaf_size, order);
  };
  if (std::min(first, particles.size() - first) > kParticlesPerTask) {
    parallel_for(2, build_half);
  } else {
    build_half(0);
    build_half(1);
  }
  describe_parent(cell, box, order);
}

}  // namespace

Cell build_tree(std::span<Particle> particles, std::size_t leaf_size, int order) {
  Cell root;
  build(root, particles, leaf_size, order);
  return root;
}

void renew_moments(Cell& cell, int order) {
  cell.moments.assign(terms_up_to(order - 1), 0);
  if (cell.is_leaf()) return sum_moments(cell, order);
  const auto renew_half = [&](std::size_t half) { renew_moments((*cell.halves)[half], order); };
  if (cell.particles.size() > 2 * kParticlesPerTask) {
    parallel_for(2, renew_half);
  } else {
    renew_half(0);
    renew_half(1);
  }
  for (const Cell& half : *cell.halves) add_moments(cell, half, order);
}

}  // namespace carom
