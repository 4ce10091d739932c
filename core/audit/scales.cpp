#include "core/audit/scales.hpp"

#include <algorithm>
#include <cmath>

#include "core/scene/contact_bounds.hpp"

namespace carom {
namespace {

/// A bounce this many roundings of the coordinates high is a landing, however small the bodies.
constexpr double kLandingRoundings = 1024 * kEpsilon;

constexpr double kSettlingLandings = 4;

/// A step lasts at most this share of sqrt(typical length / pull).
constexpr double kStepShare = 0.1;

}  // namespace

Scales::Scales(const Scene& scene)
    : scene_(scene),
      length_(typical_length(scene)),
      top_acceleration_(carom::length(scene.world.gravity)) {
  for (const Body& body : scene.bodies) {
    most_attraction_ += scene.world.gravity_constant * std::abs(body.mass) / (length_ * length_);
  }
  if (!scene.player) return;
  const auto add_runner = [&](BodyId body) {
    const double run_up = kRunUp * contact_size(scene.bodies[body], length_);
    const double speed = scene.player->run_speed;
    if (run_up > 0) motor_ = std::max(motor_, speed * speed / (2 * run_up));
  };
  add_runner(scene.player->body);
  for (const Input& input : scene.inputs) {
    if (input.kind == InputKind::run) add_runner(input.body);
  }
}

void Scales::on_epoch(const Epoch& epoch, const Arcs& /*arcs*/) {
  has_lines_ |= epoch.terms.empty();
}

void Scales::on_arc_end(BodyId body, double offset, const Arcs& arcs) {
  const std::span<const Vec2> terms = arcs.terms(body);
  const Vec2 velocity =
      terms.empty() ? arcs.line(body).velocity : arcs.state_at(body, offset).velocity;
  top_speed_ = std::max(top_speed_, max_norm(velocity));
  if (!terms.empty()) top_acceleration_ = std::max(top_acceleration_, 2 * carom::length(terms[0]));
}

double Scales::pull() const {
  return top_acceleration_ + scene_.world.deceleration + (has_lines_ ? most_attraction_ : 0);
}

double Scales::landing_speed(double size, Vec2 position) const {
  const double coordinate = max_norm(position) + max_norm(scene_.world.size);
  const double height = std::max(kLandingHeight * size, kLandingRoundings * coordinate);
  // Two bodies may accelerate towards each other.
  return std::sqrt(2 * (2 * std::max(pull(), motor_)) * height);
}

double Scales::settling_speed(const Body& body, Vec2 position) const {
  // A point mass has no size of its own, but deceleration can stop it.
  const double size = is_solid(body) ? contact_size(body, length_) : length_;
  return kSettlingLandings * (landing_speed(size, position) + kLandingHeight * top_speed_);
}

double Scales::kick_speed() const {
  return has_lines_ && most_attraction_ > 0 ? 2 * pull() * longest_step(pull()) : 0;
}

double Scales::longest_step(double pull) const {
  return pull > 0 ? kStepShare * std::sqrt(length_ / pull) : kInfinity;
}

}  // namespace carom
