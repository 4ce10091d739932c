#include "core/contact/contact.hpp"

#include <algorithm>

namespace carom {
namespace {

/// How many slops away a thing may be and still matter to the choice of an arc.
constexpr double kNearSlops = 12;

}  // namespace

Contact contact_with(const Bodies& bodies, Slot body, Vec2 position, SlotPartner other) {
  const Body& own = bodies.body(body);
  const World& world = bodies.world();
  const auto finish = [&](Contact contact, Material theirs) {
    contact.separation = contact.obstacle.separation(contact.point);
    contact.slop = std::max(contact.slop, bodies.slop(body, position));
    contact.material = combine({own.restitution, own.friction}, theirs);
    return contact;
  };
  if (other.is_wall()) {
    return finish({other, Obstacle(half_extent(own), other.wall(), world.size), position},
                  {world.restitution, world.friction});
  }
  const Body& theirs = bodies.body(other.body());
  const BodyState state = bodies.state(other.body());
  const Obstacle obstacle(own, theirs);
  const Vec2 image = nearest_image(world, obstacle, position - state.position);
  return finish({.other = other,
                 .obstacle = obstacle,
                 .point = (position - state.position) + image,
                 .other_velocity = state.velocity,
                 .across_seam = image != Vec2{},
                 .slop = bodies.slop(other.body(), state.position)},
                {theirs.restitution, theirs.friction});
}

std::vector<Contact> contacts_of(const Bodies& bodies, const NeighbourLists& neighbours, Slot body,
                                 Among among, double range) {
  std::vector<Contact> contacts;
  if (!bodies.is_solid(body) || (among == Among::fixed && !neighbours.is_near_fixed(body))) {
    return contacts;
  }
  const Vec2 position = bodies.state(body).position;
  const auto add = [&](SlotPartner other) {
    const Contact contact = contact_with(bodies, body, position, other);
    if (contact.separation.gap <= range + kNearSlops * contact.slop) contacts.push_back(contact);
  };
  for (const Slot other : neighbours.of(body)) {
    if (among == Among::all || bodies.is_fixed(other)) add(other);
  }
  const World& world = bodies.world();
  if (world.boundary == Boundary::walls) {
    const Vec2 half = bodies.half_extent(body);
    const double near = range + 2 * kNearSlops * bodies.slop(body, position);
    for (const Wall wall : kWalls) {
      const int axis = axis_of(wall);
      const double distance = is_far(wall) ? world.size[axis] - position[axis] : position[axis];
      if (distance - half[axis] <= near) add(wall);
    }
  }
  std::ranges::sort(contacts, {}, [&](const Contact& each) { return bodies.id_of(each.other); });
  return contacts;
}

std::vector<Surface> surfaces_ahead(std::span<const Contact> contacts, Vec2 direction) {
  std::vector<Surface> surfaces;
  for (const Contact& contact : contacts) {
    Separation separation =
        contact.obstacle.separation(contact.point + direction * (kLeadSlops * contact.slop));
    if (separation.gap > 2 * contact.slop || separation.to_edge <= 2 * contact.slop) continue;
    if (separation.round) {
      const Vec2 outward = contact.point - contact.obstacle.corner(separation.feature);
      if (outward == Vec2{}) continue;
      separation.normal = outward / length(outward);
    }
    surfaces.push_back({&contact, separation});
  }
  // Where a face leaves a corner, the face is the one that holds.
  std::ranges::stable_partition(surfaces, [](const Surface& s) { return !s.separation.round; });
  return surfaces;
}

}  // namespace carom
