#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/gravity/field.hpp"
#include "core/motion/flight.hpp"
#include "core/motion/integrator.hpp"
#include "core/motion/singularity.hpp"
#include "core/numbers/rough.hpp"

namespace carom {
namespace {

/// The tolerance bounds the error of a typical body. The worst may have this many times as much.
constexpr double kOutlierFactor = 1000;

/// An epoch takes at most this share of the quickest orbit's time to turn a radian.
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

struct Step {
  double length = 0;
  bool straight = false;
  double field_error = 0;  ///< The relative error of the field that would not show.
};

Vec2 rounded(Vec2 value, double quantum) {
  const double multiple = power_of_two_below(std::clamp(quantum, 0x1p-1000, 0x1p900));
  return {round_to_multiple(value.x, multiple), round_to_multiple(value.y, multiple)};
}

/// Both ways of stepping are leapfrog. On lines, the kick at an epoch's start stands for the
/// attraction from the middle of the last epoch to the middle of this one. On parabolas, it
/// corrects the last epoch's velocity to the mean of the accelerations at its ends.
class FieldIntegrator final : public Integrator {
 public:
  FieldIntegrator(double tolerance, std::size_t count) : tolerance_(tolerance), count_(count) {}

  EpochPlan plan(const Bodies& bodies, double longest, double elapsed) override {
    const double error = tolerance_ * bodies.typical_size();
    Field field = field_of(bodies);
    Step step = choose_step(bodies, field, longest, error);
    const bool too_coarse = step.field_error < field_error_ / 4;
    field_error_ = step.field_error;
    if (too_coarse) {
      field = field_of(bodies);
      step = choose_step(bodies, field, longest, error);
    }
    if (!(step.length > bodies.frame().start.high * kEpsilon))
      throw_singularity(bodies, field.gradients);

    EpochPlan plan{.horizon = step.length,
                   .work = std::uint64_t{bodies.size()} * 2,
                   .heeds_changes = bodies.world().drag > 0};
    if (last_ == Last::none) {
      if (step.straight) plan.horizon /= 2;  // No kick at time 0, where users know the answer.
    } else {
      plan.kicks = kicks(bodies, field, step, elapsed, error);
    }
    if (!step.straight) plan.terms = terms(bodies, field, plan, error);
    last_ = step.straight ? Last::lines : Last::parabolas;
    return plan;
  }

  /// The step already allows for a change of velocity as large as the velocities themselves.
  /// Only the terms of drag do not.
  [[nodiscard]] double lasts_after(const Bodies& /*bodies*/, ChangedBody changed) const override {
    return changed.speed_change() > 0 ? 0 : kInfinity;
  }

  void transfer(Archive& archive) override {
    archive.transfer(last_, Last::none, Last::parabolas);
    archive.transfer(kicked_ahead_);
    archive.transfer(field_error_);
    field_error_ = std::clamp(field_error_, kFinestField, kCoarsestField);
    if (last_ != Last::parabolas) return;
    previous_.resize(count_);
    for (Vec2& acceleration : previous_) archive.transfer(acceleration);
  }

 private:
  enum class Last : std::uint8_t { none, lines, parabolas };

  Field field_of(const Bodies& bodies) {
    const World& world = bodies.world();
    if (strengths_.empty()) {
      strengths_.reserve(count_);
      for (const Body& body : bodies.scene().bodies) {
        strengths_.push_back(world.gravity_constant * body.mass);
      }
    }
    std::vector<Vec2> positions(bodies.size());
    for (Slot slot{}; slot < bodies.end(); ++slot) {
      positions[bodies.id_of(slot)] = bodies.line(slot).position;
    }
    Field field = gravity_field({positions, strengths_, world.softening}, field_error_);
    for (Slot slot{}; slot < bodies.end(); ++slot) {
      if (bodies.is_fixed(slot)) field.accelerations[bodies.id_of(slot)] = {};
    }
    return field;
  }

  [[nodiscard]] static Step choose_step(const Bodies& bodies, const Field& field, double longest,
                                        double error) {
    Spread acceleration;
    Spread jerk;
    Spread snap;
    double gradient = 0;
    for (BodyId id = 0; id < bodies.size(); ++id) {
      const Slot slot = bodies.slot_of(id);
      if (bodies.is_fixed(slot)) continue;
      const double pull = length(field.accelerations[id]);
      const double speed = max_norm(bodies.line(slot).velocity) + bodies.frame().typical_speed;
      acceleration.add(pull);
      jerk.add(field.gradients[id] * speed / 2);
      snap.add(field.gradients[id] * (pull + max_norm(bodies.pull(slot))));
      gradient = std::max(gradient, field.gradients[id]);
    }
    const World& world = bodies.world();
    longest = std::min({longest, kOrbitShare / std::sqrt(gradient), kDragSpan / world.drag,
                        std::sqrt(2 * bodies.typical_coordinate() / acceleration.largest())});
    // A line is a chord of the true path, and strays from it by acceleration * length^2 / 8. The
    // rest of the tolerance is for the rounding of the kicks and the error of the field.
    const double on_lines = std::min(longest, std::sqrt(6 * error / acceleration.governing()));
    const double on_parabolas = std::min({longest, rough_root(6 * error / jerk.governing(), 3),
                                          rough_root(24 * error / snap.governing(), 4)});
    const bool straight =
        world.gravity == Vec2{} && world.drag == 0 && on_lines >= kLineDiscount * on_parabolas;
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
  [[nodiscard]] double precision_of(const Field& field, BodyId id) const {
    return 4 * field_error_ * max_norm(field.accelerations[id]);
  }

  std::vector<Vec2> kicks(const Bodies& bodies, const Field& field, const Step& step,
                          double elapsed, double error) {
    const double ahead = step.straight ? step.length / 2 : 0;
    const double owed = ahead + (last_ == Last::lines ? elapsed - kicked_ahead_ : 0);
    kicked_ahead_ = ahead;
    const double quantum = error / step.length * (step.straight ? 1.0 / 16 : 1.0 / 256);
    std::vector<Vec2> result(bodies.size());
    parallel_for_each(bodies.size(), [&](std::uint32_t index) {
      const BodyId id(index);
      Vec2 kick = field.accelerations[id] * owed;
      if (last_ == Last::parabolas)
        kick += (field.accelerations[id] - previous_[id]) * (elapsed / 2);
      result[id] = rounded(kick, std::min(quantum, step.length * precision_of(field, id)));
    });
    return result;
  }

  std::vector<Vec2> terms(const Bodies& bodies, const Field& field, const EpochPlan& plan,
                          double error) {
    const double drag = bodies.world().drag;
    const std::size_t count = drag > 0 ? kDragTerms : 1;
    const double quantum = error / (plan.horizon * plan.horizon) / 256;
    std::vector<Vec2> result(count * bodies.size());
    previous_.resize(count_);
    parallel_for_each(bodies.size(), [&](std::uint32_t index) {
      const BodyId id(index);
      const Slot slot = bodies.slot_of(id);
      previous_[id] = rounded(field.accelerations[id], std::min(quantum, precision_of(field, id)));
      const Vec2 kick = plan.kicks.empty() ? Vec2{} : plan.kicks[id];
      fill_flight_terms(std::span(result).subspan(id * count, count),
                        bodies.line(slot).velocity + kick, previous_[id] + bodies.pull(slot), drag);
    });
    return result;
  }

  double tolerance_;
  std::size_t count_;
  Last last_ = Last::none;
  double kicked_ahead_ = 0;  ///< How far into the last epoch its kick reached.
  double field_error_ = kCoarsestField;
  std::vector<Vec2> previous_;  ///< The accelerations of the last epoch's parabolas.
  std::vector<double> strengths_;
};

}  // namespace

std::unique_ptr<Integrator> make_field_integrator(double tolerance, std::size_t count) {
  return std::make_unique<FieldIntegrator>(tolerance, count);
}

}  // namespace carom
