#include "core/character/characters.hpp"

#include <algorithm>
#include <cmath>

#include "core/scene/contact_bounds.hpp"

namespace carom {
namespace {

/// The least upward share of the normal of ground that can be run on and jumped from: 60 degrees.
constexpr double kGroundNormal = 0.5;

/// A body stands on what is within this share of a typical radius.
constexpr double kStandingGap = 1e-3;

/// However slow, a motor has this many times the force of gravity, which the steepest ground needs
/// less than half of.
constexpr double kLeastStrength = 4;

/// Against a slope that is too steep, it pushes only so hard as to lift this share of its weight.
constexpr double kMostLift = 0.5;

/// The velocity that has this `speed` along x, and keeps to ground which moves at `ground`.
Vec2 along_ground(Vec2 normal, Vec2 ground, double speed) {
  return {speed, ground.y - (speed - ground.x) * normal.x / normal.y};
}

}  // namespace

Characters::Characters(const Bodies& bodies, const NeighbourLists& neighbours)
    : bodies_(&bodies),
      neighbours_(&neighbours),
      headings_(bodies.scene().player ? bodies.size() : 0) {}

Motor Characters::motor(Slot body, std::span<const Vec2> normals) const {
  const double speed = heading(body) * bodies_->scene().player->run_speed;
  const Vec2 pull = bodies_->pull(body);
  double acceleration = std::max(speed * speed / (2 * kRunUp * bodies_->contact_size(body)),
                                 kLeastStrength * length(pull)) +
                        bodies_->world().deceleration + bodies_->world().drag * std::abs(speed);
  for (const Vec2 normal : normals) {
    if (pull.y < 0 && normal.y > 0 && normal.y < kGroundNormal && normal.x * speed < 0) {
      acceleration = std::min(acceleration, kMostLift * -pull.y * std::abs(normal.x) / normal.y);
    }
  }
  return {speed, acceleration};
}

std::vector<Characters::Surface> Characters::surfaces_near(Slot body, int heading,
                                                           double range) const {
  const BodyState state = bodies_->state(body);
  std::vector<SlotPartner> partners;
  find_partners(*bodies_, *neighbours_, body, state.position, range, partners);
  std::vector<Surface> surfaces;
  for (const SlotPartner other : partners) {
    const Contact contact =
        contact_ahead(*bodies_, contact_with(*bodies_, body, other), {1.0 * heading, 0});
    if (contact.separation.gap > range + kTouchingSlops * contact.slop ||
        contact.is_at_corner(2 * contact.slop))
      continue;
    const Vec2 theirs = other.is_wall() ? Vec2{} : bodies_->state(other.body()).velocity;
    surfaces.push_back({contact.separation.normal,
                        dot(contact.separation.normal, state.velocity - theirs),
                        bodies_->is_fixed(other), theirs});
  }
  return surfaces;
}

bool Characters::stands(Slot body) const {
  const double share = is_in_pile(bodies_->support(body).motion) ? kPileRange : kStandingGap;
  const double gap = share * bodies_->typical_size();
  const double rising = 4 * std::sqrt(2 * length(bodies_->world().gravity) * gap);
  return std::ranges::any_of(surfaces_near(body, 0, gap), [rising](const Surface& surface) {
    return surface.normal.y >= kGroundNormal && surface.parting <= rising;
  });
}

/// Along the fixed ground that it is on, and not into a wall that it is against.
Vec2 Characters::running_velocity(Slot body, int heading) const {
  const double speed = heading * bodies_->scene().player->run_speed;
  const Vec2 present = bodies_->state(body).velocity;
  const Vec2 level{speed, present.y};
  const double size = bodies_->contact_size(body);
  const double landing = std::sqrt(2 * length(bodies_->pull(body)) * kLandingHeight * size) +
                         speed_noise(max_norm(present), 0);
  const std::vector<Surface> surfaces = surfaces_near(body, heading, kContactDrift * size);
  std::optional<Vec2> on_ground;
  Vec2 standing{0, present.y};
  for (const auto& [normal, parting, is_fixed, ground] : surfaces) {
    if (!is_fixed || normal.y < kGroundNormal) continue;
    const bool stays = bodies_->pull(body) != Vec2{} && std::abs(parting) <= landing;
    const bool runs_into = parting >= 0 && dot(level - ground, normal) < 0;
    const Vec2 along = along_ground(normal, ground, speed);
    if (!(stays || runs_into) || (on_ground && along.y <= on_ground->y)) continue;
    on_ground = along;
    standing = along_ground(normal, ground, 0);
  }
  const Vec2 velocity = on_ground.value_or(level);
  const auto blocks = [&](const Surface& surface) {
    return surface.is_fixed && surface.normal.y < kGroundNormal && surface.normal.x * speed < 0 &&
           dot(velocity - surface.velocity, surface.normal) < 0;
  };
  if (std::ranges::none_of(surfaces, blocks)) return velocity;
  return present.x * speed > 0 ? present : standing;
}

Change Characters::take_input(const Input& input) {
  const Slot body = bodies_->slot_of(input.body);
  const std::optional<Player>& player = bodies_->scene().player;
  const Vec2 velocity = bodies_->state(body).velocity;
  if (input.kind == InputKind::kick) return {body, KickInput{input.kick}};
  if (input.kind == InputKind::velocity) return {body, VelocityInput{input.velocity}};
  if (input.kind == InputKind::jump) {
    const bool jumps = player && stands(body);
    return {body, JumpInput{{0, jumps ? player->jump_speed - velocity.y : 0}}};
  }
  if (!player) return {body, RunInput{{}, input.run}};
  if (bodies_->is_kinematic(body)) {
    return {body, RunInput{{input.run * player->run_speed - velocity.x, 0}, input.run}};
  }
  headings_[input.body] = player->run_speed > 0 ? input.run : 0;
  return {body, RunInput{running_velocity(body, input.run) - velocity, input.run}};
}

std::optional<Vec2> Characters::velocity_on_landing(const Contact& contact) const {
  const Vec2 normal = contact.separation.normal;
  if (heading(contact.body) == 0 || !bodies_->is_fixed(contact.other) || normal.y < kGroundNormal ||
      normal.x == 0 || contact.material.restitution > 0) {
    return std::nullopt;
  }
  const double speed = heading(contact.body) * bodies_->scene().player->run_speed;
  if (std::abs(bodies_->state(contact.body).velocity.x - speed) > 1e-9 * std::abs(speed))
    return std::nullopt;
  return along_ground(normal, bodies_->ground_velocity(contact.other), speed);
}

void Characters::transfer(Archive& archive) {
  for (int& heading : headings_) archive.transfer(heading, -1, 1);
}

}  // namespace carom
