#include <algorithm>
#include <utility>

#include "core/motion/forecast.hpp"
#include "core/motion/individual_series.hpp"
#include "core/motion/integrator.hpp"
#include "core/motion/joint_series.hpp"
#include "core/motion/leapfrog.hpp"
#include "core/scene/contact_bounds.hpp"

namespace carom {
namespace {

/// The method is chosen anew once the run has done this many times the work of a forecast, and up
/// to `kMostLead` times as much where no other method comes near.
constexpr double kWorkPerForecast = 24;
constexpr double kMostLead = 8;

/// Another method takes over if it would cost less than this share.
constexpr double kWorthChanging = 0.85;

/// A choice no longer holds once this many times the collisions that it expected have come.
constexpr double kSurprise = 8;

/// Islands and the bodies around them learn of each other's changes only in turn, so while there
/// are any, a tighter tolerance than this would buy nothing.
constexpr double kHeldTolerance = kContactTolerance / 100;

constexpr std::array kMethods{GravityMethod::joint_series, GravityMethod::individual_series,
                              GravityMethod::leapfrog};

class GravityIntegrator final : public Integrator {
 public:
  GravityIntegrator(const Bodies& bodies, double tolerance, std::optional<GravityMethod> method)
      : tolerance_(tolerance), budget_(bodies, tolerance), forced_(method) {}

  [[nodiscard]] std::unique_ptr<Integrator> clone() const override {
    auto copy = std::make_unique<GravityIntegrator>(*this);
    copy->joint_.use(copy->budget_);
    copy->individual_.use(copy->budget_);
    copy->leapfrog_.use(copy->budget_);
    return copy;
  }

  [[nodiscard]] bool owes_kicks() const override { return leapfrog_.owes_kicks(); }

  std::vector<Vec2> owed_kicks(const Bodies& bodies, double elapsed) override {
    return leapfrog_.hand_over(bodies, leapfrog_.survey(bodies, bodies.frame().horizon), elapsed);
  }

  EpochPlan plan(const Bodies& bodies, double longest, PastEpoch past,
                 ContactNeeds needs) override {
    collisions_ += static_cast<double>(past.events);
    duration_ += past.elapsed;
    heeded_ = 0;
    if (needs.step < kInfinity) {
      // A pile keeps its momentum only if all bodies take their gravity at the same instants.
      method_ = GravityMethod::leapfrog;
      work_left_ = 0;
      budget_.set_tolerance(tolerance_);
      return leapfrog_.plan_step(bodies, std::min(longest, needs.step), past.elapsed);
    }
    if (std::exchange(holds_, needs.holds) != needs.holds) work_left_ = 0;
    budget_.set_tolerance(holds_ ? std::max(tolerance_, kHeldTolerance) : tolerance_);
    std::optional<Leapfrog::Survey> survey;
    if (work_left_ <= 0 || method_ == GravityMethod::leapfrog) {
      survey = leapfrog_.survey(bodies, longest);
    }
    if (work_left_ <= 0) choose(bodies, *survey, longest);

    EpochPlan plan;
    if (method_ == GravityMethod::leapfrog) {
      plan = leapfrog_.plan(bodies, std::move(*survey), longest, past.elapsed);
      leapfrog_time_ += plan.horizon;
      ++leapfrog_steps_;
    } else {
      std::vector<Vec2> kicks;
      if (survey) kicks = leapfrog_.hand_over(bodies, *survey, past.elapsed);
      plan = method_ == GravityMethod::joint_series
                 ? joint_.plan(bodies, std::move(kicks), longest, past.elapsed)
                 : individual_.plan(bodies, std::move(kicks), longest, splits_);
      plan.attraction.form = Attraction::Form::series;
    }
    work_left_ -= static_cast<double>(plan.work + bodies.size());
    return plan;
  }

  double heed(const Bodies& bodies, std::span<const ChangedBody> changes) override {
    if (changes.empty()) return kInfinity;
    double lasts = kInfinity;
    switch (method_) {
      case GravityMethod::joint_series:
        if (bodies.holds_any()) return 0;  // It cannot take their arcs for granted.
        for (const ChangedBody& change : changes) {
          lasts = std::min(lasts, joint_.lasts_after(bodies, change));
        }
        break;
      case GravityMethod::individual_series:
        if (!forced_ &&
            std::ranges::any_of(
                changes, [](const ChangedBody& change) { return change.speed_change() > 0; }) &&
            ++heeded_ > kSurprise * (1 + collision_rate_ * bodies.now())) {
          work_left_ = 0;
          return 0;
        }
        individual_.heed(bodies, changes);
        break;
      case GravityMethod::leapfrog:
        for (const ChangedBody& change : changes) {
          lasts = std::min(lasts, leapfrog_.heed(bodies, change));
        }
        break;
    }
    return lasts;
  }

  [[nodiscard]] double next_renewal() const override {
    return method_ == GravityMethod::individual_series ? individual_.next_renewal() : kInfinity;
  }

  Renewals renew(const Bodies& bodies) override {
    const Renewals renewals = individual_.renew(bodies);
    work_left_ -= static_cast<double>(renewals.work);
    return renewals;
  }

  void transfer(Archive& archive) override {
    archive.transfer(method_, kMethods.front(), kMethods.back());
    archive.transfer(splits_, false, true);
    archive.transfer(holds_, false, true);
    archive.transfer(work_left_);
    archive.transfer(collisions_);
    archive.transfer(duration_);
    archive.transfer(collision_rate_);
    archive.transfer(leapfrog_time_);
    archive.transfer(leapfrog_steps_);
    joint_.transfer(archive);
    leapfrog_.transfer(archive);
  }

 private:
  void choose(const Bodies& bodies, const Leapfrog::Survey& survey, double longest) {
    collision_rate_ =
        std::min(duration_ > 0 ? collisions_ / duration_ : kinetic_collision_rate(bodies), 0x1p900);
    collisions_ /= 2;
    duration_ /= 2;
    // One pass can shorten a few steps of leapfrog by far, so its mean step says more.
    const double leapfrog_step = (std::exchange(leapfrog_time_, 0) + survey.step.length) /
                                 (std::exchange(leapfrog_steps_, 0) + 1);
    const Forecast costs = forecast(
        bodies, budget_, survey,
        {longest, collision_rate_, leapfrog_step, static_cast<double>(joint_.most_terms())});
    const auto cost_of = [&](GravityMethod method) {
      if (holds_ && method == GravityMethod::joint_series) return kInfinity;
      return costs.of(method) * (method == method_ ? kWorthChanging : 1);
    };
    auto ranking = kMethods;
    std::ranges::stable_sort(ranking, {}, cost_of);
    const double lead = cost_of(ranking[1]) / cost_of(ranking[0]);
    work_left_ =
        kWorkPerForecast * static_cast<double>(costs.work) * (lead < kMostLead ? lead : kMostLead);
    GravityMethod best = forced_.value_or(ranking[0]);
    if (holds_ && best == GravityMethod::joint_series) best = GravityMethod::individual_series;
    if (best != method_) joint_.forget();
    method_ = best;
    splits_ = costs.splits;
  }

  double tolerance_;
  ErrorBudget budget_;
  std::optional<GravityMethod> forced_;
  JointSeries joint_{budget_};
  IndividualSeries individual_{budget_};
  Leapfrog leapfrog_{budget_};
  GravityMethod method_ = GravityMethod::joint_series;
  bool splits_ = false;   ///< As in `Forecast`.
  bool holds_ = false;    ///< As in `ContactNeeds`.
  double work_left_ = 0;  ///< Until the next choice.
  // Of the recent past, which fades with each choice.
  double collisions_ = 0;
  double duration_ = 0;
  double collision_rate_ = 0;  ///< That the last choice expected.
  // Of the epochs that leapfrog has planned since the last choice.
  double leapfrog_time_ = 0;
  double leapfrog_steps_ = 0;
  double heeded_ = 0;  ///< The events of this epoch.
};

}  // namespace

std::unique_ptr<Integrator> make_gravity_integrator(const Bodies& bodies, double tolerance,
                                                    std::optional<GravityMethod> method) {
  return std::make_unique<GravityIntegrator>(bodies, tolerance, method);
}

}  // namespace carom
