#include "core/motion/error_budget.hpp"

#include <cmath>

namespace carom {
namespace {

/// An error of velocity below this share of the speed binds no pair.
constexpr double kHarmlessShare = 1e-12;

/// Truncation errs the same way at every step, so near the level of rounding it is kept well below
/// it. Further up, an error of velocity may move a body by the tolerance within a fraction of the
/// typical length.
double velocity_share_for(double tolerance) {
  return tolerance * std::clamp(std::sqrt(tolerance / kEpsilon) / 8, 1.0 / 8, 4.0);
}

}  // namespace

ErrorBudget::ErrorBudget(const Bodies& bodies, double tolerance)
    : tolerance_(tolerance),
      length_(bodies.typical_size()),
      spacing_(std::max(length_, typical_spacing(bodies.roster()))),
      share_(velocity_share_for(tolerance)),
      fall_speed_squared_(max_norm(bodies.world().gravity) * length_) {
  DoubleDouble total;
  strengths_.reserve(bodies.size());
  for (BodyId id = 0; id < bodies.size(); ++id) {
    const Slot slot = bodies.slot_of(id);
    strengths_.push_back(
        bodies.is_present(slot) ? bodies.world().gravity_constant * bodies.body(slot).mass : 0);
    total = total + std::abs(strengths_.back());
  }
  total_strength_ = total;
}

void ErrorBudget::set_tolerance(double tolerance) {
  tolerance_ = tolerance;
  share_ = velocity_share_for(tolerance);
}

double ErrorBudget::nearness(BodyId body, double gradient, double length) const {
  const double others = (total_strength_ + -std::abs(strengths_[body])).high;
  const double crowding = gradient * length * length * length;
  return crowding > others && others > 0 ? rough_root(others / crowding, 3) : 1;
}

Allowance ErrorBudget::allowance(BodyId body, Vec2 velocity, double gradient) const {
  const double nearness = this->nearness(body, gradient, length_);

  // A slow body is measured against the speed that its forces would give it over that distance.
  const double distance = nearness * length_;
  const double stirred = std::sqrt(gradient * distance * distance + fall_speed_squared_);
  const double speed = std::max({max_norm(velocity), stirred, 0x1p-500});

  // In a close pass the energies grow as 1 / distance, and so would their errors.
  const double tightened = std::max(kLeastTolerance, tolerance_ * nearness);
  const double least = std::min(kEpsilon, tightened) / 8 * speed;
  // Small discs pass closely long before they are a radius apart. At a loose tolerance they could
  // lose enough energy there to be bound, and then lose more in each of ever quicker orbits.
  double share = share_ * nearness;
  if (share > kHarmlessShare) {
    share = std::clamp(share_ * this->nearness(body, gradient), kHarmlessShare, share);
  }
  return {.position = std::min(tolerance_, share_) * length_,
          .velocity = std::max(least, share * speed),
          .least = least,
          .longest = tightened < kEpsilon ? tightened / kEpsilon / std::sqrt(gradient) : kInfinity};
}

}  // namespace carom
