#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/gravity/moving_sources.hpp"
#include "core/gravity/split_sources.hpp"
#include "core/motion/error_budget.hpp"
#include "core/motion/integrator.hpp"

namespace carom {

/// Mutual gravity by a Taylor series for each body, with a step of its own. When a step ends, the
/// next series comes from the arcs that all bodies are on. A close pass shortens only the steps of
/// those in it, and a collision only those of the bodies that would feel it.
///
/// Each epoch starts afresh, so a keyframe holds nothing of it.
class IndividualSeries {
 public:
  /// `budget` must outlive this.
  explicit IndividualSeries(const ErrorBudget& budget) : budget_(&budget) {}

  /// For a copy, which is to go by another budget.
  void use(const ErrorBudget& budget) { budget_ = &budget; }

  /// As `Integrator::plan`, for the velocities after `kicks`, which it passes on in the plan.
  /// If `splits`, series that are made together may share a far field.
  [[nodiscard]] EpochPlan plan(const Bodies& bodies, std::vector<Vec2> kicks, double longest,
                               bool splits);

  // As those of `Integrator`.
  void heed(const Bodies& bodies, std::span<const ChangedBody> changes);
  [[nodiscard]] double next_renewal() const { return next_renewal_; }
  [[nodiscard]] Renewals renew(const Bodies& bodies);

 private:
  /// The error of a body's velocity from collisions that its series does not know of: a parabola
  /// in the time since the latest of them.
  struct Disturbance {
    double error = 0;
    double rate = 0;
    double jerk = 0;
  };

  /// A change of velocity that the other series do not know of.
  struct Cause {
    BodyId id{};
    Vec2 position{};
    double size = 0;
    double growth = 0;  ///< What a change of acceleration adds to that each second.
    double bend = 0;    ///< What a change of jerk adds to `growth` each second.
  };

  struct Member {
    std::uint32_t place = 0;  ///< Among the sources.
    double began = 0;         ///< The offset of its latest series.
    double step = 0;          ///< How long that may be followed.
    double expiry = 0;        ///< How long it will be, if no collision cuts it short.
    double wanted = 0;        ///< The step that the next series should aim at.
    double gradient = 0;
    double allowed = 0;  ///< The error of velocity that its present arc may add.
    Disturbance disturbance{};
    bool is_held = false;  ///< Its island gives it its arcs, so it is due only when disturbed.
    std::size_t known_causes =
        0;  ///< How many of `causes_` came before the arc of one that is held.
  };

  /// A series in the making.
  struct Draft {
    BodyId id{};
    Terms terms{};
    double reach = 0;     ///< The step that it could have had.
    double quantum = 0;   ///< Of the velocity that each term adds.
    double coarsest = 0;  ///< The largest quantum that it may be given instead.
    /// The error of its velocity, over the allowed and over gradient * step^2, if the arcs that it
    /// was made from differ from the new ones as much as its own does.
    double unsettled = 0;
    bool lacks_terms = false;
    bool is_split = false;  ///< Its far field is from the multipole method.
  };

  /// What holds for every draft of a pass.
  struct Pass {
    double longest = 0;
    std::uint32_t most_terms = 0;
    std::optional<SplitSources> split{};
  };

  void arrange_sources(const Bodies& bodies, std::span<const Vec2> kicks = {});
  void load_source(const Bodies& bodies, BodyId id, Vec2 kick = {});
  void make_series(const Bodies& bodies, double longest, std::uint32_t most_terms);
  [[nodiscard]] std::optional<SplitSources> split_sources(double longest,
                                                          std::uint32_t most_terms) const;
  [[nodiscard]] double negligible_for(BodyId id, double step) const;
  void redraft(const Bodies& bodies, Draft& draft, const Pass& pass);
  [[nodiscard]] RenewedArc finish(const Bodies& bodies, const Draft& draft);
  [[nodiscard]] double median_step() const;
  [[nodiscard]] std::uint64_t take_work();

  const ErrorBudget* budget_;
  MovingSources sources_;
  bool splits_ = false;
  double present_ = 0;  ///< The offset that the sources have been moved to.
  Table<BodyId, Member> members_;
  std::vector<double> dues_;     ///< By index: the offset of each body's next renewal.
  std::vector<BodyId> changed_;  ///< Their arcs are newer than their sources'.
  double next_renewal_ = kInfinity;
  double heeded_at_ = 0;  ///< The offset of the latest collision.
  /// The largest gradient * step^2: what share of an error in one arc comes back in another.
  double coupling_ = 0;
  std::uint64_t renewals_ = 0;  ///< In this epoch.
  std::uint64_t arrange_at_ = 0;
  std::uint64_t pairs_ = 0;  ///< That have not been counted as work.
  std::vector<Cause> causes_;
  std::vector<Draft> drafts_;
  std::vector<Draft*> unsettled_;
  std::vector<RenewedArc> arcs_;
  std::vector<Slot> disturbed_held_;
};

}  // namespace carom
