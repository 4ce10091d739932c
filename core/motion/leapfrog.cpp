#include "core/motion/leapfrog.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/motion/flight.hpp"
#include "core/motion/singularity.hpp"
#include "core/numbers/rough.hpp"

namespace carom {
namespace {

/// The tolerance bounds the error of a typical body. The worst may have this many times as much.
constexpr double kOutlierFactor = 1000;

/// Within a step the velocity is off by this many times the error that a series may leave in it.
/// That error cancels but for what a collision turns, and for a drift as the forces change.
constexpr double kVelocityFactor = 4;

/// The share of the allowed errors that a step takes. It falls towards the level of rounding, where
/// series take over, which leave far less error than they may.
double share_taken(double tolerance) {
  return std::clamp(rough_root(tolerance / 1e-10, 4), 0.25, 1.0);
}

/// Where velocities are to be better than this, the roundings of so many kicks would show.
constexpr double kCompensatedBelow = 1024 * kEpsilon;

/// An epoch takes at most this share of the quickest orbit's time to turn a radian. In a close
/// pass, whose energies dwarf the total, it takes less.
constexpr double kOrbitShare = 0.25;

/// Lines cost far less than parabolas, so they are taken even for epochs this much shorter.
constexpr double kLineDiscount = 0.75;

/// Bounds on the relative error of the field. Gravity steers the bodies if it changes their speeds
/// by more than `kSteeringShare` in an epoch; a coarse field would then show as drift of the
/// energy.
constexpr double kCoarsestField = 1e-2;
constexpr double kCoarsestSteeringField = 5e-4;
constexpr double kSteeringShare = 1e-6;
constexpr double kFinestField = 1e-13;

/// While piles are stepped, that share for the bodies that fly, and the error of the field.
constexpr double kPileOrbitShare = 0.1;
constexpr double kPileField = 1e-5;

/// However slow a body, the kick for its detour is at most this many times its plain correction.
constexpr double kMostDetourKick = 16;

/// The correction of a parabola acts at its end, where a collision may have turned the body. Its
/// work would then err the same way in most collisions, and the energy would drift in proportion to
/// the time. This is the velocity that makes up the missing work, which is half the `change` of
/// gravity times the `detour`.
Vec2 kick_for_detour(Vec2 change, Vec2 detour, Vec2 velocity, double elapsed) {
  if (detour == Vec2{}) return {};
  const double squared =
      std::max(length_squared(velocity), length_squared(detour / (kMostDetourKick * elapsed)));
  return squared > 0 ? velocity * (dot(change, detour) / (2 * squared)) : Vec2{};
}

/// The size of some quantity over a crowd.
class Spread {
 public:
  void add(double value) {
    squares_ += value * value;
    largest_ = std::max(largest_, value);
    ++count_;
  }
  [[nodiscard]] double largest() const { return largest_; }
  [[nodiscard]] double rms() const { return count_ > 0 ? std::sqrt(squares_ / count_) : 0; }

  /// The size that the tolerance applies to.
  [[nodiscard]] double governing() const { return std::max(rms(), largest_ / kOutlierFactor); }

 private:
  double squares_ = 0;
  double largest_ = 0;
  double count_ = 0;
};

}  // namespace

Leapfrog::Leapfrog(const ErrorBudget& budget) : budget_(&budget), field_error_(kCoarsestField) {}

Leapfrog::Survey Leapfrog::survey(const Bodies& bodies, double longest) const {
  Survey survey{.field = field_of(bodies), .step = {}};
  survey.step = choose_step(bodies, survey.field, longest);
  return survey;
}

EpochPlan Leapfrog::plan(const Bodies& bodies, Survey survey, double longest, double elapsed) {
  refine(bodies, survey, longest);
  return plan_surveyed(bodies, std::move(survey), elapsed);
}

EpochPlan Leapfrog::plan_step(const Bodies& bodies, double longest, double elapsed) {
  field_error_ = kPileField;
  Survey survey{.field = field_of(bodies), .step = {}};
  double gradient = 0;
  for (BodyId id = 0; id < bodies.size(); ++id) {
    if (bodies.support(bodies.slot_of(id)).is_free_flight() &&
        !bodies.is_fixed(bodies.slot_of(id))) {
      gradient = std::max(gradient, survey.field.gradients[id]);
    }
  }
  const World& world = bodies.world();
  survey.step = {std::min({longest, kPileOrbitShare / std::sqrt(gradient), kDragSpan / world.drag}),
                 world.gravity == Vec2{} && world.drag == 0, field_error_};
  EpochPlan plan = plan_surveyed(bodies, std::move(survey), elapsed);
  plan.attraction.has_steps = true;
  return plan;
}

EpochPlan Leapfrog::plan_surveyed(const Bodies& bodies, Survey survey, double elapsed) {
  const Step& step = survey.step;
  require_progress(bodies, step.length / 1024, survey.field.gradients);
  EpochPlan plan{.horizon = step.length,
                 .compensated = budget_->velocity_share() < kCompensatedBelow,
                 .work = std::uint64_t{bodies.size()} * 2,
                 .heeds_changes = !step.straight};
  if (last_ == Last::none) {
    if (step.straight) plan.horizon /= 2;  // No kick at time 0, where users know the answer.
    kicked_ahead_ = 0;
  } else {
    plan.kicks = kicks(bodies, survey, elapsed, step.straight ? step.length / 2 : 0);
  }
  if (!step.straight) plan.terms = terms(bodies, survey.field, plan);
  last_ = step.straight ? Last::lines : Last::parabolas;
  plan.attraction = step.straight
                        ? Attraction{Attraction::Form::kicks, std::move(survey.field.accelerations)}
                        : Attraction{Attraction::Form::steady, previous_};
  return plan;
}

double Leapfrog::heed(const Bodies& bodies, const ChangedBody& change) {
  if (!bodies.support(change.body).is_free_flight()) return kInfinity;
  detours_[bodies.id_of(change.body)] +=
      (change.velocity_before - change.velocity_after) * bodies.now();
  // The step allows for changes as large as the velocities. Only the terms of drag do not.
  return bodies.world().drag > 0 && change.speed_change() > 0 ? 0 : kInfinity;
}

std::vector<Vec2> Leapfrog::hand_over(const Bodies& bodies, const Survey& survey, double elapsed) {
  if (last_ == Last::none) return {};
  std::vector<Vec2> result = kicks(bodies, survey, elapsed, 0);
  last_ = Last::none;
  field_error_ = kCoarsestField;
  return result;
}

void Leapfrog::transfer(Archive& archive) {
  archive.transfer(last_, Last::none, Last::parabolas);
  archive.transfer(kicked_ahead_);
  archive.transfer(field_error_);
  field_error_ = std::clamp(field_error_, kFinestField, kCoarsestField);
  if (last_ != Last::parabolas) return;
  previous_.resize(budget_->strengths().size());
  detours_.resize(previous_.size());
  for (Vec2& acceleration : previous_) archive.transfer(acceleration);
  for (Vec2& detour : detours_) archive.transfer(detour);
}

/// A field is as fine as the last step needed. Where this one needs far more, it is taken again.
void Leapfrog::refine(const Bodies& bodies, Survey& taken, double longest) {
  const bool too_coarse = taken.step.field_error < field_error_ / 4;
  field_error_ = taken.step.field_error;
  if (too_coarse) taken = survey(bodies, longest);
}

Field Leapfrog::field_of(const Bodies& bodies) const {
  std::vector<Vec2> positions(bodies.size());
  for (Slot slot{}; slot < bodies.end(); ++slot) {
    positions[bodies.id_of(slot)] = bodies.line(slot).position;
  }
  Field field =
      gravity_field({positions, budget_->strengths(), bodies.world().softening}, field_error_);
  for (Slot slot{}; slot < bodies.end(); ++slot) {
    if (bodies.is_fixed(slot)) field.accelerations[bodies.id_of(slot)] = {};
  }
  return field;
}

Leapfrog::Step Leapfrog::choose_step(const Bodies& bodies, const Field& field,
                                     double longest) const {
  Spread acceleration;
  Spread jerk;
  Spread snap;
  Spread weighted_jerk;  // An error of velocity costs a fast body more energy.
  double gradient = 0;
  const double typical = 2 * bodies.frame().typical_speed;
  for (BodyId id = 0; id < bodies.size(); ++id) {
    const Slot slot = bodies.slot_of(id);
    if (bodies.is_fixed(slot)) continue;
    const double pull = length(field.accelerations[id]);
    const double speed = max_norm(bodies.line(slot).velocity) + bodies.frame().typical_speed;
    acceleration.add(pull);
    jerk.add(field.gradients[id] * speed / 2);
    weighted_jerk.add(field.gradients[id] * speed / 2 * (speed > typical ? speed / typical : 1));
    snap.add(field.gradients[id] * (pull + max_norm(bodies.pull(slot))));
    const double nearness = budget_->nearness(id, field.gradients[id]);
    gradient = std::max(gradient, field.gradients[id] / (nearness * nearness));
  }
  const World& world = bodies.world();
  longest = std::min({longest, kOrbitShare / std::sqrt(gradient), kDragSpan / world.drag,
                      std::sqrt(2 * bodies.typical_coordinate() / acceleration.largest())});
  const double share = share_taken(budget_->tolerance());
  const double error = share * budget_->position();
  const double stirred =
      std::sqrt((acceleration.rms() + max_norm(world.gravity)) * bodies.typical_size());
  const double speed_error = share * kVelocityFactor * budget_->velocity_share() *
                             std::max(bodies.frame().typical_speed, stirred);
  // A line is a chord of the true path, and strays from it by acceleration * length^2 / 8. The
  // rest of the tolerance is for the rounding of the kicks and the error of the field.
  const double on_lines = std::min({longest, std::sqrt(6 * error / acceleration.governing()),
                                    4 * speed_error / acceleration.governing()});
  const double on_parabolas = std::min({longest, rough_root(6 * error / jerk.governing(), 3),
                                        rough_root(24 * error / snap.governing(), 4),
                                        std::sqrt(6 * speed_error / weighted_jerk.governing()),
                                        rough_root(24 * speed_error / snap.governing(), 3)});
  const bool straight = world.gravity == Vec2{} && world.drag == 0 && !bodies.holds_any() &&
                        on_lines >= kLineDiscount * on_parabolas;
  const double length = straight ? std::min(on_lines, 2 * on_parabolas) : on_parabolas;
  // The field need be no better than the stepping, whose relative error is the share by which
  // the forces change in an epoch, or for parabolas its square.
  const double change = (jerk.rms() + snap.rms() * length) * length / acceleration.rms();
  const double field_error = straight ? change / 16 : change * change / 256;
  const bool steers = acceleration.rms() * length > kSteeringShare * bodies.frame().typical_speed;
  const double coarsest = steers ? kCoarsestSteeringField : kCoarsestField;
  return {length, straight,
          field_error > 0 ? std::clamp(field_error, kFinestField, coarsest) : coarsest};
}

/// An epoch may be far shorter than the tolerance allows. Rounding to the tolerance alone would
/// then lose the whole acceleration.
double Leapfrog::precision_of(const Field& field, BodyId id) const {
  return 4 * field_error_ * max_norm(field.accelerations[id]);
}

/// What the last epoch owes, and the attraction for the time `ahead`.
std::vector<Vec2> Leapfrog::kicks(const Bodies& bodies, const Survey& survey, double elapsed,
                                  double ahead) {
  const Field& field = survey.field;
  const Step& step = survey.step;
  const double owed = ahead + (last_ == Last::lines ? elapsed - kicked_ahead_ : 0);
  kicked_ahead_ = ahead;
  const double quantum = budget_->position() / step.length * (step.straight ? 1.0 / 16 : 1.0 / 256);
  std::vector<Vec2> result(bodies.size());
  parallel_for_each(bodies.size(), [&](std::uint32_t index) {
    const BodyId id(index);
    Vec2 kick = field.accelerations[id] * owed;
    if (last_ == Last::parabolas) {
      const Vec2 change = field.accelerations[id] - previous_[id];
      kick += change * (elapsed / 2);
      kick +=
          kick_for_detour(change, detours_[id], bodies.line(bodies.slot_of(id)).velocity, elapsed);
    }
    result[id] = rounded_term(kick, std::min(quantum, step.length * precision_of(field, id)));
  });
  return result;
}

std::vector<Vec2> Leapfrog::terms(const Bodies& bodies, const Field& field, const EpochPlan& plan) {
  const double drag = bodies.world().drag;
  const std::size_t count = drag > 0 ? kDragTerms : 1;
  const double quantum = budget_->position() / (plan.horizon * plan.horizon) / 256;
  std::vector<Vec2> result(count * bodies.size());
  previous_.resize(bodies.size());
  detours_.assign(bodies.size(), {});
  parallel_for_each(bodies.size(), [&](std::uint32_t index) {
    const BodyId id(index);
    const Slot slot = bodies.slot_of(id);
    if (bodies.is_fixed(slot)) return;
    previous_[id] =
        rounded_term(field.accelerations[id], std::min(quantum, precision_of(field, id)));
    const Vec2 kick = plan.kicks.empty() ? Vec2{} : plan.kicks[id];
    fill_flight_terms(std::span(result).subspan(id * count, count),
                      bodies.line(slot).velocity + kick, previous_[id] + bodies.pull(slot), drag);
  });
  return result;
}

}  // namespace carom
