// The part of `Rules` that resolves contacts.

#include <algorithm>

#include "core/contact/curve.hpp"
#include "core/response/rules.hpp"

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

/// The change of relative velocity for a given change of its normal part, with Coulomb's friction.
Vec2 relative_change(Vec2 normal, double friction, Vec2 relative, double normal_change) {
  const double slip = cross(normal, relative);
  const double grip = friction * normal_change;
  return normal * normal_change - perpendicular(normal) * std::clamp(slip, -grip, grip);
}

}  // namespace

double Rules::hop_height(BodyId body, bool in_pile, double slop) const {
  const Vec2 half = half_extent(stage_->body(body));
  const double size = std::min({half.x, half.y, stage_->typical_size()});
  return std::max(size * (in_pile ? kPileHopHeight : kHopHeight), 16 * slop);
}

double Rules::load_on(BodyId body, double offset) const {
  if (stage_->is_plain() || is_fixed(body)) return 0;
  const Memory& memory = memories_[body];
  return stage_->frame.start.high + offset < memory.loaded_until ? memory.load : 0;
}

/// How often a body is hit in the time of one free hop; 0 if it is not in a pile.
double Rules::hits_per_hop(BodyId body, double offset) const {
  const double load = load_on(body, offset);
  if (load == 0) return 0;
  return std::sqrt(8 * hop_height(body, true, 0) / load) / memories_[body].hit_interval;
}

/// Deep in a pile a hop is cut short by the weight above. It starts this many times faster, which
/// gives it its full height again and makes it as many times rarer.
double Rules::burden(BodyId body, double offset) const {
  return std::clamp(hits_per_hop(body, offset) / kUnburdenedHits, 1.0, kMostBurden);
}

/// 0 for a body that is not in a pile.
double Rules::pile_hop_speed(BodyId body, double offset) const {
  const double load = load_on(body, offset);
  return load > 0 ? std::sqrt(2 * load * hop_height(body, true, 0)) * burden(body, offset) : 0;
}

// A box that lands just where two others join meets the top of one and the corner of the next at
// the same instant. The face goes first, which leaves the corner with nothing to stop.
Touch Rules::contact_to_resolve(BodyId body, BodyId other, double offset) const {
  const BodyState state = stage_->arcs.state_at(body, offset);
  const Touch touch = touch_of(*stage_, body, state.position, other, offset);
  if (touch.separation.to_edge > 4 * touch.slop || !is_fixed(other)) return touch;
  const double noise = speed_noise(max_norm(state.velocity), 0);
  for (const Touch& face : touches_of(*stage_, *neighbours_, body, offset, Among::fixed)) {
    if (face.separation.to_edge > 4 * face.slop &&
        dot(face.separation.normal, state.velocity) < -noise) {
      return face;
    }
  }
  return touch;
}

bool Rules::will_settle(BodyId body, const Touch& touch, double offset, Vec2 velocity) const {
  const std::vector<Touch> touches = touches_of(*stage_, *neighbours_, body, offset, Among::fixed);
  Situation situation = situation_of(body, offset, touches);
  situation.velocity = velocity;
  const Footing footing = choose_course(situation).footing;
  return footing.is_still() || footing.is_supported_by(touch.other);
}

// At the bottom of a V, an inelastic body hits each side in turn without end, and the sum of those
// impacts stops it. They die away only by the square of the V's angle each, so where it is narrow,
// or they are small already, the sum is taken at once.
bool Rules::jams(BodyId body, const Touch& touch, double offset, double approach,
                 bool gentle) const {
  if (touch.restitution == 1) return false;
  const double since_last_hit = stage_->frame.start.high + offset - memories_[body].last_hit;
  if (approach * since_last_hit > 64 * touch.slop) return false;
  const Vec2 normal = touch.separation.normal;
  const double slip = cross(normal, stage_->arcs.line(body).velocity);
  const auto closes_on = [&](const Touch& other) {
    const double sine = cross(normal, other.separation.normal) * (slip > 0 ? -1 : 1);
    const bool narrow =
        sine < kNarrowV && 4 * sine < 1 - std::max(touch.restitution, other.restitution);
    return dot(normal, other.separation.normal) < -0.9 && sine > kLeastV && (gentle || narrow);
  };
  return std::ranges::any_of(touches_of(*stage_, *neighbours_, body, offset, Among::fixed),
                             closes_on);
}

Rules::Rebound Rules::rebound(BodyId body, const Touch& touch, double offset,
                              double approach) const {
  const Arcs& arcs = stage_->arcs;
  const Vec2 velocity = arcs.line(body).velocity;
  const Vec2 relative = velocity - touch.other_velocity;
  const Vec2 normal = touch.separation.normal;
  const double soft_speed = stage_->world().soft_speed;
  const bool elastic = touch.restitution == 1 && soft_speed == 0;
  const double lawful =
      touch.restitution * approach * (approach < soft_speed ? approach / soft_speed : 1);

  // Drag slows a pair down, but presses nothing together.
  Vec2 acceleration = acceleration_at(arcs, body, offset) + relative * stage_->world().drag;
  if (!is_wall(touch.other)) acceleration -= acceleration_at(arcs, touch.other, offset);
  const double slip = cross(normal, relative);
  const double swing = touch.separation.round ? slip * slip / touch.obstacle.radius() : 0;
  double load = std::max(0.0, -dot(acceleration, normal) - swing);

  const bool on_support = supports_ && is_fixed(touch.other);
  const bool in_pile = !elastic && !on_support;
  if (in_pile) load = std::max({load, load_on(body, offset), load_on(touch.other, offset)});
  double height = hop_height(body, in_pile, touch.slop);
  if (!is_fixed(touch.other))
    height = std::min(height, hop_height(touch.other, in_pile, touch.slop));
  double least = std::sqrt(2 * load * height);
  if (in_pile && load > 0) least *= std::max(burden(body, offset), burden(touch.other, offset));
  const bool gentle = approach < kHopRange * std::max(least, pile_hop_speed(body, offset));

  // Hops need room. Where friction has locked bodies so tightly that there is none, they slip until
  // there is; where no slipping makes room, the hops shrink to fit.
  const double room =
      kJammedHits / std::max(hits_per_hop(body, offset), hits_per_hop(touch.other, offset));
  bool slips = gentle && room < 1;
  if (in_pile) least *= std::min(1.0, 4 * room);

  if (is_fixed(touch.other) && jams(body, touch, offset, approach, gentle))
    return {.hop = true, .stops = true};
  if (on_support && lawful < least) {
    const Vec2 change =
        relative_change(normal, slips ? 0 : touch.friction, relative, approach + lawful);
    if (will_settle(body, touch, offset, velocity + change)) {
      return {.speed = lawful, .hop = gentle, .slips = slips};
    }
    slips = true;
  }
  // Inelastic collapse ends below a floor on the speed: two moving bodies then collide elastically,
  // and a body that has run into a corner stops.
  const double speeds =
      std::max({stage_->frame.typical_speed, max_norm(velocity), max_norm(touch.other_velocity)});
  const bool collapsing = !elastic && !is_fixed(touch.other) && approach < elastic_share_ * speeds;
  if (!elastic && is_fixed(touch.other) && least == 0 &&
      length(velocity) < kLeastElasticShare * speeds) {
    return {.hop = true, .stops = true};
  }
  const double speed = collapsing ? approach : lawful;
  if (gentle && (!collapsing || speed <= least)) {
    return {std::max(speed, least), true, least, load, in_pile, slips};
  }
  return {.speed = speed, .hop = approach == 0 || collapsing, .slips = collapsing};
}

void Rules::remember(BodyId body, const Touch& touch, const Rebound& rebound, double offset) {
  const auto note = [&](BodyId member, double push_x) {
    wake(member);
    Memory& memory = memories_[member];
    const double now = stage_->frame.start.high + offset;
    memory.hit_interval += (std::max(0.0, now - memory.last_hit) - memory.hit_interval) / 16;
    memory.last_hit = now;
    if (rebound.least > 0 && rebound.in_pile) {
      memory.load = rebound.load;
      memory.loaded_until =
          now + kLoadedHops * std::sqrt(8 * hop_height(member, true, touch.slop) / rebound.load);
    }
    // A runner that pushed on at once would hit the same body again, without end.
    const bool runs_up = is_fixed(touch.other) && touch.separation.normal.y >= kGroundNormal;
    if (push_x * memory.run < 0 && !runs_up && memory.drive_from <= offset) {
      memory.drive_from = stage_->frame.grid.round(offset + drive_pause());
    }
  };
  note(body, touch.separation.normal.x);
  if (!is_fixed(touch.other)) note(touch.other, -touch.separation.normal.x);
  sleep_.note_contact(body, touch.other, rebound.least, rebound.load);
}

void Rules::collide(BodyId body, BodyId other, double offset) {
  Arcs& arcs = stage_->arcs;
  if (!is_fixed(other) && stage_->ids()[other] < stage_->ids()[body]) std::swap(body, other);
  arcs.advance(body, offset);
  const Touch touch = contact_to_resolve(body, other, offset);
  const Vec2 velocity = arcs.line(body).velocity;
  const Vec2 relative = velocity - touch.other_velocity;
  const double rate = dot(touch.separation.normal, relative);
  // Half the detector's noise, so that whatever it calls approaching does get an impulse.
  const double noise = speed_noise(max_norm(velocity), max_norm(touch.other_velocity)) / 2;
  const double approach = rate < -noise ? -rate : 0;
  const Rebound result = rebound(body, touch, offset, approach);

  Event event{.offset = offset, .first = body, .second = touch.other};
  const bool mirrors = !result.hop && result.speed == approach && touch.friction == 0;
  if (mirrors && is_wall(touch.other)) {
    event.kind = EventKind::reflect;
  } else if (mirrors && touch.obstacle.is_disc() && !is_fixed(touch.other) && !touch.across_seam) {
    event.kind = EventKind::bounce;
    event.change.x = -2 * dot(touch.point, relative) / length_squared(touch.point);
  } else {
    event.kind = result.hop ? EventKind::hop : EventKind::impact;
    event.change = relative_change(touch.separation.normal, result.slips ? 0 : touch.friction,
                                   relative, std::max(0.0, result.speed - rate));
    if (result.stops) event.change = -velocity;
    if (!is_fixed(touch.other)) {
      const double inertia = arcs.inertia(touch.other);
      event.change = event.change * (inertia / (inertia + arcs.inertia(body)));
    }
  }
  stage_->apply(event);
  if (stage_->is_plain()) return;
  remember(body, touch, result, offset);
  choose_arcs(offset);
}

}  // namespace carom
