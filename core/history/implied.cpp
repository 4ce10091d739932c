#include "core/history/implied.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

/// The shortest of the vectors between two places that the world counts as the same as `apart`.
Vec2 across_seams(const World& world, Vec2 apart) {
  if (world.boundary != Boundary::wrap) return apart;
  for (const int axis : {0, 1}) {
    if (2 * std::abs(apart[axis]) > world.size[axis]) {
      apart[axis] -= std::copysign(world.size[axis], apart[axis]);
    }
  }
  return apart;
}

/// What the law of an impact needs of either side. A wall is all zeros but for its material.
struct Side {
  double restitution = 1;
  double friction = 0;
  Vec2 velocity{};
  double spin = 0;
  double lever = 0;  ///< The radius, if it turns.
  double per_mass = 0;
  double per_inertia = 0;
};

Side side_of(const Scene& scene, const Arcs& arcs, BodyId id, double offset) {
  const Body& body = scene.bodies[id];
  Side side{body.restitution, body.friction, arcs.line(id).velocity};
  if (!scene.world.rotation) return side;
  side.per_mass = 1 / arcs.mass(id);
  if (!is_dynamic(body) || !(body.radius > 0)) return side;
  side.spin = arcs.spins().at(id, offset).spin;
  side.lever = body.radius;
  side.per_inertia =
      1 / (body.inertia > 0 ? body.inertia : body.mass * body.radius * body.radius / 2);
  return side;
}

double limited(double value, double bound) {
  if (value < -bound) return -bound;
  return bound < value ? bound : value;
}

/// The change of the relative velocity, and those of the spins.
ImpliedImpact relative_change(const Side& a, const Side& b, Vec2 normal, double gap,
                              double soft_speed) {
  const Vec2 relative = a.velocity - b.velocity;
  const double approach = -dot(normal, relative);
  const double rebound = std::min(a.restitution, b.restitution) * approach *
                         (approach < soft_speed ? approach / soft_speed : 1);
  const double push = rebound + approach;
  const double grip = std::max(a.friction, b.friction) * push;
  if (a.lever == 0 && b.lever == 0) {
    return {normal * push - perpendicular(normal) * limited(cross(normal, relative), grip)};
  }
  const double extra = a.lever > 0 && b.lever > 0 ? gap / 2 : 0;
  const double a_lever = a.lever + extra;
  const double b_lever = b.lever + extra;
  const double a_turn = a.per_inertia / (a.per_mass + b.per_mass);
  const double b_turn = b.per_inertia / (a.per_mass + b.per_mass);
  const double slip = cross(normal, relative) - a_lever * a.spin - b_lever * b.spin;
  const double response = 1 + a_lever * a_lever * a_turn + b_lever * b_lever * b_turn;
  const double rub = -limited(slip / response, grip);
  return {normal * push + perpendicular(normal) * rub,
          {(0.0 - a_lever * rub) * a_turn, (-0.0 - b_lever * rub) * b_turn}};
}

}  // namespace

void grow_with_radii(Arcs& arcs, const Scene& scene) {
  BodyId id(arcs.size());
  arcs.grow(static_cast<std::uint32_t>(scene.bodies.size()));
  for (; id < arcs.size(); ++id) arcs.set_signed_radius(id, scene.bodies[id].radius);
}

Arcs arcs_with_radii(const Scene& scene) {
  Arcs arcs(scene, 0);
  grow_with_radii(arcs, scene);
  return arcs;
}

double implied_crossing(const Scene& scene, const Arcs& arcs, BodyId body, Wall wall, double span) {
  const Line& line = arcs.line(body);
  const int axis = axis_of(wall);
  const double half =
      scene.world.boundary == Boundary::wrap ? 0 : half_extent(scene.bodies[body])[axis];
  const double speed = line.velocity[axis];
  if (!(is_far(wall) ? speed > 0 : speed < 0)) return kInfinity;
  const double place = is_far(wall) ? scene.world.size[axis] - half : half;
  const double wait = ((place - line.position[axis]) - line.residue[axis]) / speed;
  return ((line.since + wait) + span) - span;
}

ImpliedImpact implied_impact(const Scene& scene, const Arcs& arcs, BodyId first, Partner partner) {
  const World& world = scene.world;
  const Line& line = arcs.line(first);
  const Side own = side_of(scene, arcs, first, line.since);
  if (partner.is_wall()) {
    Vec2 normal{};
    normal[axis_of(partner.wall())] = is_far(partner.wall()) ? -1 : 1;
    return relative_change(own, {world.restitution, world.friction}, normal, 0, world.soft_speed);
  }
  const BodyId second = partner.body();
  const Line& other = arcs.line(second);
  if (!(line.signed_radius > 0 && other.signed_radius > 0)) return {};
  const Vec2 apart = across_seams(world, line.position - other.position);
  const double distance = length(apart);
  ImpliedImpact impact =
      relative_change(own, side_of(scene, arcs, second, line.since), apart / distance,
                      distance - (line.signed_radius + other.signed_radius), world.soft_speed);
  if (const double mass = arcs.mass(second); mass < kInfinity) {
    impact.velocity_change = impact.velocity_change * (mass / (mass + arcs.mass(first)));
  }
  return impact;
}

}  // namespace carom
