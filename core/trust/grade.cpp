#include "core/trust/grade.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace carom {

Grade grade_answer(const World& world, const TrustedAnswer& ours, const BodyState& theirs,
                   double within) {
  constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  // Another correct program rounds differently, and often more, than the reruns do.
  constexpr double kAllowance = 100;
  constexpr double kSurer = 10;

  const auto [position, velocity] = theirs;
  if (!ours.exists) {
    const bool declined = std::isnan(position.x) && std::isnan(position.y) &&
                          std::isnan(velocity.x) && std::isnan(velocity.y);
    return {declined ? Verdict::right : Verdict::wrong, kNone, kNone};
  }
  if (!is_finite(position) || !is_finite(velocity)) return {Verdict::wrong, kNone, kNone};
  if (!ours.state) return {Verdict::ungradable, kNone, kNone};

  const double size = max_norm(world.size);
  const double speed = std::max(ours.typical_speed, max_norm(ours.state->velocity));
  const auto scaled = [&](Deviation apart) {
    // Where nothing moves, a velocity is measured by the world's size a second.
    return std::max(apart.position / size, apart.velocity / (speed > 0 ? speed : size));
  };
  Grade grade{.verdict = Verdict::ungradable,
              .error = scaled(deviation(world, *ours.state, theirs)),
              .uncertainty = scaled(ours.error)};
  if (ours.digits == 0 && kSurer * grade.uncertainty > within) return grade;
  if (grade.error > within + kAllowance * grade.uncertainty) {
    grade.verdict = Verdict::wrong;
  } else if (grade.error <= within && kSurer * grade.uncertainty <= within) {
    grade.verdict = Verdict::right;
  }
  return grade;
}

}  // namespace carom
