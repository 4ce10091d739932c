#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/engine/work_limit.hpp"
#include "core/trust/deviation.hpp"
#include "core/trust/event_watch.hpp"
#include "core/trust/pile_errors.hpp"

namespace carom {

/// The scene with the positions, velocities and masses of its moving bodies changed by up to so
/// many roundings, and the other way for a negative count. Zeros stay, and equal numbers stay
/// equal: discs on one line are there by design, and every program keeps them on it.
[[nodiscard]] Scene nudged(Scene scene, std::uint64_t seed, int roundings);

/// The scene's tolerance, or what weak gravity can add to a step at all, if that is less. Only a
/// tolerance well below this changes the run.
[[nodiscard]] double felt_tolerance(const Scene& scene);

/// The indices of the queries that have an answer, by time.
[[nodiscard]] std::vector<std::size_t> answerable_queries(const Scene& scene);

/// How far the runs of an ensemble have parted, for one body.
struct Spread {
  BodyState state{};         ///< In the scene's own run.
  BodyState best{};          ///< In the tighter run, if there is one; else the same.
  Deviation by_chaos{};      ///< The farthest that a nudged run is from `state`.
  Deviation by_tolerance{};  ///< From `state` to `best`.
  Deviation by_piles{};      ///< The steps of piles err alike in all the runs.
  bool is_absent = false;    ///< It is not in the world, in any of the runs.
};

struct EnsembleOptions {
  int pairs = 1;              ///< Of nudged runs. The two of a pair are nudged in opposite ways.
  int roundings = 1;          ///< The most that a nudge is.
  MaxWork max_work{};         ///< Of each run. More is an error.
  double budget = kInfinity;  ///< The work of all runs together, at which `walk` gives up.
  std::function<void(double)> on_progress{};
  EventWatch::Listener on_event{};  ///< Hears the events of the best run.
};

/// A scene's run beside nudged copies, which show what chaos does, and under mutual gravity beside
/// one at a hundredth of the tolerance, which shows what the tolerance does.
class Ensemble {
 public:
  /// `scene` must be valid, and outlive this.
  Ensemble(const Scene& scene, double end, EnsembleOptions options);

  /// Takes all runs towards the end. It calls `on_query` at the time of each of the scene's
  /// `queries`, which are sorted by time. At times 5% apart it calls `on_survey` with the queries
  /// still to come, and stops if that returns false. Throws what the scene's own run throws.
  void walk(std::span<const std::size_t> queries, const std::function<void(std::size_t)>& on_query,
            const std::function<bool(std::span<const std::size_t>)>& on_survey);

  /// Lets `on_event` hear what happens up to `time`, as far as the run gets. There are no spreads
  /// after this.
  void look_ahead(double time);

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] Spread spread(BodyId id) const;
  [[nodiscard]] std::span<const BodyId> moving() const { return moving_; }

  /// The largest root-mean-square speed so far.
  [[nodiscard]] double typical_speed() const { return speed_; }

  /// The larger of the two errors over the size of its vector. A position counts as no less than
  /// a typical radius, and a velocity as no less than a tenth of the typical speed.
  [[nodiscard]] double relative(Deviation error, const BodyState& state) const;

  /// The significant digits, up to 15, that a `relative` error leaves.
  [[nodiscard]] int digits(Deviation error, const BodyState& state) const;

  /// That of the tighter run, if there is one.
  [[nodiscard]] std::optional<double> tighter_tolerance() const { return tighter_; }

  [[nodiscard]] double work() const;

 private:
  struct Run {
    Simulator simulator;
    WorkLimit limit;
    bool mid_instant = false;  ///< It stopped for work, so it has no states to give.
    bool wedged = false;       ///< A rerun that a rounding wedges vouches for nothing.
  };

  [[nodiscard]] bool advance(double time);
  void note_speed(const std::function<Vec2(BodyId)>& velocity_of);

  /// The scene's own run is first. The tighter one, if any, and the nudged ones follow.
  [[nodiscard]] std::size_t best() const { return tighter_ ? 1 : 0; }

  const Scene& scene_;
  double end_;
  EnsembleOptions options_;
  double length_;
  std::optional<double> tighter_;
  PileErrors piles_;
  EventWatch watch_;
  double time_ = 0;
  double speed_ = 0;
  std::vector<BodyId> moving_;
  std::vector<Run> runs_;
};

}  // namespace carom
