#include "core/trust/trust.hpp"

#include <algorithm>
#include <array>

#include "core/trust/ensemble.hpp"

namespace carom {
namespace {

constexpr double kMargin = 2;  ///< For the reruns that were not made.

/// The tolerance is blamed where it errs this many times as much as chaos. Below that, the tighter
/// run differs by its roundings alone.
constexpr double kToBlame = 10;

/// Up to this relative error, two runs part in proportion to what first parted them.
constexpr double kLinear = 1e-2;

Deviation error_of_chaos(const Spread& spread) {
  return larger(kMargin * spread.by_chaos, spread.by_piles);
}

TrustedAnswer answer_of(const Ensemble& ensemble, const Spread& spread) {
  const Deviation chaos = error_of_chaos(spread);
  const Deviation error = larger(chaos, kMargin * spread.by_tolerance);
  const int digits = ensemble.digits(error, spread.state);
  const bool blames =
      ensemble.relative(error, spread.state) > kToBlame * ensemble.relative(chaos, spread.state);
  return {.exists = !spread.is_absent,
          .state = spread.state,
          .error = error,
          .typical_speed = ensemble.typical_speed(),
          .digits = digits,
          .lost_to_tolerance = blames ? ensemble.digits(chaos, spread.state) - digits : 0};
}

/// Of all the bodies that move, at one time.
struct Survey {
  bool most_are_lost = false;
  bool most_are_lost_to_chaos = false;
  double of_chaos = 0;  ///< The largest relative error that each cause gives a body.
  double of_tolerance = 0;
};

Survey survey(const Ensemble& ensemble) {
  Survey found;
  std::size_t lost = 0;
  std::size_t lost_to_chaos = 0;
  for (const BodyId id : ensemble.moving()) {
    const Spread spread = ensemble.spread(id);
    const TrustedAnswer answer = answer_of(ensemble, spread);
    lost += answer.digits == 0 ? 1 : 0;
    lost_to_chaos += answer.lost_to_chaos() == TrustedAnswer::kAllDigits ? 1 : 0;
    found.of_chaos = std::max(found.of_chaos, ensemble.relative(spread.by_chaos, spread.state));
    found.of_tolerance =
        std::max(found.of_tolerance, ensemble.relative(spread.by_tolerance, spread.state));
  }
  found.most_are_lost = 2 * lost > ensemble.moving().size();
  found.most_are_lost_to_chaos = 2 * lost_to_chaos > ensemble.moving().size();
  return found;
}

/// The largest power of ten up to `most`, or the tightest tolerance that there is.
double round_tolerance(double most) {
  constexpr std::array kPowers{1e-10, 1e-11, 1e-12, 1e-13, 1e-14, 1e-15, 1e-16, 1e-17};
  return *std::find_if(kPowers.begin(), kPowers.end() - 1,
                       [most](double power) { return power <= most; });
}

/// What one ensemble tells.
struct Assessment {
  TrustReport report;
  bool blames = false;  ///< The tolerance.
  double excess = 0;    ///< The most times that its error was that of chaos, while both were small.
  double work = 0;
};

Assessment assess(const Scene& scene, const TrustOptions& options, double budget) {
  const std::vector<std::size_t> order = answerable_queries(scene);
  TrustReport report{
      .answers = std::vector<TrustedAnswer>(scene.queries.size()),
      .end = std::max(options.until, order.empty() ? 0 : scene.queries[order.back()].time)};
  for (const std::size_t index : order) report.answers[index].exists = true;

  Ensemble ensemble(scene, report.end,
                    {.pairs = 2,
                     .roundings = 2,
                     .max_work = options.max_work,
                     .budget = budget,
                     .on_progress = options.on_progress});
  const auto answer = [&](std::size_t index) {
    return answer_of(ensemble, ensemble.spread(static_cast<BodyId>(scene.queries[index].body)));
  };
  const auto is_lost_to_chaos = [&](std::size_t index) {
    return answer(index).lost_to_chaos() == TrustedAnswer::kAllDigits;
  };
  // What friction brings to rest may regain digits that it had lost.
  const bool lost_for_good = !is_dissipative(scene);
  double excess = kInfinity;
  double peak_excess = 0;
  bool blames = false;
  ensemble.walk(
      order,
      [&](std::size_t index) {
        report.answers[index] = answer(index);
        blames |= report.answers[index].lost_to_tolerance > 0;
      },
      [&](std::span<const std::size_t> to_come) {
        const Survey found = survey(ensemble);
        if (found.most_are_lost && !report.horizon) {
          report.horizon = ensemble.time();
          blames |= !found.most_are_lost_to_chaos && excess > kToBlame;
        }
        if (found.most_are_lost_to_chaos && !report.chaos_horizon) {
          report.chaos_horizon = ensemble.time();
        }
        if (!report.horizon && found.of_tolerance < kLinear) {
          excess = found.of_tolerance / found.of_chaos;
          peak_excess = std::max(peak_excess, excess);
        }
        const bool all_told =
            to_come.empty() || (lost_for_good && std::ranges::all_of(to_come, is_lost_to_chaos));
        return !(report.chaos_horizon && all_told);
      });
  return {report, blames, excess < kInfinity ? peak_excess : excess, ensemble.work()};
}

/// Replaces what `own` has estimated of a better tolerance by what a run at it shows, as far as
/// that is cheap. A nudge can change a run's steps, and the tolerance then passes for chaos.
void try_out(Scene scene, double tolerance, const TrustOptions& options, Assessment& own) {
  constexpr double kBudget = 1e7;
  if (own.work > kBudget / 10) return;
  scene.world.tolerance = tolerance;
  try {
    const Assessment better = assess(scene, options, kBudget);
    for (std::size_t index = 0; index < scene.queries.size(); ++index) {
      TrustedAnswer& answer = own.report.answers[index];
      const TrustedAnswer& tried = better.report.answers[index];
      const int won = tried.digits + tried.lost_to_tolerance - answer.digits;
      // One digit may come or go by chance.
      if (tried.state && (won > 1 || answer.lost_to_tolerance > 0)) {
        answer.lost_to_tolerance = std::max(won, 0);
      }
      own.blames |= answer.lost_to_tolerance > 0;
    }
    if (own.blames && better.work <= kBudget)
      own.report.chaos_horizon = better.report.chaos_horizon;
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    // That run is refused, so the estimates stand.
  }
}

}  // namespace

TrustReport assess_trust(const Scene& scene, const TrustOptions& options) {
  constexpr double kSuspect = 1000;
  constexpr double kSpare = 30;  // Errors fall more slowly than the tolerance.
  Assessment own = assess(scene, options, kInfinity);
  if (!has_mutual_gravity(scene) || !(own.blames || own.excess > kSuspect)) return own.report;
  const double better =
      round_tolerance(felt_tolerance(scene) / std::max(own.excess, kToBlame) / kSpare);
  try_out(scene, better, options, own);
  if (own.blames) own.report.better_tolerance = better;
  return own.report;
}

}  // namespace carom
