#include "core/motion/joint_series.hpp"

#include <algorithm>
#include <utility>

#include "core/motion/singularity.hpp"
#include "core/numbers/rough.hpp"

namespace carom {
namespace {

// Sizes in this file are compared as base-2 logarithms, where a root is a division.

constexpr auto kReciprocals = [] {
  std::array<double, kMaxTerms + 2> table{};
  for (std::size_t n = 1; n < table.size(); ++n) table[n] = 1.0 / static_cast<double>(n);
  return table;
}();

/// A step takes at most this share of the series' radius of convergence.
constexpr double kLog2ConvergenceShare = -1;

}  // namespace

JointSeries::JointSeries(const ErrorBudget& budget)
    : budget_(&budget),
      // The order that costs least for a given length of time grows with the digits wanted.
      most_terms_(static_cast<std::size_t>(
          std::clamp(2 - 0.385 * rough_log2(budget.tolerance()), 4.0, 22.0))) {}

EpochPlan JointSeries::plan(const Bodies& bodies, std::vector<Vec2> kicks, double longest,
                            double elapsed) {
  expect_like(horizon_ > 0 ? elapsed : 0);
  begin_series(bodies, kicks, longest);
  for (const Allowance& allowance : allowances_) longest = std::min(longest, allowance.longest);
  const double wanted = expected_ > 0 ? std::min(longest, 2.5 * expected_) : longest;
  horizon_ = std::min(longest, expand(wanted / unit_) * unit_);
  require_progress(bodies, horizon_, series_.gradients());
  return {.horizon = horizon_,
          .kicks = std::move(kicks),
          .terms = rounded_terms(horizon_ / unit_),
          .compensated = true,
          .work = 2 + bodies_.size() * bodies_.size() * term_count_ * (term_count_ + 8) / 2048,
          .heeds_changes = true};
}

double JointSeries::lasts_after(const Bodies& bodies, ChangedBody changed) const {
  if (changed.speed_change() == 0) return kInfinity;
  if (bodies.world().drag > 0) return 0;
  // The body strays from its planned path, which errs every velocity by gradient * change * t^2.
  const double allowed = allowances_[bodies.id_of(changed.body)].velocity;
  return std::sqrt(allowed / (2 * largest_gradient_ * changed.speed_change()));
}

void JointSeries::transfer(Archive& archive) {
  archive.transfer(expected_);
  archive.transfer(horizon_);
  archive.transfer(needs_all_, false, true);
}

/// Collisions cut most epochs of a gas short, and a short epoch needs few terms.
void JointSeries::expect_like(double elapsed) {
  needs_all_ &= elapsed >= horizon_;
  expected_ = elapsed >= horizon_
                  ? 2 * std::max(elapsed, std::min(expected_, 4 * elapsed))
                  : 0.75 * std::min(expected_ > 0 ? expected_ : elapsed, horizon_) + 0.25 * elapsed;
}

/// Starts the series and takes its first terms.
void JointSeries::begin_series(const Bodies& bodies, std::span<const Vec2> kicks, double longest) {
  const World& world = bodies.world();
  bodies_.resize(bodies.size());
  scaled_.resize(bodies.size() * most_terms_);
  for (BodyId id = 0; id < bodies.size(); ++id) {
    const Slot slot = bodies.slot_of(id);
    const Line& line = bodies.line(slot);
    bodies_[id] = {line.position,
                   line.residue,
                   kicks.empty() ? line.velocity : line.velocity + kicks[id],
                   bodies.pull(slot),
                   budget_->strength(id),
                   bodies.is_fixed(slot)};
  }
  const auto start = [&](double time_unit) {
    unit_ = power_of_two_below(std::clamp(time_unit, 0x1p-200, 0x1p200));
    series_.start(bodies_, world.softening, world.drag, unit_);
    std::ranges::copy(series_.next_terms(), scaled_.begin());
    largest_gradient_ = std::ranges::max(series_.gradients());
  };
  start(horizon_ > 0 ? horizon_ : longest);
  if (largest_gradient_ * unit_ * unit_ > 16) start(1 / std::sqrt(largest_gradient_));

  allowances_.resize(bodies.size());
  weights_.resize(bodies.size());
  for (BodyId id = 0; id < bodies.size(); ++id) {
    allowances_[id] = budget_->allowance(id, bodies_[id].velocity, series_.gradients()[id]);
    if (bodies_[id].fixed) allowances_[id].longest = kInfinity;
    weights_[id] = {1 / (allowances_[id].velocity * unit_), 1 / (allowances_[id].least * unit_)};
  }
}

/// Adds terms until the series holds for `wanted`, or has all it may. Returns how long it holds.
double JointSeries::expand(double wanted) {
  const std::size_t count = bodies_.size();
  const double log_wanted = rough_log2(wanted);
  const double log_position = rough_log2(allowances_.front().position);
  // Arcs hold terms in seconds, where the powers of the unit must not leave the range of doubles.
  const auto in_range = static_cast<std::size_t>(800 / (std::abs(rough_log2(unit_)) + 1));
  const std::size_t most = std::clamp<std::size_t>(in_range, 4, most_terms_ + 1) - 1;
  std::array<double, kMaxTerms + 2> sizes{};
  double log_step = -kInfinity;
  double previous = -kInfinity;
  for (term_count_ = 1;; ++term_count_) {
    if (term_count_ > 1) {
      std::ranges::copy(series_.next_terms(), &scaled_[(term_count_ - 1) * count]);
    }
    if (needs_all_ && term_count_ > 2 && term_count_ + 1 < most) continue;
    const int order = static_cast<int>(term_count_) + 1;
    double size = 0;
    double over_velocity = 0;
    double over_least = 0;
    double sum = 0;
    for (std::size_t id = 0; id < count; ++id) {
      const double term = max_norm(scaled_[(term_count_ - 1) * count + id]);
      size = std::max(size, term);
      over_velocity = std::max(over_velocity, term * weights_[id][0]);
      over_least = std::max(over_least, term * weights_[id][1]);
      sum += term;
    }
    if (!std::isfinite(sum)) {
      --term_count_;
      return log_step == -kInfinity ? 0 : rough_exp2(log_step - 0.1);
    }
    sizes[order] = rough_log2(size);
    const auto log_step_within = [order](double over_allowed) {
      return -rough_log2(order * over_allowed) * kReciprocals[order - 1];
    };
    double allowed = std::max(log_step_within(over_least),
                              std::min(log_step_within(over_velocity),
                                       (log_position - sizes[order]) * kReciprocals[order]));
    if (order >= 4 && size > 0) {  // Weak gravity has tiny terms even where they do not converge.
      const double radius = std::max((sizes[2] - sizes[order]) * kReciprocals[order - 2],
                                     (sizes[3] - sizes[order]) * kReciprocals[order - 3]);
      allowed = std::min(allowed, radius + kLog2ConvergenceShare);
    }
    // Symmetry can make every other term vanish, so the last two both count.
    if (order >= 4) log_step = std::min(allowed, previous);
    previous = allowed;
    if (log_step >= log_wanted || term_count_ == most) {
      needs_all_ = log_step < log_wanted;
      return rough_exp2(log_step - 0.1);
    }
  }
}

/// The terms in seconds, body by body, without the digits that a step of `step` units cannot show.
std::vector<Vec2> JointSeries::rounded_terms(double step) const {
  const std::size_t count = bodies_.size();
  std::vector<Vec2> terms(count * term_count_);
  const double per_step = 1 / step;
  const double per_unit = 1 / unit_;
  for (std::size_t id = 0; id < count; ++id) {
    double quantum = allowances_[id].rounding(step * unit_) * unit_;
    double to_seconds = per_unit;
    for (std::size_t k = 0; k < term_count_; ++k) {
      quantum *= per_step;
      to_seconds *= per_unit;
      terms[id * term_count_ + k] =
          rounded_term(scaled_[k * count + id], quantum * kReciprocals[k + 2]) * to_seconds;
    }
  }
  return terms;
}

}  // namespace carom
