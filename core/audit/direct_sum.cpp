#include "core/audit/direct_sum.hpp"

#include <cmath>

namespace carom {

DirectSum::DirectSum(const Scene& scene)
    : softening_squared_(scene.world.softening * scene.world.softening) {
  sources_.reserve(scene.bodies.size());
  for (const Body& body : scene.bodies) {
    sources_.push_back({.strength = scene.world.gravity_constant * body.mass});
  }
}

void DirectSum::place(const Arcs& arcs, double offset) {
  for (BodyId body = 0; body < arcs.size(); ++body) {
    const Line line = arcs.line_at(body, offset);
    sources_[body].position = line.position;
    sources_[body].residue = line.residue;
    sources_[body].is_present = arcs.is_present(body);
  }
}

SummedPull DirectSum::on(BodyId body) const {
  const Source& own = sources_[body];
  SummedPull sum;
  for (const Source& source : sources_) {
    const Vec2 apart = (source.position - own.position) + (source.residue - own.residue);
    const double squared = length_squared(apart) + softening_squared_;
    if (&source == &own || squared == 0 || !source.is_present) continue;
    const double distance = std::sqrt(squared);
    const double weight = source.strength / (squared * distance);
    sum.acceleration += apart * weight;
    sum.magnitudes += std::abs(weight) * distance;
    sum.gradient += std::abs(weight);
  }
  return sum;
}

SummedPull implied_attraction(const Scene& scene, const Arcs& arcs, BodyId body, double offset) {
  const std::span<const Vec2> terms = arcs.terms(body);
  const double time = offset - arcs.line(body).since;
  Vec2 acceleration{};
  for (std::size_t k = terms.size(); k-- > 0;) {
    acceleration = acceleration * time + terms[k] * static_cast<double>((k + 1) * (k + 2));
  }
  const World& world = scene.world;
  const Vec2 weight = scene.bodies[body].falls ? world.gravity : Vec2{};
  const Vec2 drag = world.drag > 0 ? arcs.state_at(body, offset).velocity * world.drag : Vec2{};
  return {.acceleration = acceleration - weight + drag,
          .magnitudes = max_norm(weight) + max_norm(drag)};
}

}  // namespace carom
