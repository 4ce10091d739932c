#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/gravity/series.hpp"
#include "core/motion/error_budget.hpp"
#include "core/motion/integrator.hpp"

namespace carom {

/// Mutual gravity by one Taylor series of all the bodies, which each epoch begins anew. It takes
/// each pair once and reaches high orders, but everybody pays for the closest pass.
class JointSeries {
 public:
  /// `budget` must outlive this.
  explicit JointSeries(const ErrorBudget& budget);

  /// For a copy, which is to go by another budget.
  void use(const ErrorBudget& budget) { budget_ = &budget; }

  /// The most higher terms that it gives an arc.
  [[nodiscard]] std::size_t most_terms() const { return most_terms_; }

  /// As `Integrator::plan`, for the velocities after `kicks`, which it passes on in the plan.
  [[nodiscard]] EpochPlan plan(const Bodies& bodies, std::vector<Vec2> kicks, double longest,
                               double elapsed);

  /// How much longer the plan keeps the tolerance after a change.
  [[nodiscard]] double lasts_after(const Bodies& bodies, ChangedBody changed) const;

  /// Drops what it has learnt of the length of epochs, after those of another method.
  void forget() { expected_ = horizon_ = 0; }

  void transfer(Archive& archive);

 private:
  void expect_like(double elapsed);
  void begin_series(const Bodies& bodies, std::span<const Vec2> kicks, double longest);
  [[nodiscard]] double expand(double wanted);
  [[nodiscard]] std::vector<Vec2> rounded_terms(double step) const;

  const ErrorBudget* budget_;
  std::size_t most_terms_;
  double expected_ = 0;     ///< The length of a recent epoch; 0 before the first.
  double horizon_ = 0;      ///< Of the last plan.
  bool needs_all_ = false;  ///< The last plan took every order, so the lower ones need no test.

  GravitySeries series_;
  std::vector<SeriesBody> bodies_;
  double unit_ = 1;
  std::vector<Vec2> scaled_;  ///< Order by order, in powers of t / `unit_`.
  std::size_t term_count_ = 0;
  std::vector<Allowance> allowances_;
  /// For each body, the inverses of its `velocity` and `least` in lengths per `unit_`.
  std::vector<std::array<double, 2>> weights_;
  double largest_gradient_ = 0;
};

}  // namespace carom
