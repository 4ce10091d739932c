#include "core/audit/drift_meter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/scene/softening.hpp"

namespace carom {
namespace {

/// This is the error of the forces. That of the potential is tens of times smaller.
constexpr double kPotentialError = 1e-3;

/// Whether the bodies would have next to no potential energy, beside their kinetic energy, even if
/// every pair were as close as any can come. The discs of a course file are such.
bool is_gravity_negligible(const Scene& scene) {
  constexpr double kNegligible = 1e-4;
  double mass = 0;
  double kinetic = 0;
  double closest = kInfinity;
  for (const Body& body : scene.bodies) {
    if (body.mass == 0) continue;
    const Vec2 half = is_solid(body) ? half_extent(body) : Vec2{};
    closest = std::min(closest, 2 * std::min(half.x, half.y));
    mass += std::abs(body.mass);
    kinetic += std::abs(body.mass) * length_squared(body.velocity) / 2;
  }
  closest = std::max(closest, scene.world.softening);
  return scene.world.gravity_constant * mass * mass / 2 < kNegligible * kinetic * closest;
}

}  // namespace

DriftMeter::DriftMeter(const Scene& scene)
    : scene_(scene), measures_(has_mutual_gravity(scene) && !is_gravity_negligible(scene)) {
  if (!measures_ || (!is_dissipative(scene) && !is_driven(scene))) return;
  observers_[0] = &bookkeeper_.emplace(scene, Promise::of(scene), kPotentialError);
  walk_ = walk_live(scene, observers_);
}

void DriftMeter::catch_up(const ChunkSource& past, std::size_t count) {
  for (std::size_t index = 0; index < count && walk_; ++index) {
    if (past.chunks()[index].kind == ChunkKind::keyframe) {
      walk_->write(*past.keyframe(index));
    } else {
      walk_->write(*past.stretch(index));
    }
  }
}

ChunkSink* DriftMeter::sink(ChunkSink* next) {
  next_ = next;
  return walk_ ? this : next;
}

void DriftMeter::write(Keyframe keyframe) {
  if (next_ != nullptr) next_->write(keyframe);
  walk_->write(std::move(keyframe));
}

void DriftMeter::write(Stretch stretch) {
  if (next_ != nullptr) next_->write(stretch);
  walk_->write(std::move(stretch));
}

std::optional<double> DriftMeter::measure(const Simulator& simulator) {
  if (!measures_) return std::nullopt;

  std::vector<double> spins = starting_spins(scene_);
  EnergyBalance balance{.start =
                            totals_of(scene_, starting_states(scene_), spins, kPotentialError)};
  if (walk_) {
    walk_->end(simulator.time());
    balance.ledger = bookkeeper_->ledger();
    spins = bookkeeper_->last_spins();  // Only what can take energy can change them.
  }
  balance.end = totals_of(scene_, simulator.states(), spins, kPotentialError);
  return balance.relative_drift();
}

}  // namespace carom
