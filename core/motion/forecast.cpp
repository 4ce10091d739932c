#include "core/motion/forecast.hpp"

#include <algorithm>
#include <numbers>
#include <vector>

#include "core/gravity/moving_sources.hpp"
#include "core/gravity/multipole.hpp"
#include "core/gravity/split_sources.hpp"
#include "core/numbers/quantile.hpp"
#include "core/numbers/rough.hpp"

namespace carom {
namespace {

// Costs in nanoseconds, fitted to the scenes of the benchmark.
constexpr double kEpochCost = 1000;
constexpr double kFieldCost = 2500;  ///< To set up.
constexpr double kFieldPairCost = 0.7;
constexpr double kLineCost = 120;  ///< For a body to take one as an epoch opens.
constexpr double kParabolaCost = 250;
constexpr double kTermCost = 45;  ///< Likewise, for each term of a series.
constexpr double kRenewalCost = 1300;
constexpr double kStraightCollisionCost = 300;
constexpr double kCurvedCollisionCost = 2000;
constexpr double kHeedCost = 10;  ///< For each body, at each collision.

/// Of one pair of a joint series. Its terms are kept, and are slower once they outgrow the cache.
double joint_pair_cost(double terms, double pairs) {
  constexpr double kCacheBytes = 1e6;
  const double bytes = 32 * terms * pairs;
  return 0.14 * terms * (terms + 8) * (1 + 2 * bytes / (bytes + 4 * kCacheBytes));
}

/// Of one source in the series of one body.
double individual_pair_cost(double terms) { return 2 + 0.1 * terms * terms; }

/// The mean disturbance by collisions is mostly due to the few that are near, so a body is renewed
/// less often than it suggests.
constexpr double kHeavyTail = 0.3;

/// Where an arc's error comes back through the others', by gradient * step^2 above `kCoupled`, the
/// series after a collision take this many passes more.
constexpr double kCoupled = 1e-6;
constexpr double kExtraPasses = 1.5;

/// The series that open an epoch take about this many passes more.
constexpr double kOpeningPasses = 5;

/// A joint series ends for the most disturbed body, which is this many times as often as a typical.
constexpr double kWorstDisturbed = 8;

/// Steps are so much shorter than an orbit that an error of position binds only at a high power.
constexpr double kPositionPower = 64;

/// About this many pairs are looked at, and the pairs of at least `kLeastSamples` bodies.
constexpr std::uint32_t kSampledPairs = 16'384;
constexpr std::uint32_t kLeastSamples = 12;

std::size_t samples_among(std::size_t candidates, const Bodies& bodies) {
  return std::min<std::size_t>(candidates, std::max(kSampledPairs / bodies.size(), kLeastSamples));
}

/// After this many, sampling stops as soon as the sampled bodies alone cost more than leapfrog.
constexpr std::uint32_t kFirstSamples = 2;

/// A source limits the step unless what it gives is this many bits below the allowed error.
constexpr double kUnfeltBits = 20;

/// The share of a far field's span that a step takes, so as to end at a round time.
constexpr double kSpanShare = 0.75;

/// How the series of a body falls off. Each source's falls as (step / time)^order, where `time` is
/// that in which it passes or turns.
class Falloff {
 public:
  /// `allowed` is an error of velocity.
  void measure(const Bodies& bodies, const ErrorBudget& budget, BodyId id, double allowed) {
    const Line& own = bodies.line(bodies.slot_of(id));
    const double softening = bodies.world().softening;
    const double log_allowed = rough_log2(allowed);
    sources_.clear();
    for (BodyId other = 0; other < bodies.size(); ++other) {
      const Line& line = bodies.line(bodies.slot_of(other));
      const double squared = length_squared(line.position - own.position) + softening * softening;
      if (other == id || squared == 0) continue;
      const double log_distance = rough_log2(squared) / 2;
      const double log_pull = rough_log2(std::abs(budget.strength(other))) - 2 * log_distance;
      const double log_speed = rough_log2(length_squared(line.velocity - own.velocity)) / 2;
      const double log_time = std::min(log_distance - log_speed, (log_distance - log_pull) / 2);
      sources_.push_back({log_time, log_pull + log_time - log_allowed});
    }
  }

  /// The step that a series of so many terms allows.
  [[nodiscard]] double step(double terms) const {
    double log_step = kInfinity;
    for (const auto& [log_time, bits] : sources_) {
      if (bits > -kUnfeltBits)
        log_step = std::min(log_step, log_time - std::max(1.0, bits / (terms - 1)));
    }
    return rough_exp2(log_step);
  }

  /// Calls `visit` with the number of terms that each source needs over a step.
  template <class Visit>
  void for_terms(double step, double most, Visit visit) const {
    const double log_step = rough_log2(step);
    for (const auto& [log_time, bits] : sources_) {
      visit(std::clamp(bits / std::max(log_time - log_step, 1.0) + 1, 2.0, most));
    }
  }

 private:
  struct Source {
    double log_time;
    double bits;  ///< By which the velocity that it gives in that time exceeds the allowed error.
  };
  std::vector<Source> sources_;
};

/// What the renewals of the sampled bodies cost if they share far fields. That makes each cheaper,
/// but cuts all steps to the time in which the quickest bodies leave their cells.
class SplitCost {
 public:
  explicit SplitCost(const Bodies& bodies) : bodies_(&bodies) {
    // By index, since a resumed run may have its slots in another order.
    for (BodyId id = 0; id < bodies.size(); ++id) {
      mean_velocity_ +=
          bodies.line(bodies.slot_of(id)).velocity / static_cast<double>(bodies.size());
    }
  }

  /// Takes in a body that would be renewed at `rate`, at a cost of `each`.
  void add(BodyId id, double acceleration, double rate, double each) {
    const Line& own = bodies_->line(bodies_->slot_of(id));
    squares_.clear();
    for (Slot slot{}; slot < bodies_->end(); ++slot) {
      squares_.push_back(length_squared(bodies_->line(slot).position - own.position));
    }
    const double radius = std::sqrt(
        quantile(squares_, static_cast<double>(SplitSources::kTypicalLeaf) / bodies_->size()));
    span_ = std::min(span_, SplitSources::typical_span(
                                radius, max_norm(own.velocity - mean_velocity_), acceleration));
    samples_.push_back({rate, each});
  }

  /// Infinite if there are no samples.
  [[nodiscard]] double total() const {
    double sum = samples_.empty() ? kInfinity : 0;
    for (const auto& [rate, each] : samples_)
      sum += each * std::max(rate, 1 / (kSpanShare * span_));
    return sum;
  }

 private:
  struct Sample {
    double rate;
    double each;
  };

  const Bodies* bodies_;
  Vec2 mean_velocity_{};
  double span_ = kInfinity;
  std::vector<Sample> samples_;
  std::vector<double> squares_;
};

double leapfrog_cost(double count, const Leapfrog::Step& step, const Outlook& outlook,
                     double cuts) {
  // The multipole method costs a body as much as the direct sum does where they draw level.
  const auto level = static_cast<double>(plan_multipole(step.field_error).least_count);
  const double each =
      kFieldPairCost * std::min(count, level) + (step.straight ? kLineCost : kParabolaCost);
  return (kEpochCost + kFieldCost + count * each) * (1 / outlook.leapfrog_step + cuts) +
         outlook.collision_rate * (step.straight ? kStraightCollisionCost : kCurvedCollisionCost);
}

}  // namespace

// A disc sweeps an area of 2 * reach * speed a second, where the reach is the sum of two radii.
// Each disc within `near` of it adds 1 / (pi * near^2) to the density there.
double kinetic_collision_rate(const Bodies& bodies) {
  constexpr double kNearReaches = 8;
  const std::size_t samples = samples_among(bodies.size(), bodies);
  double sum = 0;
  for (std::size_t k = 0; k < samples; ++k) {
    const Slot own =
        bodies.slot_of(BodyId(static_cast<std::uint32_t>(k * bodies.size() / samples)));
    if (!bodies.is_solid_disc(own)) continue;
    for (BodyId id = 0; id < bodies.size(); ++id) {
      const Slot other = bodies.slot_of(id);
      const double near = kNearReaches * (bodies.radius(own) + bodies.radius(other));
      const Vec2 way = bodies.line(other).position - bodies.line(own).position;
      if (!bodies.is_solid_disc(other) || !(length_squared(way) < near * near)) continue;
      const double speed = length(bodies.line(other).velocity - bodies.line(own).velocity);
      sum += 2 * speed / (std::numbers::pi * kNearReaches * near);
    }
  }
  return sum / static_cast<double>(samples) * bodies.size() / 2;
}

Forecast forecast(const Bodies& bodies, const ErrorBudget& budget, const Leapfrog::Survey& survey,
                  const Outlook& outlook) {
  const auto count = static_cast<double>(bodies.size());
  // Under drag every collision ends the arcs of its bodies, and so any epoch that all share.
  const double cuts = bodies.world().drag > 0 ? outlook.collision_rate : 0;
  const double leapfrog = leapfrog_cost(count, survey.step, outlook, cuts);
  std::vector<BodyId> moving;
  for (BodyId id = 0; id < bodies.size(); ++id) {
    const Slot slot = bodies.slot_of(id);
    if (!bodies.is_fixed(slot) && !bodies.is_still(slot)) moving.push_back(id);
  }
  const std::size_t samples = samples_among(moving.size(), bodies);

  // Collisions come all the time, each with a change of about a typical speed.
  const double stirring = 4 * outlook.collision_rate / count * bodies.frame().typical_speed;
  Falloff falloff;
  const bool may_split = SplitSources::may_pay(bodies.size(), moving.size());
  SplitCost split(bodies);
  double unsplit = 0;
  double disturbances = 0;
  double individual = 0;
  double joint_rate = 1 / outlook.longest + cuts;
  double joint_terms = 3;
  std::size_t taken = 0;
  for (; taken < samples && !(taken >= kFirstSamples && individual > leapfrog); ++taken) {
    const BodyId id = moving[taken * moving.size() / samples];
    const double gradient = survey.field.gradients[id];
    const Allowance allowance =
        budget.allowance(id, bodies.line(bodies.slot_of(id)).velocity, gradient);
    const double longest = std::min(outlook.longest, allowance.longest);
    const double allowed =
        allowance.over(std::min(longest, 1 / std::sqrt(gradient)), kPositionPower);
    falloff.measure(bodies, budget, id, allowed);
    const double disturbed =
        2 * cuts / count +
        std::min(outlook.collision_rate,
                 kHeavyTail * rough_root(stirring * gradient / (6 * allowed), 3));

    const double own_rate = 1 / std::min(longest, falloff.step(kMaxSourceTerms));
    const double rate = own_rate + disturbed;
    double direct = 0;
    falloff.for_terms(1.5 / rate, kMaxSourceTerms,
                      [&](double terms) { direct += individual_pair_cost(terms); });
    const double passes = 1 + (gradient > kCoupled * rate * rate ? kExtraPasses : 0);
    disturbances += (kRenewalCost + direct) * passes * disturbed;
    const double undisturbed = own_rate + kOpeningPasses / outlook.longest;
    unsplit += (kRenewalCost + direct) * undisturbed;
    if (may_split) {  // Renewals that no collision causes come together.
      const double acceleration = max_norm(survey.field.accelerations[id]);
      const double field_error = allowed * rate / acceleration;
      const double share = std::min(1.0, SplitSources::typical_pairs(count, field_error) / count);
      split.add(id, acceleration, undisturbed, kRenewalCost + share * direct);
    }
    individual = disturbances + std::min(unsplit, split.total());

    const double step = std::min(longest, falloff.step(outlook.joint_terms));
    joint_rate = std::max(joint_rate,
                          1 / step + std::min(outlook.collision_rate, kWorstDisturbed * disturbed));
    falloff.for_terms(2 / joint_rate, outlook.joint_terms,
                      [&](double terms) { joint_terms = std::max(joint_terms, terms + 2); });
  }
  individual *= static_cast<double>(moving.size()) / static_cast<double>(taken);

  joint_terms = std::min(joint_terms, outlook.joint_terms);
  const double pairs = count * (count - 1) / 2;
  const double joint = joint_rate * (kEpochCost + pairs * joint_pair_cost(joint_terms, pairs) +
                                     count * (kLineCost + kTermCost * joint_terms));
  const double collisions = outlook.collision_rate * kCurvedCollisionCost;
  // Beyond the sample's reach the closest pair is unknown, and the terms would fill the memory.
  const bool fits = pairs <= 16.0 * kSampledPairs;
  return {{fits ? joint + collisions : kInfinity,
           individual + collisions + outlook.collision_rate * count * kHeedCost, leapfrog},
          16 + bodies.size() * (1 + taken / 8),
          split.total() < unsplit};
}

}  // namespace carom
