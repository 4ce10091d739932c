#include "core/contact/contact.hpp"

#include <algorithm>

#include "core/geometry/passage.hpp"

namespace carom {
namespace {

constexpr double kLeadSlops = 8;

}  // namespace

Obstacle obstacle_of(const Bodies& bodies, Slot body, SlotPartner other) {
  if (other.is_wall()) return {bodies.half_extent(body), other.wall(), bodies.world().size};
  return {bodies.body(body), bodies.body(other.body())};
}

Contact contact_with(const Bodies& bodies, Slot body, Vec2 position, SlotPartner other,
                     Vec2 other_position) {
  const World& world = bodies.world();
  Contact contact{.body = body,
                  .other = other,
                  .point = position,
                  .slop = bodies.slop(body, position),
                  .size = bodies.contact_size(body),
                  .material = combine(bodies.material(body), bodies.material(other))};
  if (!other.is_wall()) {
    const Slot second = other.body();
    contact.point = position - other_position;
    contact.slop = std::max(contact.slop, bodies.slop(second, other_position));
    contact.size = std::min(contact.size, bodies.contact_size(second));
    if (bodies.is_solid_disc(body) && bodies.is_solid_disc(second)) {
      for (const int axis : {0, 1}) {
        if (world.boundary != Boundary::wrap ||
            2 * std::abs(contact.point[axis]) <= world.size[axis])
          continue;
        contact.point[axis] -= std::copysign(world.size[axis], contact.point[axis]);
        contact.across_seam = true;
      }
      contact.radius = bodies.radius(body) + bodies.radius(second);
      contact.separation = separation_from_corner(contact.point, contact.radius);
      return contact;
    }
  }
  const Obstacle obstacle = obstacle_of(bodies, body, other);
  const Vec2 image = nearest_image(world, obstacle, contact.point);
  contact.point += image;
  contact.across_seam = image != Vec2{};
  contact.radius = obstacle.radius();
  contact.separation = obstacle.separation(contact.point);
  return contact;
}

Contact contact_with(const Bodies& bodies, Slot body, SlotPartner other) {
  return contact_with(bodies, body, bodies.state(body).position, other,
                      other.is_wall() ? Vec2{} : bodies.state(other.body()).position);
}

void find_partners(const Bodies& bodies, const NeighbourLists& neighbours, Slot body, Vec2 position,
                   double range, std::vector<SlotPartner>& found) {
  found.clear();
  if (!bodies.is_solid(body)) return;
  const World& world = bodies.world();
  range += 16 * kTouchingSlops * bodies.slop(body, position);
  const double own_reach = bodies.radius(body) + range;
  for (const Slot other : neighbours.of(body)) {
    Vec2 apart = absolute(bodies.rough_position(other) - position);
    if (world.boundary == Boundary::wrap) {
      apart = {std::min(apart.x, std::abs(world.size.x - apart.x)),
               std::min(apart.y, std::abs(world.size.y - apart.y))};
    }
    const double reach = own_reach + bodies.radius(other) * (1 + 1e-12);
    if (length_squared(apart) > reach * reach || !bodies.is_solid(other)) continue;
    if (bodies.is_one_way(other) && !is_on_top(contact_with(bodies, body, other).separation,
                                               bodies.one_way_depth(body, other))) {
      continue;
    }
    found.emplace_back(other);
  }
  std::ranges::sort(found, {}, [&](SlotPartner other) { return bodies.id_of(other.body()); });
  if (world.boundary != Boundary::walls || !neighbours.is_near_side(body)) return;
  const Vec2 half = bodies.half_extent(body);
  for (const Wall wall : kWalls) {
    const int axis = axis_of(wall);
    const double distance = is_far(wall) ? world.size[axis] - position[axis] : position[axis];
    if (distance - half[axis] <= range) found.emplace_back(wall);
  }
}

Contact contact_ahead(const Bodies& bodies, Contact contact, Vec2 direction) {
  if (contact.other.is_wall() || direction == Vec2{}) return contact;
  if (bodies.is_solid_disc(contact.body) && bodies.is_solid_disc(contact.other.body()))
    return contact;
  const Obstacle obstacle = obstacle_of(bodies, contact.body, contact.other);
  direction = direction / max_norm(direction);
  const Vec2 lead = direction * (kLeadSlops * contact.slop / length(direction));
  Separation& separation = contact.separation = obstacle.separation(contact.point + lead);
  if (separation.round) {
    const int corner = separation.feature;
    separation = separation_from_corner(contact.point - obstacle.corner(corner), contact.radius);
    separation.feature = corner;
  }
  return contact;
}

}  // namespace carom
