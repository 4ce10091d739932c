#include "core/character/characters.hpp"

#include <algorithm>
#include <optional>

namespace carom {
namespace {

/// A body stands on what is within this share of a typical radius, which the hops of a pile are.
constexpr double kStandingGap = 1e-3;

/// The velocity of a body that runs at `target` along x: up or down the ground that it is on, and
/// not into a wall. Sets `blocked` if a wall holds it back.
Vec2 running_velocity(const Situation& situation, double target, bool& blocked) {
  const Vec2 level{target, situation.velocity.y};
  const Vec2 heading{target > 0 ? 1.0 : target < 0 ? -1.0 : 0.0, 0};
  const auto along = [target](Vec2 normal) { return Vec2{target, -target * normal.x / normal.y}; };
  const bool falls = situation.forces.pull != Vec2{};
  std::optional<Vec2> on_ground;
  blocked = false;
  for (const Contact& contact : situation.contacts) {
    const Vec2 normal = contact.separation.normal;
    const Vec2 ahead = contact.point + heading * (kLeadSlops * contact.slop);
    if (contact.obstacle.separation(ahead).to_edge <= 2 * contact.slop) continue;
    if (normal.y < kGroundNormal) continue;
    const bool stays =
        falls && std::abs(dot(situation.velocity, normal)) <= situation.landing_speed;
    const bool runs_into = dot(situation.velocity, normal) >= 0 && dot(level, normal) < 0;
    if ((stays || runs_into) && (!on_ground || along(normal).y > on_ground->y))
      on_ground = along(normal);
  }
  const Vec2 velocity = on_ground.value_or(level);
  for (const Surface& surface : surfaces_ahead(situation.contacts, heading)) {
    const Vec2 normal = surface.separation.normal;
    if (normal.y >= kGroundNormal || normal.x * target >= 0 || dot(velocity, normal) >= 0) continue;
    blocked = true;
    // It keeps against the wall, unless it is still to hit it.
    const double rate = dot(situation.velocity, normal);
    return rate > 0 ? (on_ground ? Vec2{} : situation.velocity - normal * rate)
                    : situation.velocity;
  }
  return velocity;
}

}  // namespace

Characters::Characters(const Bodies& bodies, const NeighbourLists& neighbours,
                       const Collisions& collisions)
    : bodies_(&bodies),
      neighbours_(&neighbours),
      collisions_(&collisions),
      runners_(bodies.scene().player ? bodies.size() : 0) {}

void Characters::open_epoch() {
  for (Runner& runner : runners_) runner.paused_until = 0;
}

/// The time in which a runner covers an eighth of a radius.
double Characters::pause() const {
  return bodies_->typical_size() / (8 * bodies_->scene().player->run_speed);
}

bool Characters::stands(Slot body) const {
  const Vec2 velocity = bodies_->state(body).velocity;
  const double gap = kStandingGap * bodies_->typical_size();
  const double rising = 4 * std::sqrt(2 * length(bodies_->world().gravity) * gap);
  const auto is_ground = [&](const Contact& contact) {
    return contact.separation.normal.y >= kGroundNormal &&
           dot(velocity - contact.other_velocity, contact.separation.normal) <= rising;
  };
  return std::ranges::any_of(contacts_of(*bodies_, *neighbours_, body, Among::all, gap), is_ground);
}

Change Characters::take_input(const Input& input) {
  const Slot body = bodies_->slot_of(input.body);
  const std::optional<Player>& player = bodies_->scene().player;
  const Vec2 velocity = bodies_->state(body).velocity;
  if (input.kind == InputKind::kick) return {body, KickInput{input.kick}};
  if (input.kind == InputKind::jump) {
    const bool jumps = player && stands(body);
    return {body, JumpInput{{0, jumps ? player->jump_speed - velocity.y : 0}}};
  }
  if (!player) return {body, RunInput{{}, input.run}};
  runners_[input.body].direction = input.run;
  const std::vector<Contact> contacts = contacts_of(*bodies_, *neighbours_, body, Among::fixed);
  bool blocked = false;
  const Vec2 wanted = running_velocity(collisions_->situation_of(body, contacts),
                                       input.run * player->run_speed, blocked);
  return {body, RunInput{wanted - velocity, input.run}};
}

Drive Characters::drive(Slot body, Situation& situation) const {
  const Runner& runner = runners_[bodies_->id_of(body)];
  const double target = runner.direction * bodies_->scene().player->run_speed;
  if (target == 0) return {};
  // Under mutual gravity a body is held up by hops, which running must not flatten.
  if (bodies_->has_mutual_gravity()) situation.landing_speed = -1;
  bool blocked = false;
  const Vec2 velocity = running_velocity(situation, target, blocked);
  const double now = bodies_->now();
  if (blocked && bodies_->has_mutual_gravity()) return {.retry = pause()};
  if (!blocked && now < runner.paused_until) return {.retry = runner.paused_until - now};
  situation.forces.driven = !blocked;
  Drive result{.retry = blocked ? pause() : kInfinity};
  if (max_norm(velocity - situation.velocity) > speed_noise(max_norm(velocity), 0)) {
    result.change = new_arc(body, ArcKind::drive, velocity, bodies_->arcs().terms_at(body, now));
    situation.velocity = velocity;
  }
  return result;
}

// A runner that pushed on at once would hit the same body again, without end.
void Characters::remember(const Collision& collision) {
  if (runners_.empty()) return;
  const Vec2 normal = collision.contact.separation.normal;
  const bool meets_fixed = bodies_->is_fixed(collision.contact.other);
  if (meets_fixed && normal.y >= kGroundNormal) return;
  const auto hold_back = [this](Slot body, double push_x) {
    Runner& runner = runners_[bodies_->id_of(body)];
    if (push_x * runner.direction < 0 && runner.paused_until <= bodies_->now()) {
      runner.paused_until = bodies_->frame().grid.round(bodies_->now() + pause());
    }
  };
  hold_back(collision.change.first, normal.x);
  if (!meets_fixed) hold_back(collision.contact.other.body(), -normal.x);
}

void Characters::transfer(Archive& archive) {
  for (Runner& runner : runners_) archive.transfer(runner.direction, -1, 1);
}

}  // namespace carom
