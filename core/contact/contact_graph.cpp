#include "core/contact/contact_graph.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

#include "core/contact/impact_law.hpp"
#include "core/scene/contact_bounds.hpp"

namespace carom {
namespace {

/// Two things that are a slop apart, and close at less than this angle, meet only later.
constexpr double kSkimmingAngle = 1e-4;

}  // namespace

void ContactGraph::clear() {
  for (const Member& member : members_) places_[member.slot] = kGround;
  members_.clear();
  touches_.clear();
  load_ = 0;
  has_collision_ = false;
}

std::uint32_t ContactGraph::add(Slot body) {
  if (places_.empty()) places_.assign(bodies_->size(), kGround);
  if (holds(body)) return places_[body];
  const BodyState state = bodies_->state(body);
  members_.push_back({.slot = body,
                      .position = state.position,
                      .velocity = {state.velocity, bodies_->spin(body)},
                      .mobility = mobility_of(*bodies_, body),
                      .lever = bodies_->turns(body) ? bodies_->body(body).radius : 0,
                      .load = loads_->on(body),
                      .heading = loads_->motors().heading(body)});
  load_ = std::max(load_, members_.back().load.size);
  return places_[body] = static_cast<std::uint32_t>(members_.size() - 1);
}

void ContactGraph::refresh(std::uint32_t member) {
  const Slot body = members_[member].slot;
  members_[member].velocity = {bodies_->state(body).velocity, bodies_->spin(body)};
}

Contact ContactGraph::contact_between(Slot body, SlotPartner other) const {
  if (!bodies_->is_fixed(other) && bodies_->id_of(other.body()) < bodies_->id_of(body)) {
    other = std::exchange(body, other.body());
  }
  return contact_with(*bodies_, body, position_of(body), other,
                      other.is_wall() ? Vec2{} : position_of(other.body()));
}

void ContactGraph::add(const Contact& contact) {
  const std::uint32_t first = add(contact.body);
  const std::uint32_t second =
      bodies_->is_fixed(contact.other) ? kGround : add(contact.other.body());
  const Vec2 ground = second == kGround ? bodies_->ground_velocity(contact.other) : Vec2{};
  Material& material = touches_.emplace_back(first, second, contact, ground).contact.material;
  // Drag presses a body onto what pushes it along.
  if (ground != Vec2{})
    load_ = std::max(load_, members_[first].load.size + bodies_->world().drag * length(ground));
  const int heading = members_[first].heading;
  if (heading == 0 && member_or_ground(second).heading == 0) return;
  material.friction = material.rolling_resistance = 0;
  // It would otherwise bounce back and run at the same wall for ever.
  if (second == kGround && contact.separation.normal.x * heading < -kSkimmingAngle)
    material.restitution = 0;
}

void ContactGraph::add_collision(Slot body, SlotPartner other) {
  assert(touches_.empty());
  add(contact_between(body, other));
  has_collision_ = true;
  Contact& contact = touches_[0].contact;
  if (!contact.is_at_corner(4 * contact.slop)) return;
  // Rounding decides which face of a sharp corner is nearer, so take the one that is being entered.
  const Vec2 velocity = relative_velocity(touches_[0]);
  const Vec2 normal = contact_ahead(*bodies_, contact, velocity).separation.normal;
  if (dot(normal, velocity) < -noise(touches_[0])) contact.separation.normal = normal;
}

void ContactGraph::expand(std::uint32_t member) {
  const auto motion_of = [this](SlotPartner body) {
    return bodies_->is_fixed(body) ? Motion::flying : bodies_->support(body.body()).motion;
  };
  expand(member, kContactDrift * bodies_->typical_size(), [&](const Contact& contact) {
    const Motion first = motion_of(contact.body);
    const Motion second = motion_of(contact.other);
    if (is_in_pile(first) || is_in_pile(second)) return false;
    const bool has_lasted =
        first != Motion::flying && (second != Motion::flying || bodies_->is_fixed(contact.other));
    return contact.separation.gap <=
           kTouchingSlops * contact.slop + (has_lasted ? kContactDrift * contact.size : 0);
  });
}

Joint ContactGraph::joint_of(const Touch& touch) const {
  const Member& first = members_[touch.first];
  const Member& second = member_or_ground(touch.second);
  Joint joint =
      contact_joint(touch.contact.separation, touch.contact.material, {first.lever, second.lever});
  joint.first = touch.first;
  joint.second = touch.second;
  joint.ground_velocity = touch.ground_velocity;
  joint.rate = joint.rate_of(first.velocity, second_velocity(touch));
  return joint;
}

double ContactGraph::landing_speed(const Contact& contact, double load) const {
  const double speed =
      std::sqrt(2 * load * std::max(kLandingHeight * contact.size, 16 * contact.slop));
  if (loads_->kick_speed() == 0) return speed;
  return std::min(loads_->kick_speed(), std::max(speed, 2 * load * bodies_->frame().horizon));
}

double ContactGraph::noise(const Touch& touch) const {
  return speed_noise(max_norm(members_[touch.first].velocity.linear),
                     max_norm(second_velocity(touch).linear));
}

double ContactGraph::skimming_speed(const Touch& touch) const {
  const Contact& contact = touch.contact;
  const Vec2 velocity = relative_velocity(touch);
  const double gap = std::max(contact.separation.gap, 0.0);
  double angle = kSkimmingAngle * std::min(gap / contact.slop, 1.0);
  if (contact.separation.round) angle += std::sqrt(2 * (gap + 4 * contact.slop) / contact.radius);
  return angle * std::abs(cross(contact.separation.normal, velocity));
}

void Components::reset(std::size_t members) {
  parents_.resize(members);
  std::iota(parents_.begin(), parents_.end(), 0U);
}

void Components::join(const Touch& touch) {
  if (touch.second == kGround) return;
  const std::uint32_t first = root_of(touch.first);
  const std::uint32_t second = root_of(touch.second);
  parents_[std::max(first, second)] = std::min(first, second);
}

std::uint32_t Components::root_of(std::uint32_t member) {
  while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
  return member;
}

}  // namespace carom
