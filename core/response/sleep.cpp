#include "core/response/sleep.hpp"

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

Sleep::Sleep(const Stage& stage) : stage_(&stage), members_(stage.footings.size()) {
  for (BodyId body = 0; body < members_.size(); ++body) {
    members_[body] = {.anchor = stage.body(body).position, .parent = body};
  }
}

BodyId Sleep::root_of(BodyId body) {
  while (members_[body].parent != body) {
    body = members_[body].parent = members_[members_[body].parent].parent;
  }
  return body;
}

void Sleep::note_contact(BodyId body, BodyId other, double hop_speed, double load) {
  load_ = std::max(load_, load);
  members_[body].hop_speed = std::max(members_[body].hop_speed, hop_speed);
  if (is_wall(other) || stage_->is_fixed(other)) {
    members_[body].grounded = true;
    return;
  }
  const BodyId first = root_of(body);
  const BodyId second = root_of(other);
  members_[std::max(first, second)].parent = std::min(first, second);
}

double Sleep::window_length() const {
  return kWindowFalls * std::sqrt(stage_->typical_size() / load_);
}

double Sleep::review_due() const {
  if (load_ == 0) return kInfinity;
  return (window_start_ - stage_->frame.start.high) + 1.01 * window_length();
}

std::vector<BodyId> Sleep::review() {
  const double now = stage_->frame.start.high;
  std::vector<BodyId> calm;
  if (load_ > 0) {
    const double window = window_length();
    if (now - window_start_ < window) return calm;
    calm = calm_bodies(std::min(now - window_start_, 4 * window));
    if (stage_->has_mutual_gravity() && !may_freeze_all(calm)) calm.clear();
    for (const BodyId body : calm)
      members_[body].bed = stage_->has_mutual_gravity() ? 0 : root_of(body);
  }
  window_start_ = now;
  load_ = 0;
  for (BodyId body = 0; body < members_.size(); ++body) {
    members_[body] = {
        .anchor = stage_->arcs.line(body).position, .parent = body, .bed = members_[body].bed};
  }
  return calm;
}

std::vector<BodyId> Sleep::calm_bodies(double window) {
  const auto count = static_cast<BodyId>(members_.size());
  for (BodyId body = 0; body < count; ++body) {
    Member& root = members_[root_of(body)];
    root.hop_speed = std::max(root.hop_speed, members_[body].hop_speed);
    root.grounded |= members_[body].grounded;
  }
  std::vector<bool> restless(count);
  for (BodyId body = 0; body < count; ++body) {
    const double hop_speed = members_[root_of(body)].hop_speed;
    const Line& line = stage_->arcs.line(body);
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
  const auto moving = std::ranges::count(stage_->scene().bodies, false, &Body::fixed);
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
    const Line& line = stage_->arcs.line(body);
    const double weight = stage_->arcs.inertia(body);
    mass += weight;
    momentum += line.velocity * weight;
    spin += cross(line.position - stage_->arcs.line(root).position, line.velocity) * weight;
  }
  const double drift = (length(momentum) + std::abs(spin) / stage_->typical_size()) / mass;
  return drift <= kNegligibleDrift * members_[root].hop_speed;
}

std::vector<BodyId> Sleep::bedfellows(BodyId body) const {
  std::vector<BodyId> found;
  for (BodyId other = 0; other < members_.size(); ++other) {
    if (stage_->footings[other].motion == Motion::asleep &&
        members_[other].bed == members_[body].bed) {
      found.push_back(other);
    }
  }
  return found;
}

void Sleep::transfer(Carry& carry) {
  carry.transfer(window_start_);
  carry.transfer(load_);
  for (BodyId body = 0; body < members_.size(); ++body) {
    Member& member = members_[body];
    carry.transfer(member.anchor);
    carry.transfer(member.parent, 0, body);
    carry.transfer(member.bed, 0, body);
    carry.transfer(member.hop_speed);
    carry.transfer(member.grounded, false, true);
  }
}

}  // namespace carom
