#include "core/contact/collisions.hpp"

#include <algorithm>
#include <utility>

#include "core/contact/impact_law.hpp"
#include "core/contact/sleep.hpp"
#include "core/geometry/curve.hpp"

namespace carom {
namespace {

/// The height of the hops that stand for lasting contact, over a radius. An inelastic pile needs
/// larger ones, because the rate of events falls only as their square root.
constexpr double kHopHeight = 1e-8;
constexpr double kPileHopHeight = 1e-4;

/// A contact is a hop, not a collision, if it comes in at less than this many least speeds.
constexpr double kHopRange = 4;

/// A body is jammed if it is hit this many times in the time of one free hop.
constexpr double kJammedHits = 1000;

constexpr double kUnburdenedHits = 2;
constexpr double kMostBurden = 8;

/// The angles of a narrow V, and of one so narrow that it is a slot with rounding errors.
constexpr double kNarrowV = 0.02;
constexpr double kLeastV = 1e-5;

/// A body counts as part of a pile for this many hops' time after its last.
constexpr double kLoadedHops = 8;

/// Events come too fast if a batch of them moves a typical body less than this share of its radius.
constexpr double kCollapsedTravel = 1e-2;

}  // namespace

Collisions::Collisions(const Bodies& bodies, const NeighbourLists& neighbours)
    : bodies_(&bodies),
      neighbours_(&neighbours),
      memories_(can_pile_up(bodies) || is_dissipative(bodies.scene()) ? bodies.size() : 0) {}

double Collisions::hop_height(Slot body, bool in_pile, double slop) const {
  const Vec2 half = bodies_->half_extent(body);
  const double size = std::min({half.x, half.y, bodies_->typical_size()});
  return std::max(size * (in_pile ? kPileHopHeight : kHopHeight), 16 * slop);
}

/// How often a body is hit in the time of one free hop; 0 if it is not in a pile.
double Collisions::hits_per_hop(Slot body) const {
  const double load = load_on(body);
  if (load == 0) return 0;
  return std::sqrt(8 * hop_height(body, true, 0) / load) /
         memories_[bodies_->id_of(body)].hit_interval;
}

/// Deep in a pile a hop is cut short by the weight above. It starts this many times faster, which
/// gives it its full height again and makes it as many times rarer.
double Collisions::burden(Slot body) const {
  return std::clamp(hits_per_hop(body) / kUnburdenedHits, 1.0, kMostBurden);
}

/// 0 for a body that is not in a pile.
double Collisions::pile_hop_speed(Slot body) const {
  const double load = load_on(body);
  return load > 0 ? std::sqrt(2 * load * hop_height(body, true, 0)) * burden(body) : 0;
}

Situation Collisions::situation_of(Slot body, std::span<const Contact> contacts) const {
  const BodyState state = bodies_->state(body);
  const Vec2 pull = bodies_->pull(body);
  const double height = hop_height(body, false, bodies_->slop(body, state.position));
  return {.velocity = state.velocity,
          .forces = {.pull = pull, .drag = bodies_->world().drag},
          .contacts = contacts,
          .landing_speed = std::max(std::sqrt(2 * length(pull) * height), pile_hop_speed(body)),
          .horizon = bodies_->frame().horizon - bodies_->now(),
          .tick = bodies_->frame().grid.tick()};
}

// A box that lands just where two others join meets the top of one and the corner of the next at
// the same instant. The face goes first, which leaves the corner with nothing to stop.
Contact Collisions::contact_to_resolve(Slot body, BodyState state, SlotPartner other) const {
  const Contact contact = contact_with(*bodies_, body, state.position, other);
  if (contact.separation.to_edge > 4 * contact.slop || !bodies_->is_fixed(other)) return contact;
  const double noise = speed_noise(max_norm(state.velocity), 0);
  for (const Contact& face : contacts_of(*bodies_, *neighbours_, body, Among::fixed)) {
    if (face.separation.to_edge > 4 * face.slop &&
        dot(face.separation.normal, state.velocity) < -noise) {
      return face;
    }
  }
  return contact;
}

bool Collisions::will_settle(Slot body, const Contact& contact, Vec2 velocity) const {
  const std::vector<Contact> contacts = contacts_of(*bodies_, *neighbours_, body, Among::fixed);
  Situation situation = situation_of(body, contacts);
  situation.velocity = velocity;
  const Support support = choose_arc(situation).support;
  return support.is_still() || support.slides_on(contact.other);
}

// At the bottom of a V, an inelastic body hits each side in turn without end, and the sum of those
// impacts stops it. They die away only by the square of the V's angle each, so where it is narrow,
// or they are small already, the sum is taken at once.
bool Collisions::jams(Slot body, Vec2 velocity, const Contact& contact, double approach,
                      bool gentle) const {
  const double restitution = contact.material.restitution;
  if (restitution == 1) return false;
  const double since_last_hit = time() - memories_[bodies_->id_of(body)].last_hit;
  if (approach * since_last_hit > 64 * contact.slop) return false;
  const Vec2 normal = contact.separation.normal;
  const double slip = cross(normal, velocity);
  const auto closes_on = [&](const Contact& other) {
    const double sine = cross(normal, other.separation.normal) * (slip > 0 ? -1 : 1);
    const bool narrow =
        sine < kNarrowV && 4 * sine < 1 - std::max(restitution, other.material.restitution);
    return dot(normal, other.separation.normal) < -0.9 && sine > kLeastV && (gentle || narrow);
  };
  return std::ranges::any_of(contacts_of(*bodies_, *neighbours_, body, Among::fixed), closes_on);
}

Rebound Collisions::rebound(Slot body, Vec2 velocity, const Contact& contact,
                            double approach) const {
  const SlotArcs& arcs = bodies_->arcs();
  const World& world = bodies_->world();
  const Vec2 relative = velocity - contact.other_velocity;
  const Vec2 normal = contact.separation.normal;
  const bool elastic = contact.material.restitution == 1 && world.soft_speed == 0;
  const double lawful = rebound_speed(approach, contact.material.restitution, world.soft_speed);
  const bool meets_fixed = bodies_->is_fixed(contact.other);
  // Of a measure of piles, the larger of the two bodies'. What is fixed is in no pile.
  const auto larger = [&](double (Collisions::*measure)(Slot) const) {
    const double own = (this->*measure)(body);
    return meets_fixed ? own : std::max(own, (this->*measure)(contact.other.body()));
  };

  // Drag slows a pair down, but presses nothing together.
  const double now = bodies_->now();
  Vec2 acceleration = acceleration_at(arcs.terms_at(body, now).view(), 0) + relative * world.drag;
  if (!contact.other.is_wall()) {
    const Slot other = contact.other.body();
    acceleration -= acceleration_at(arcs.terms(other), now - arcs.line(other).since);
  }
  const double slip = cross(normal, relative);
  const double swing = contact.separation.round ? slip * slip / contact.obstacle.radius() : 0;
  double load = std::max(0.0, -dot(acceleration, normal) - swing);

  // Only under uniform gravity can a body slide and rest on a fixed thing, instead of hopping.
  const bool on_support = meets_fixed && world.gravity != Vec2{} && !bodies_->has_mutual_gravity();
  const bool in_pile = !elastic && !on_support;
  if (in_pile) load = std::max(load, larger(&Collisions::load_on));
  double height = hop_height(body, in_pile, contact.slop);
  if (!meets_fixed) {
    height = std::min(height, hop_height(contact.other.body(), in_pile, contact.slop));
  }
  double least = std::sqrt(2 * load * height);
  if (in_pile && load > 0) least *= larger(&Collisions::burden);
  const bool gentle = approach < kHopRange * std::max(least, pile_hop_speed(body));

  // Hops need room. Where friction has locked bodies so tightly that there is none, they slip until
  // there is; where no slipping makes room, the hops shrink to fit.
  const double room = kJammedHits / larger(&Collisions::hits_per_hop);
  bool slips = gentle && room < 1;
  if (in_pile) least *= std::min(1.0, 4 * room);

  if (meets_fixed && jams(body, velocity, contact, approach, gentle)) {
    return {.hop = true, .stops = true};
  }
  if (on_support && lawful < least) {
    const Vec2 change =
        relative_change(normal, slips ? 0 : contact.material.friction, relative, approach + lawful);
    if (will_settle(body, contact, velocity + change)) {
      return {.speed = lawful, .hop = gentle, .slips = slips};
    }
    slips = true;
  }
  // Inelastic collapse ends below a floor on the speed: two moving bodies then collide elastically,
  // and a body that has run into a corner stops.
  const double speeds = std::max(
      {bodies_->frame().typical_speed, max_norm(velocity), max_norm(contact.other_velocity)});
  const bool collapsing = !elastic && !meets_fixed && approach < elastic_share_ * speeds;
  if (!elastic && meets_fixed && least == 0 && length(velocity) < kLeastElasticShare * speeds) {
    return {.hop = true, .stops = true};
  }
  const double speed = collapsing ? approach : lawful;
  if (gentle && (!collapsing || speed <= least)) {
    return {std::max(speed, least), true, least, load, in_pile, slips};
  }
  return {.speed = speed, .hop = approach == 0 || collapsing, .slips = collapsing};
}

Collision Collisions::resolve(Slot body, SlotPartner other) const {
  const bool meets_fixed = bodies_->is_fixed(other);
  if (!meets_fixed && bodies_->id_of(other.body()) < bodies_->id_of(body)) {
    other = std::exchange(body, other.body());
  }
  const BodyState state = bodies_->state(body);
  const Contact contact = contact_to_resolve(body, state, other);
  const Vec2 relative = state.velocity - contact.other_velocity;
  const double rate = dot(contact.separation.normal, relative);
  // Half the predictor's noise, so that whatever it calls approaching does get an impulse.
  const double noise = speed_noise(max_norm(state.velocity), max_norm(contact.other_velocity)) / 2;
  const double approach = rate < -noise ? -rate : 0;
  const Rebound result = rebound(body, state.velocity, contact, approach);
  const auto collision = [&](const auto& contents) {
    return Collision{{body, contents}, contact, result};
  };

  const double friction = contact.material.friction;
  const bool mirrors = !result.hop && result.speed == approach && friction == 0;
  if (mirrors && contact.other.is_wall()) return collision(Reflection{contact.other.wall()});
  if (mirrors && contact.obstacle.is_disc() && !meets_fixed && !contact.across_seam) {
    const double push = -2 * dot(contact.point, relative) / length_squared(contact.point);
    return collision(SlotBounce{other.body(), push});
  }
  Vec2 change = relative_change(contact.separation.normal, result.slips ? 0 : friction, relative,
                                std::max(0.0, result.speed - rate));
  if (result.stops) change = -state.velocity;
  if (!meets_fixed) {
    const double inertia = bodies_->arcs().mass(other.body());
    change = change * (inertia / (inertia + bodies_->arcs().mass(body)));
  }
  return collision(
      SlotImpact{contact.other, result.hop ? ImpactLaw::hop : ImpactLaw::pair, change});
}

void Collisions::remember(const Collision& collision) {
  const Rebound& result = collision.rebound;
  const auto note = [&](Slot body) {
    remember_hit(body);
    if (!(result.least > 0 && result.in_pile)) return;
    const double height = hop_height(body, true, collision.contact.slop);
    Memory& memory = memories_[bodies_->id_of(body)];
    memory.load = result.load;
    memory.loaded_until = time() + kLoadedHops * std::sqrt(8 * height / result.load);
    loaded_until_ = std::max(loaded_until_, memory.loaded_until);
  };
  note(collision.change.first);
  if (!bodies_->is_fixed(collision.contact.other)) note(collision.contact.other.body());
}

void Collisions::note_pace(double duration) {
  const bool collapsed =
      duration * bodies_->frame().typical_speed < kCollapsedTravel * bodies_->typical_size();
  elastic_share_ =
      std::clamp(elastic_share_ * (collapsed ? 4 : 0.5), kLeastElasticShare, kMostElasticShare);
}

void Collisions::transfer(Archive& archive) {
  archive.transfer(elastic_share_);
  for (Memory& memory : memories_) {
    archive.transfer(memory.load);
    archive.transfer(memory.loaded_until);
    archive.transfer(memory.last_hit);
    archive.transfer(memory.hit_interval);
    loaded_until_ = std::max(loaded_until_, memory.loaded_until);
  }
}

}  // namespace carom
