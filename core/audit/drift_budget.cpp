#include "core/audit/drift_budget.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

constexpr double kRoundings = 16 * kEpsilon;

/// An arc may err a velocity by a few times the tolerance, and such errors can all have one sign.
constexpr double kStepErrors = 8;

/// How close a pass is can only be estimated from one arc.
constexpr double kNearnessMargin = 4;

/// Within an epoch of leapfrog the velocities are further off, until the next kick mends that.
constexpr double kPassingErrors = 128;

/// Where the tolerance bounds positions alone, short steps can lose any amount of energy. More than
/// this share is a fault even so.
constexpr double kMostUnboundedDrift = 0.01;

}  // namespace

DriftBudget::DriftBudget(const Scene& scene, const SteppingTracker& tracker)
    : scene_(scene), tracker_(tracker) {
  for (const Body& body : scene.bodies) {
    total_strength_ += scene.world.gravity_constant * std::abs(body.mass);
  }
}

void DriftBudget::on_epoch(const Epoch& epoch, const Arcs& /*arcs*/) {
  if (epoch.elapsed > 0) last_elapsed_ = epoch.elapsed;
  of_epoch_ = 0;
}

// Each arc rounds the velocity, and the position by which potential energy is reckoned.
void DriftBudget::on_arc_end(BodyId body, double offset, const Arcs& arcs) {
  const Line& line = arcs.line(body);
  const double mass = std::abs(scene_.bodies[body].mass);
  const double acceleration = arcs.terms(body).empty() ? 0 : 2 * length(arcs.terms(body)[0]);
  const double speed = length(line.velocity) + acceleration * (offset - line.since);
  const double pull = acceleration + length(scene_.world.gravity);
  rounding_ += kRoundings * mass * (speed * speed + pull * max_norm(line.position));
  if (!arcs.spins().empty()) {
    const double spin = arcs.spins().at(body, offset).spin;
    rounding_ += kRoundings * spin_energy_gain(scene_.world, scene_.bodies[body], 0, spin);
  }

  const Stepping stepping = tracker_.stepping();
  if (stepping == Stepping::none || !is_dynamic(scene_.bodies[body])) return;
  // A slow body's error is a share of the typical speed, or of that which its forces would give it.
  const Promise& promise = tracker_.promise();
  const double size = promise.length();
  const double stirred = std::sqrt(std::min(acceleration * size, total_strength_ / size) +
                                   max_norm(scene_.world.gravity) * size);
  const double scale = std::max({speed, tracker_.typical_speed(), stirred});
  double energy = mass * speed * promise.tolerance() * scale;
  const double turning = acceleration - scene_.world.drag * speed;
  if (stepping == Stepping::series && turning > 0) {
    // A series is the more exact the closer a pass is, which shows in how sharply its path turns.
    const double radius = scale * scale / turning;
    const double distance = std::max(radius, std::cbrt(total_strength_ * radius / turning));
    energy *= std::min(1.0, kNearnessMargin * distance / size);
  }
  stepping_ += energy;
  if (stepping != Stepping::series) of_any_epoch_ = std::max(of_any_epoch_, of_epoch_ += energy);
  const double duration = std::max(offset, last_elapsed_);
  if (!promise.bounds_velocities() && duration > 0) {
    unbounded_ += mass * scale * promise.speed_error(0, duration);
  }
}

double DriftBudget::allowed(const EnergyBalance& balance, std::uint64_t periods) const {
  const double scale = std::max(balance.start.scale, balance.end.scale);
  double allowed = rounding_ + kStepErrors * stepping_ + kPassingErrors * of_any_epoch_ +
                   std::min(2 * kStepErrors * unbounded_, kMostUnboundedDrift * scale);
  // A crowd's potential may come from the multipole method.
  const double potential_error = scene_.bodies.size() > 1000 ? 1e-9 : 1e-13;
  for (const Totals& totals : {balance.start, balance.end}) {
    allowed += static_cast<double>(1 + periods) *
               (kRoundings * totals.kinetic + potential_error * std::abs(totals.potential));
  }
  return allowed;
}

}  // namespace carom
