#include "core/audit/felt_gravity.hpp"

#include <algorithm>

#include "core/scene/softening.hpp"

namespace carom {
namespace {

/// The series of held bodies heed the collisions of others late.
constexpr double kLeastError = 1e-5;

/// The force at the end of a series is off by far more than the tolerance of its path.
constexpr double kErrorPerTolerance = 1e4;

/// Of the field with which bodies may come to rest under leapfrog.
constexpr double kCoarsestField = 1e-2;

}  // namespace

FeltGravity::FeltGravity(const Scene& scene, const SteppingTracker& tracker)
    : scene_(scene), tracker_(tracker), sum_(scene) {}

void FeltGravity::on_epoch(const Epoch& /*epoch*/, const Arcs& arcs) {
  if (tracker_.stepping() != Stepping::none) last_ = tracker_.stepping();
  if (tracker_.stepping() != Stepping::parabolas) return;
  parabolas_.resize(arcs.size());
  for (BodyId body = 0; body < arcs.size(); ++body) {
    parabolas_[body] = implied_attraction(scene_, arcs, body, 0).acceleration;
  }
}

bool FeltGravity::is_summed() const {
  const Stepping stepping = tracker_.stepping();
  return has_mutual_gravity(scene_) && (stepping == Stepping::series || stepping == Stepping::none);
}

void FeltGravity::place(const Arcs& arcs, double offset) {
  if (is_summed()) sum_.place(arcs, offset);
}

SummedPull FeltGravity::on(BodyId body) const {
  SummedPull felt;
  if (is_summed()) {
    felt = sum_.on(body);
  } else if (tracker_.stepping() == Stepping::parabolas) {
    felt = {parabolas_[body], length(parabolas_[body])};
  }
  if (scene_.bodies[body].falls) felt.acceleration += scene_.world.gravity;
  felt.magnitudes += length(scene_.world.gravity);
  return felt;
}

double FeltGravity::work() const {
  return is_summed() ? 16 * static_cast<double>(scene_.bodies.size()) : 0;
}

double FeltGravity::error() const {
  if (!is_summed()) return 0;
  if (last_ != Stepping::series) return kCoarsestField;
  return std::clamp(kErrorPerTolerance * tracker_.promise().tolerance(), kLeastError,
                    kCoarsestField);
}

}  // namespace carom
