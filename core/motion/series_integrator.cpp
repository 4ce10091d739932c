#include <algorithm>
#include <array>

#include "core/gravity/series.hpp"
#include "core/motion/integrator.hpp"
#include "core/motion/singularity.hpp"
#include "core/numbers/rough.hpp"

namespace carom {
namespace {

// Sizes in this file are compared as base-2 logarithms, where a root is a division.

/// Truncation errs the same way at every step, so it is kept well below one rounding.
constexpr double kLog2Negligible = -55;

constexpr auto kReciprocals = [] {
  std::array<double, kMaxTerms + 2> table{};
  for (std::size_t n = 1; n < table.size(); ++n) table[n] = 1.0 / static_cast<double>(n);
  return table;
}();

/// A step takes at most this share of the series' radius of convergence.
constexpr double kLog2ConvergenceShare = -1;

/// Each term is rounded to this share of the error that it may add.
constexpr double kRoundingShare = 1.0 / 64;

class SeriesIntegrator final : public Integrator {
 public:
  explicit SeriesIntegrator(double tolerance)
      : tolerance_(std::max(tolerance, kEpsilon)),
        // The order that costs least for a given length of time grows with the digits wanted.
        most_terms_(
            static_cast<std::size_t>(std::clamp(2 - 0.385 * rough_log2(tolerance_), 4.0, 22.0))) {}

  EpochPlan plan(const Bodies& bodies, double longest, double elapsed) override {
    expect_like(elapsed);
    begin_series(bodies, longest);
    const double wanted = expected_ > 0 ? std::min(longest, 2.5 * expected_) : longest;
    const double step = expand(bodies, wanted / unit_);
    EpochPlan plan{.horizon = std::min(longest, step * unit_), .heeds_changes = true};
    if (!(plan.horizon > bodies.frame().start.high * kEpsilon / 1024)) {
      throw_singularity(bodies, series_.gradients());
    }
    plan.terms = rounded_terms(plan.horizon / unit_);
    plan.work = 2 + bodies.size() * bodies.size() * term_count_ * (term_count_ + 8) / 2048;
    horizon_ = plan.horizon;
    return plan;
  }

  [[nodiscard]] double lasts_after(const Bodies& bodies, ChangedBody changed) const override {
    if (changed.speed_change() == 0) return kInfinity;
    if (bodies.world().drag > 0) return 0;
    // The body strays from its planned path, which errs every velocity by gradient * change * t^2.
    const double budget = tolerance_ * speeds_[bodies.id_of(changed.body)];
    return std::sqrt(budget / (largest_gradient_ * changed.speed_change())) / 4;
  }

  void transfer(Archive& archive) override {
    archive.transfer(expected_);
    archive.transfer(horizon_);
    archive.transfer(needs_all_, false, true);
  }

 private:
  /// Collisions cut most epochs of a gas short, and a short epoch needs few terms.
  void expect_like(double elapsed) {
    needs_all_ &= elapsed >= horizon_;
    expected_ =
        elapsed >= horizon_
            ? 2 * std::max(elapsed, std::min(expected_, 4 * elapsed))
            : 0.75 * std::min(expected_ > 0 ? expected_ : elapsed, horizon_) + 0.25 * elapsed;
  }

  /// Starts the series and takes its first terms.
  void begin_series(const Bodies& bodies, double longest) {
    const World& world = bodies.world();
    bodies_.resize(bodies.size());
    scaled_.resize(bodies.size() * most_terms_);
    for (BodyId id = 0; id < bodies.size(); ++id) {
      const Slot slot = bodies.slot_of(id);
      const Line& line = bodies.line(slot);
      bodies_[id] = {line.position,
                     line.residue,
                     line.velocity,
                     bodies.pull(slot),
                     world.gravity_constant * bodies.body(slot).mass,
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

    // Each body's errors are measured against its own speed, or if it is slow, against the speed
    // at which it would cross a radius while its forces change.
    speeds_.resize(bodies.size());
    weights_.resize(bodies.size());
    const double size = bodies.typical_size();
    for (BodyId id = 0; id < bodies.size(); ++id) {
      const double stirred =
          series_.gradients()[id] * size * size + max_norm(bodies_[id].pull) * size;
      speeds_[id] = std::max({max_norm(bodies_[id].velocity), std::sqrt(stirred), 0x1p-500});
      weights_[id] = 1 / (speeds_[id] * unit_);
    }
  }

  /// The log of the step over which the term of s^order stays within the tolerance, given the logs
  /// of its largest size, absolute and relative to its body's speed.
  [[nodiscard]] double log_step_for(int order, double size, double relative, double length) const {
    const double velocity = relative + rough_log2(order);
    const double to_rounding = (kLog2Negligible - velocity) * kReciprocals[order - 1];
    const double tolerance = rough_log2(tolerance_ / 8);
    const double to_tolerance = std::min((tolerance - velocity) * kReciprocals[order - 1],
                                         (tolerance + length - size) * kReciprocals[order]);
    return std::max(to_rounding, to_tolerance);
  }

  /// Adds terms until the series holds for `wanted`, or has all it may. Returns how long it holds.
  double expand(const Bodies& bodies, double wanted) {
    const std::size_t count = bodies.size();
    const double log_wanted = rough_log2(wanted);
    const double log_length = rough_log2(bodies.typical_size());
    // Arcs hold terms in seconds, where the powers of the unit must not leave the range of doubles.
    const auto in_range = static_cast<std::size_t>(800 / (std::abs(rough_log2(unit_)) + 1));
    const std::size_t most = std::clamp<std::size_t>(in_range, 4, most_terms_ + 1) - 1;
    std::array<double, kMaxTerms + 2> sizes{};
    double log_step = -kInfinity;
    double previous = -kInfinity;
    for (term_count_ = 1;; ++term_count_) {
      if (term_count_ > 1)
        std::ranges::copy(series_.next_terms(), &scaled_[(term_count_ - 1) * count]);
      if (needs_all_ && term_count_ > 2 && term_count_ + 1 < most) continue;
      const int order = static_cast<int>(term_count_) + 1;
      double size = 0;
      double relative = 0;
      double sum = 0;
      for (std::size_t id = 0; id < count; ++id) {
        const double term = max_norm(scaled_[(term_count_ - 1) * count + id]);
        size = std::max(size, term);
        relative = std::max(relative, term * weights_[id]);
        sum += term;
      }
      if (!std::isfinite(sum)) {
        --term_count_;
        return log_step == -kInfinity ? 0 : rough_exp2(log_step - 0.1);
      }
      sizes[order] = rough_log2(size);
      double allowed = log_step_for(order, sizes[order], rough_log2(relative), log_length);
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

  /// The terms in seconds, body by body, without the digits that a step of `step` units cannot
  /// show.
  [[nodiscard]] std::vector<Vec2> rounded_terms(double step) const {
    const std::size_t count = bodies_.size();
    std::vector<Vec2> terms(count * term_count_);
    const double share = kRoundingShare * std::max(kEpsilon, tolerance_ / 1024) * unit_;
    const double per_step = 1 / step;
    const double per_unit = 1 / unit_;
    double scale = share;
    double to_seconds = per_unit;
    for (std::size_t k = 0; k < term_count_; ++k) {
      scale *= per_step;
      to_seconds *= per_unit;
      const double quantum = scale * kReciprocals[k + 2];
      for (std::size_t id = 0; id < count; ++id) {
        const double multiple = power_of_two_below(std::min(quantum * speeds_[id], 0x1p900));
        const Vec2 term = scaled_[k * count + id];
        terms[id * term_count_ + k] =
            Vec2{round_to_multiple(term.x, multiple), round_to_multiple(term.y, multiple)} *
            to_seconds;
      }
    }
    return terms;
  }

  double tolerance_;
  std::size_t most_terms_;
  double expected_ = 0;     ///< The length of a recent epoch; 0 before the first.
  double horizon_ = 0;      ///< Of the last plan.
  bool needs_all_ = false;  ///< The last plan took every order, so the lower ones need no test.

  GravitySeries series_;
  std::vector<SeriesBody> bodies_;
  double unit_ = 1;
  std::vector<Vec2> scaled_;  ///< Order by order, in powers of t / `unit_`.
  std::size_t term_count_ = 0;
  std::vector<double> speeds_;
  std::vector<double> weights_;
  double largest_gradient_ = 0;
};

}  // namespace

std::unique_ptr<Integrator> make_series_integrator(double tolerance) {
  return std::make_unique<SeriesIntegrator>(tolerance);
}

}  // namespace carom
