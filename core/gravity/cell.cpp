#include "core/gravity/cell.hpp"

#include <algorithm>
#include <cmath>

#include "core/gravity/expansion.hpp"
#include "core/gravity/units.hpp"
#include "core/parallel.hpp"

namespace carom {
namespace {

struct Box {
  void include(const Box& other) {
    low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y)};
    high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y)};
  }

  Vec2 low;
  Vec2 high;
};

Box bounding_box(std::span<const Particle> particles) {
  // Two boxes, filled from both ends, halve the chain of dependent comparisons.
  Box front{particles.front().position, particles.front().position};
  Box back = front;
  for (std::size_t i = 0, j = particles.size(); i < j--; ++i) {
    front.include({particles[i].position, particles[i].position});
    back.include({particles[j].position, particles[j].position});
  }
  front.include(back);
  return front;
}

/// Moves the particles at or below `cut` to the front, and counts them. It has no branch to
/// mispredict, and unlike std::partition leaves the same order with every library.
template <int kAxis>
std::size_t partition(std::span<Particle> particles, double cut) {
  std::size_t below = 0;
  for (Particle& place : particles) {
    const Particle particle = place;
    place = particles[below];
    particles[below] = particle;
    below += particle.position[kAxis] <= cut ? 1 : 0;
  }
  return below;
}

/// Orders the particles into two halves, neither empty, and returns the size of the first.
std::size_t split(std::span<Particle> particles, const Box& box) {
  const Vec2 size = box.high - box.low;
  if (length_squared(size) <= kLeastDistanceSquared) return particles.size() / 2;
  const int axis = size.x >= size.y ? 0 : 1;
  const double middle = (box.low[axis] + box.high[axis]) / 2;
  const double cut = middle < box.high[axis] ? middle : box.low[axis];
  return axis == 0 ? partition<0>(particles, cut) : partition<1>(particles, cut);
}

void describe_leaf(Cell& cell, int order) {
  const Vec2 middle = cell.as_target.centre;
  Vec2 moment{};
  double strength = 0;
  for (const Particle& particle : cell.particles) {
    strength += particle.strength;
    moment += (particle.position - middle) * particle.strength;
  }
  const Vec2 centre = strength > 0 ? middle + moment / strength : middle;
  double from_middle = 0;
  double from_centre = 0;
  for (const Particle& particle : cell.particles) {
    from_middle = std::max(from_middle, length_squared(particle.position - middle));
    from_centre = std::max(from_centre, length_squared(particle.position - centre));
  }
  cell.strength = strength;
  cell.as_target.radius = std::sqrt(from_middle);
  cell.as_source = {centre, std::sqrt(from_centre)};
  sum_moments(cell, order);
}

/// A radius about `centre` that holds whatever is both in the box and in one of the circles.
double radius_around(Vec2 centre, const Box& box, const Circle& a, const Circle& b) {
  const Vec2 corner{std::max(centre.x - box.low.x, box.high.x - centre.x),
                    std::max(centre.y - box.low.y, box.high.y - centre.y)};
  return std::min(length(corner), std::max(length(a.centre - centre) + a.radius,
                                           length(b.centre - centre) + b.radius));
}

void describe_parent(Cell& cell, const Box& box, int order) {
  const auto& [a, b] = *cell.halves;
  cell.strength = a.strength + b.strength;
  const double share = cell.strength > 0 ? b.strength / cell.strength : 0.5;
  const Vec2 centre = a.as_source.centre + (b.as_source.centre - a.as_source.centre) * share;
  cell.as_source = {centre, radius_around(centre, box, a.as_source, b.as_source)};
  cell.as_target.radius = radius_around(cell.as_target.centre, box, a.as_target, b.as_target);
  add_moments(cell, a, order);
  add_moments(cell, b, order);
}

void build(Cell& cell, std::span<Particle> particles, std::size_t leaf_size, int order) {
  const Box box = bounding_box(particles);
  cell.particles = particles;
  cell.as_target.centre = (box.low + box.high) / 2;
  cell.moments.resize(terms_up_to(order - 1));
  if (particles.size() <= leaf_size) {
    describe_leaf(cell, order);
    return;
  }
  const std::size_t first = split(particles, box);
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

}  // namespace carom
