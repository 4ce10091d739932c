#include "core/trust/grade.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

/// A solver that takes steps may gain this share of speed, and not be called impossible.
constexpr double kSpeedSlack = 0.01;

/// No looser `within` is worth a hint.
constexpr double kLoosestHint = 0.01;

/// The least number of one significant digit that is not below `number`, from 1e-22 to 1.
double one_digit_above(double number) {
  double power = 1;
  while (number * power < 1 && power < 1e22) power *= 10;
  return (std::floor(number * power) + 1) / power;
}

/// What is left of the difference of two states after `rounding` has explained what it can.
Deviation unexplained(const World& world, const BodyState& a, const BodyState& b,
                      const BodyState& rounding) {
  const auto excess = [](Vec2 apart, Vec2 slack) {
    return std::max({std::abs(apart.x) - slack.x, std::abs(apart.y) - slack.y, 0.0});
  };
  return {excess(nearest_image(world, a.position - b.position), rounding.position),
          excess(a.velocity - b.velocity, rounding.velocity)};
}

}  // namespace

Grade Grader::grade(std::size_t query, const BodyState& answer, const BodyState& rounding) const {
  const ReferenceAnswer& ours = reference_.answers[query];
  const auto [position, velocity] = answer;
  if (!ours.exists) {
    const bool declined = std::isnan(position.x) && std::isnan(position.y) &&
                          std::isnan(velocity.x) && std::isnan(velocity.y);
    return {.verdict = declined ? Verdict::right : Verdict::wrong};
  }
  if (!is_finite(position) || !is_finite(velocity)) {
    return {.verdict = Verdict::wrong, .grounds = Grounds::not_a_number};
  }

  const auto error_from = [&](const std::optional<BodyState>& state, const BodyState& slack) {
    return state ? ours.error(scene_.world, unexplained(scene_.world, *state, answer, slack))
                 : Grade::kNone;
  };
  const double error = error_from(ours.state, {});
  if (error <= within_) {
    return {ours.is_gradable(within_) ? Verdict::right : Verdict::ungradable, error};
  }
  if (error_from(ours.standard, {}) <= within_)
    return {Verdict::ungradable, error, Grounds::standard};
  if (const Grounds grounds = impossibility(scene_.queries[query], answer, rounding);
      grounds != Grounds::none) {
    return {Verdict::wrong, error, grounds};
  }
  const double most = within_ + ours.allowance;
  if (!(error > most)) return {Verdict::ungradable, error};

  Hints hints{.right_as_printed = error_from(ours.state, rounding) <= most};
  hints.without_gravity =
      !hints.right_as_printed && error_from(ours.without_gravity, rounding) <= most;
  if (error < kLoosestHint) hints.within = one_digit_above(error);
  return {Verdict::wrong, error, Grounds::none, hints};
}

Grounds Grader::impossibility(Query query, const BodyState& answer,
                              const BodyState& rounding) const {
  const auto body = static_cast<BodyId>(query.body);
  if (possible_.past_walls(body, answer.position) >
      within_ * max_norm(scene_.world.size) + max_norm(rounding.position)) {
    return Grounds::outside_walls;
  }
  const double top = (1 + kSpeedSlack + 2 * within_) * possible_.top_speed(body, query.time);
  return length(answer.velocity) > top + length(rounding.velocity) && top > 0 ? Grounds::too_fast
                                                                              : Grounds::none;
}

}  // namespace carom
