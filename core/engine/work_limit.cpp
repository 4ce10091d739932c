#include "core/engine/work_limit.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

constexpr std::uint64_t kSlice = 1U << 15;

/// A run may begin with a burst, such as a break, and one that loses energy may come to rest and
/// then cost nothing. So each gets this much work, a second's or several, before it is refused.
constexpr double kPatience = 2e6;
constexpr double kDissipativePatience = 1e7;
constexpr double kPatiencePerBody = 8;

/// The start solves every island once, however long the run, so it tells nothing of the rate. This
/// is above the cost of the largest islands that are solved directly.
constexpr double kStartPerBody = 1e4;

/// A run that loses energy, and is over the limit by no more than `kNearMiss` times, may well be a
/// large pile with a late end. It gets longer still to settle.
constexpr double kNearMiss = 1000;
constexpr double kNearMissPatience = 1e8;

/// An estimate this many times below the limit is trusted at once.
constexpr double kSafeMargin = 100;

/// A run that has become this many times as slow as at first is put down to tight pairs.
constexpr double kTightPairSlowdown = 50;

std::string two_digits(double number) {
  std::array<char, 32> text{};
  const auto written =
      std::to_chars(text.begin(), text.end(), number, std::chars_format::general, 2);
  return {text.begin(), written.ptr};
}

/// "; gravity takes less work with ...", or nothing if no setting would help.
std::string cheaper_gravity(const Scene& scene, const GravitySettings& settings) {
  constexpr double kLoose = 1e-6;
  constexpr double kLoosest = 1e-2;
  if (!has_mutual_gravity(scene)) return {};
  std::string ways;
  if (const std::optional<double> softening = helpful_softening(scene)) {
    ways.append(settings.softening).append(" ").append(one_digit_text(*softening));
  }
  if (const double tolerance = effective_tolerance(scene); tolerance < kLoosest / 2) {
    ways.append(ways.empty() ? "" : ", or with ").append(settings.tolerance).append(" ");
    ways.append(one_digit_text(std::clamp(100 * tolerance, kLoose, kLoosest)));
  }
  return ways.empty() ? ways : "; gravity takes less work with " + ways;
}

}  // namespace

WorkLimit::WorkLimit(const Scene& scene, const Goal& end, MaxWork max_work)
    : scene_(&scene),
      end_(end),
      max_work_(max_work),
      may_settle_(is_dissipative(scene)),
      patience_((may_settle_ ? kDissipativePatience : kPatience) +
                kPatiencePerBody * static_cast<double>(scene.bodies.size())),
      slice_end_(max_work.units < kSlice
                     ? static_cast<std::uint64_t>(std::max(max_work.units, 0.0)) + 1
                     : kSlice) {}

Stop WorkLimit::advance(Simulator& simulator, const Goal& goal) {
  Stop stop{};
  try {
    stop = simulator.advance({goal.until, goal.listed, slice_end_});
  } catch (const SingularityError& error) {
    throw WedgedError(error.message_for(max_work_.gravity));
  }
  if (simulator.work() < slice_end_) return stop;
  slice_end_ = simulator.work() + kSlice;
  const bool has_ended = stop != Stop::work && goal.until == end_.until;
  if (!has_ended) {
    judge({static_cast<double>(simulator.work()), std::max(simulator.time(), 0.0),
           static_cast<double>(simulator.progress().listed)});
  }
  return stop;
}

void WorkLimit::judge(const Mark& now) {
  const bool is_starting =
      now.time == 0 && now.work < kStartPerBody * static_cast<double>(scene_->bodies.size());
  if (!first_ || is_starting) {
    if (now.work > max_work_.units) refuse(now, estimate({}, now));
    first_ = older_ = newer_ = now;
    return;
  }
  if (now.work >= 2 * newer_.work) {
    older_ = newer_;
    newer_ = now;
  }
  const double at_recent_rate = estimate(older_, now);
  fraction_done_ = now.work / at_recent_rate;
  check_for_tight_pairs(now, at_recent_rate);
  // The kinder of two rates, so that neither a slow start nor a passing burst refuses a run.
  const double work = std::min(at_recent_rate, estimate(*first_, now));
  const double since_start = now.work - first_->work;
  if (work <= max_work_.units) {
    accepted_ = accepted_ || since_start >= patience_ || work * kSafeMargin <= max_work_.units;
    return;
  }
  const bool is_near_miss = may_settle_ && work <= kNearMiss * max_work_.units;
  const double patience = std::max(patience_, is_near_miss ? kNearMissPatience : 0);
  if (since_start >= patience || now.work > max_work_.units) refuse(now, work);
}

/// The work of the whole run, if it goes on as it has since `from`.
double WorkLimit::estimate(const Mark& from, const Mark& now) const {
  const auto repeats = [](double left, double done) { return done > 0 ? left / done : kInfinity; };
  double ahead = repeats(end_.until - now.time, now.time - from.time);
  if (end_.listed != Goal::kNoLimit) {
    const double left = static_cast<double>(end_.listed) - now.listed;
    ahead = std::min(ahead, repeats(left, now.listed - from.listed));
  }
  return now.work + std::max(ahead, 0.0) * (now.work - from.work);
}

void WorkLimit::check_for_tight_pairs(const Mark& now, double work) const {
  if (max_work_.units != kDefaultMaxWork) return;
  if (std::min(now.work, work - now.work) < max_work_.on_tight_pairs) return;
  const double slowdown =
      (now.work - older_.work) / (now.time - older_.time) * (first_->time / first_->work);
  if (!(slowdown > kTightPairSlowdown)) return;
  const std::optional<double> softening = helpful_softening(*scene_);
  if (!softening) return;
  throw WorkLimitError(outlook(now, work) + ", since close passes have made it " +
                       one_digit_text(slowdown) +
                       " times as slow as at first; soften gravity with " +
                       std::string(max_work_.gravity.softening) + " " + one_digit_text(*softening) +
                       ", or set a limit of your own with " + std::string(max_work_.setting));
}

void WorkLimit::refuse(const Mark& now, double work) const {
  throw WorkLimitError(outlook(now, work) + ", over the limit of " + two_digits(max_work_.units) +
                       " (a unit is about one collision); " + std::string(max_work_.setting) +
                       " lifts the limit" + cheaper_gravity(*scene_, max_work_.gravity));
}

std::string WorkLimit::outlook(const Mark& now, double work) const {
  const std::string goal = end_.until < kInfinity          ? "time " + number_text(end_.until)
                           : end_.listed != Goal::kNoLimit ? "event " + std::to_string(end_.listed)
                                                           : "the end";
  const std::string amount =
      std::isfinite(work) ? "an estimated " + two_digits(work) : "more than can be estimated in";
  return "stopped at time " + number_text(now.time) + ": to reach " + goal + " would take " +
         amount + " units of work";
}

}  // namespace carom
