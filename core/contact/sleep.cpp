#include "core/contact/sleep.hpp"

#include <algorithm>

namespace carom {
namespace {

/// A window is this many times the time that a body takes to fall half its radius.
constexpr double kWindowFalls = 2;

/// A body is calm if its mean speed over the window, and its present speed, are within these
/// multiples of its island's hop speed.
constexpr double kCalmDrift = 0.25;
constexpr double kCalmSpeed = 8;

/// A free island may be stopped only if it drifts and turns at less than this share of a hop's
/// speed.
constexpr double kNegligibleDrift = 1e-4;

}  // namespace

bool can_pile_up(const Bodies& bodies) {
  const Scene& scene = bodies.scene();
  if (scene.world.gravity != Vec2{} || scene.world.drag > 0) return true;
  const auto is_free_disc = [](const Body& body) {
    return body.shape == Shape::disc && !body.fixed;
  };
  return bodies.has_mutual_gravity() && (is_dissipative(scene) || scene.player ||
                                         !std::ranges::all_of(scene.bodies, is_free_disc));
}

Sleep::Sleep(const Bodies& bodies) : bodies_(&bodies) {
  if (!can_pile_up(bodies)) return;
  for (BodyId body = 0; body < bodies.size(); ++body) {
    members_.push_back({.anchor = bodies.scene().bodies[body].position});
    parents_.push_back(body);
  }
}

BodyId Sleep::root_of(BodyId body) {
  while (parents_[body] != body) body = parents_[body] = parents_[parents_[body]];
  return body;
}

void Sleep::note_contact(Slot body, SlotPartner other, double hop_speed, double load) {
  if (members_.empty()) return;
  const BodyId id = bodies_->id_of(body);
  load_ = std::max(load_, load);
  members_[id].hop_speed = std::max(members_[id].hop_speed, hop_speed);
  if (bodies_->is_fixed(other)) {
    members_[id].grounded = true;
  } else {
    join(id, bodies_->id_of(other.body()));
  }
}

double Sleep::window_length() const {
  return kWindowFalls * std::sqrt(bodies_->typical_size() / load_);
}

double Sleep::window_end() const {
  return (window_start_ - bodies_->frame().start.high) + 1.01 * window_length();
}

std::vector<BodyId> Sleep::review() {
  const double now = bodies_->frame().start.high;
  std::vector<BodyId> calm;
  if (load_ > 0) {
    const double window = window_length();
    if (now - window_start_ < window) return calm;
    calm = calm_bodies(std::min(now - window_start_, 4 * window));
    if (bodies_->has_mutual_gravity() && !may_freeze_all(calm)) calm.clear();
    for (const BodyId body : calm)
      members_[body].island = bodies_->has_mutual_gravity() ? BodyId{} : root_of(body);
  }
  window_start_ = now;
  load_ = 0;
  for (BodyId body = 0; body < members_.size(); ++body) {
    members_[body] = {.anchor = bodies_->line(bodies_->slot_of(body)).position,
                      .island = members_[body].island};
    parents_[body] = body;
  }
  return calm;
}

std::vector<BodyId> Sleep::calm_bodies(double window) {
  const auto count = members_.size();
  for (BodyId body = 0; body < count; ++body) {
    Member& root = members_[root_of(body)];
    root.hop_speed = std::max(root.hop_speed, members_[body].hop_speed);
    root.grounded |= members_[body].grounded;
  }
  std::vector<bool> restless(count);
  for (BodyId body = 0; body < count; ++body) {
    const double hop_speed = members_[root_of(body)].hop_speed;
    const Line& line = bodies_->line(bodies_->slot_of(body));
    if (!(length(line.position - members_[body].anchor) < kCalmDrift * hop_speed * window &&
          length(line.velocity) < kCalmSpeed * hop_speed)) {
      restless[root_of(body)] = true;
    }
  }
  std::vector<BodyId> calm;
  for (BodyId body = 0; body < count; ++body) {
    if (!restless[root_of(body)]) calm.push_back(body);
  }
  return calm;
}

// Sleepers ignore forces, and under mutual gravity whatever moves changes every force. So there all
// bodies sleep at once or none does.
bool Sleep::may_freeze_all(std::span<const BodyId> calm) {
  const auto moving = std::ranges::count(bodies_->scene().bodies, false, &Body::fixed);
  if (calm.empty() || std::ssize(calm) != moving) return false;
  if (std::ranges::all_of(calm, [this](BodyId body) { return members_[root_of(body)].grounded; })) {
    return true;
  }
  const BodyId root = root_of(calm.front());
  Vec2 momentum{};
  double spin = 0;
  double mass = 0;
  for (const BodyId body : calm) {
    if (root_of(body) != root) return false;
    const Line& line = bodies_->line(bodies_->slot_of(body));
    const double weight = bodies_->scene().bodies[body].mass;
    mass += weight;
    momentum += line.velocity * weight;
    spin += cross(line.position - bodies_->line(bodies_->slot_of(root)).position, line.velocity) *
            weight;
  }
  const double drift = (length(momentum) + std::abs(spin) / bodies_->typical_size()) / mass;
  return drift <= kNegligibleDrift * members_[root].hop_speed;
}

std::vector<BodyId> Sleep::island_of(BodyId body) const {
  std::vector<BodyId> found;
  for (BodyId other = 0; other < members_.size(); ++other) {
    if (bodies_->support(bodies_->slot_of(other)).motion == Motion::asleep &&
        members_[other].island == members_[body].island) {
      found.push_back(other);
    }
  }
  return found;
}

void Sleep::transfer(Archive& archive) {
  archive.transfer(window_start_);
  archive.transfer(load_);
  for (BodyId body = 0; body < members_.size(); ++body) {
    Member& member = members_[body];
    archive.transfer(member.anchor);
    archive.transfer(parents_[body], BodyId{}, body);
    archive.transfer(member.island, BodyId{}, body);
    archive.transfer(member.hop_speed);
    archive.transfer(member.grounded, false, true);
  }
}

}  // namespace carom
