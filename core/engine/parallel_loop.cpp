#include "core/engine/parallel_loop.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/base/parallel.hpp"
#include "core/engine/window_run.hpp"

namespace carom {
namespace {

// Amounts of work are for each body.

/// A part has about so many bodies of its own, or fewer to give each thread one.
constexpr double kUsualPart = 32768;
constexpr std::uint32_t kLeastPart = 4096;

/// The tiles are cut anew once the largest has grown by this factor.
constexpr double kMostImbalance = 1.25;

/// A part gives up at this many times the usual window.
constexpr double kMostOverwork = 2;

/// The first window only finds out how fast things go, and ends after this much work.
constexpr double kProbe = 0.25;

/// A window of less than this share of the planned length says nothing of that.
constexpr double kTellingShare = 0.05;

/// One in which nothing happens lowers the rate by no more than this factor.
constexpr double kMostSlowing = 16;

/// While the whole runs, this much of what is known of the parts' unevenness lasts for each unit.
constexpr double kUnevennessKept = 0.98;

/// A window that has been too long is halved, down to the least, and then recovers by steps.
constexpr double kLeastWindow = 0.25;
constexpr double kRecovery = 1.5;

/// The halo narrows by a share as the parts take new members. It widens by half the share of the
/// time that went into mending it, within a bound.
constexpr double kNarrowing = 0.04;
constexpr double kMostWidening = 0.2;
constexpr double kLeastHalo = 3;

/// Windows are given up once they have cost so many usual ones more than the whole would have. One
/// mending must not be enough.
constexpr double kMostLoss = 2.5;

/// Parts are made only if they promise to take less than this share of the time.
constexpr double kLeastPromise = 0.9;

/// After a failure the whole runs for a while: longer after each further one, and shorter again
/// with each window that pays.
constexpr double kFirstRest = 8;
constexpr double kRestGrowth = 4;
constexpr double kMostRest = 1024;

/// In usual windows.
constexpr double kGrace = 3;

/// Longer windows spread the cost of setting the parts up, but their events take memory.
double usual_window(std::uint32_t bodies) { return std::clamp(0x1p20 / bodies, 2.0, 4.0); }

/// In spacings. An error at the edge of such a halo seldom reaches a tile within the window,
/// however long their borders are.
double halo_for(double window, std::uint32_t bodies) {
  return 2 * window + std::max(4.0, std::bit_width(bodies) / 2.0 - 3.5);
}

/// How much dearer the work of the whole is than that of a part, which stays in the cache.
double cache_penalty(double bodies) {
  return std::clamp(0.9 + std::sqrt(bodies / kUsualPart) / 6, 1.0, 1.9);
}

/// What merging and encoding add to a unit of work; beside the whole, an idle core would encode.
/// The rest of the work is upkeep, which is dearer than an event, so this falls faster than their
/// share.
double recording_cost(double event_share) { return event_share * event_share; }

/// Whether the bodies are a gas: they fly, and affect each other only where they collide.
bool is_gas(const EventLoop& loop) {
  const Bodies& bodies = loop.state.bodies();
  const World& world = bodies.world();
  return bodies.frame().horizon < kInfinity && !loop.epoch_end.is_heeded() && !bodies.holds_any() &&
         !loop.responder.is_busy() && !loop.responder.wants_epoch() &&
         loop.responder.step_due() == kInfinity && world.drag == 0 && world.deceleration == 0 &&
         !bodies.scene().player && !bodies.has_sensors() && !bodies.tallies().counts_hits() &&
         !loop.state.listens();
}

}  // namespace

ParallelLoop::ParallelLoop(std::uint32_t bodies, std::optional<ForcedSplit> forced)
    : forced_(forced),
      usual_window_(forced && forced->window > 0 ? forced->window
                                                 : usual_window(std::max(bodies, 1U))),
      window_(usual_window_ / 2),
      halo_(forced && forced->halo > 0 ? forced->halo : halo_for(usual_window_, bodies)),
      rest_(forced ? usual_window_ : kFirstRest) {}

bool ParallelLoop::run(const EventLoop& loop, double limit, const Goal& goal) {
  const RunState& state = loop.state;
  const Bodies& bodies = state.bodies();
  if (part_count(bodies) < 2 || !loop.takes_shortcuts) return loop.run(limit, goal);
  const Progress& progress = state.recorder().progress();
  if (limit <= bodies.now() && !state.has_lists() && covered_epoch_ == progress.epochs) return true;

  // A window cannot stop at a count of events.
  const double most_events = rate_ > 0 ? kMostOverwork * window_ * bodies.size() : 0;
  if (loop.work < resume_at_ || limit < bodies.now() || !is_gas(loop) ||
      static_cast<double>(progress.listed) + most_events >= static_cast<double>(goal.listed)) {
    return run_whole(loop, limit, goal);
  }
  const double until = window_end(bodies, limit);
  if (!(until > bodies.now() || until == limit) || !would_pay(state, until - bodies.now())) {
    return run_whole(loop, limit, goal);
  }
  return run_window(loop, until, goal) && until == limit;
}

std::uint64_t ParallelLoop::grace(const Bodies& bodies) const {
  if (partition_.parts.empty()) return 0;
  return static_cast<std::uint64_t>(kGrace * usual_window_ * bodies.size());
}

std::uint32_t ParallelLoop::part_count(const Bodies& bodies) const {
  if (forced_) return forced_->parts;
  const std::uint32_t most = bodies.size() / kLeastPart;
  if (most < 2) return 1;
  const auto threads = static_cast<double>(usable_threads());
  const double each = std::max(std::round(bodies.size() / kUsualPart / threads), 1.0);
  return std::min(static_cast<std::uint32_t>(each * threads), most);
}

/// A forced split is tuned as if each part had a core.
std::size_t ParallelLoop::thread_count(std::size_t parts) const {
  return forced_ ? parts : std::min(usable_threads(), parts);
}

bool ParallelLoop::has_parts(const RunState& state) const {
  return !partition_.parts.empty() && partition_.layout == state.layout() && !state.has_lists();
}

/// The time up to `limit` is divided evenly. A window ends at a time that a user could ask for, so
/// that a stop there leaves nothing to run.
double ParallelLoop::window_end(const Bodies& bodies, double limit) const {
  const double left = limit - bodies.now();
  const double windows = std::ceil(left * rate_ * unevenness_ / window_ - 0.25);
  if (!(windows > 1)) return limit;
  const DoubleDouble start = bodies.frame().start;
  return std::min(limit, offset_at(start, time_at(start, bodies.now() + left / windows)));
}

bool ParallelLoop::would_pay(const RunState& state, double duration) const {
  if (forced_) return true;
  const double size = state.bodies().size();
  const std::uint32_t parts = part_count(state.bodies());
  const double work = rate_ > 0 || duration == 0 ? rate_ * duration : usual_window_;
  const double side = 1 + 2 * halo_ * (std::sqrt(parts) - 1) / std::sqrt(size);
  const double recording = state.recorder().has_sink() ? recording_cost(event_share_) * work : 0;
  const auto threads = static_cast<double>(thread_count(parts));
  const double busiest = work * std::max(1.0, unevenness_ * threads / parts);
  const double split = ((busiest + WindowRun::kSetUpWork) * side * side + recording) / threads;
  // The whole may have to make its lists first, which tips the scales for one short window.
  const double whole = std::max(work, state.has_lists() ? 0 : WindowRun::kListWork);
  return split < (has_parts(state) ? 1 : kLeastPromise) * whole * cache_penalty(size);
}

bool ParallelLoop::run_whole(const EventLoop& loop, double limit, Goal goal) {
  const Bodies& bodies = loop.state.bodies();
  const std::uint64_t work = loop.work;
  const std::uint64_t events = loop.state.recorder().progress().events;
  const double now = bodies.now();
  goal.work = std::min(goal.work, std::max(resume_at_, work + bodies.size()));
  partition_.parts.clear();
  const bool is_through = loop.run(limit, goal);
  const auto added = [&](std::uint64_t after, std::uint64_t before) {
    return static_cast<double>(after - before) / bodies.size();
  };
  sample_.work += added(loop.work, work);
  sample_.events += added(loop.state.recorder().progress().events, events);
  sample_.time += bodies.now() - now;
  if (sample_.work >= kProbe && sample_.time > 0) {
    rate_ = sample_.work / sample_.time;
    event_share_ = sample_.events / sample_.work;
    unevenness_ = std::max(1.0, kUnevennessKept * unevenness_);
    sample_ = {};
  }
  return is_through;
}

bool ParallelLoop::partition(const RunState& state) {
  if (has_parts(state)) return true;
  std::vector<Part>& parts = partition_.parts;
  parts.clear();
  const Census census(state.bodies());
  if (census.has_kinematic()) return false;
  for (const Tile& tile : census.tiles(part_count(state.bodies()))) parts.emplace_back(tile);
  partition_.layout = state.layout();
  partition_.largest_tile = 0;
  return parts.size() > 1;
}

bool ParallelLoop::run_window(const EventLoop& loop, double until, const Goal& goal) {
  RunState& state = loop.state;
  const double size = state.bodies().size();
  const double duration = until - state.bodies().now();
  if (!partition(state)) {
    step_aside(loop);
    return false;
  }
  // The whole will have to make its lists again, if inputs keep coming between the windows.
  if (state.has_lists() && report_.windows > 0) loss_ += WindowRun::kListWork;
  state.drop_lists();  // Their memory is needed.
  covered_epoch_ = 0;
  bool is_done = false;
  bool must_cut = false;
  {
    const double most_work = rate_ > 0 ? kMostOverwork * usual_window_ : kProbe;
    WindowRun window(loop, partition_.parts, {halo_, until, most_work});
    const std::size_t threads = thread_count(partition_.parts.size());
    report_.cost += window.report().cost;
    report_.longest_path += window.report().longest_path;
    loss_ += (window.first_path(threads) + window.mending_path(threads)) / size;
    is_done = window.verdict() == WindowRun::Verdict::sound &&
              state.recorder().progress().listed + window.listed() < goal.listed;
    if (is_done) {
      learn_from(window, size, duration);
      const auto largest = static_cast<double>(window.largest_tile());
      if (partition_.largest_tile == 0) partition_.largest_tile = largest;
      must_cut = largest > kMostImbalance * partition_.largest_tile;
      window.commit();
      covered_epoch_ = state.recorder().progress().epochs;
    } else {
      ++report_.failed_windows;
      if (!may_retry(window)) step_aside(loop);
    }
  }
  if (must_cut) partition_.parts.clear();
  if (!forced_ && loss_ > kMostLoss * usual_window_) step_aside(loop);
  return is_done;
}

void ParallelLoop::learn_from(const WindowRun& window, double bodies, double duration) {
  const SplitReport& report = window.report();
  report_.windows += report.windows;
  report_.mended_windows += report.mended_windows;
  report_.events += report.events;
  report_.useful_work += report.useful_work;
  report_.own_cost += report.own_cost;

  const double work = report.useful_work / bodies;
  loss_ = std::max(0.0, loss_ - work * cache_penalty(bodies));
  if (duration == 0 || std::max(work, rate_ * duration) * unevenness_ < kTellingShare * window_)
    return;
  rate_ = std::max(work / duration, rate_ / kMostSlowing);
  unevenness_ = work > 0 ? std::max(1.0, window.top_rate() / rate_) : 1;
  if (work > 0) event_share_ = static_cast<double>(report.events) / report.useful_work;
  window_ = std::min(usual_window_, kRecovery * window_);
  if (loss_ == 0) rest_ = std::max(usual_window_, rest_ / 2);
  if (forced_ && forced_->halo > 0) return;
  const std::size_t threads = thread_count(partition_.parts.size());
  const double widening =
      std::min(window.mending_path(threads) / window.first_path(threads) / 2, kMostWidening);
  halo_ = std::max(kLeastHalo, halo_ * (1 + widening - kNarrowing * window.renewed_share()));
}

/// Makes the next window shorter than one that has failed, if that may help.
bool ParallelLoop::may_retry(const WindowRun& window) {
  if (window.verdict() == WindowRun::Verdict::overworked && window.top_rate() < kInfinity) {
    rate_ = std::max(window.top_rate() / unevenness_, 1.5 * rate_);
    return true;
  }
  if (window.verdict() != WindowRun::Verdict::too_long || window_ <= kLeastWindow) return false;
  window_ /= 2;
  return true;
}

void ParallelLoop::step_aside(const EventLoop& loop) {
  resume_at_ = loop.work + static_cast<std::uint64_t>(rest_ * loop.state.bodies().size()) + 1;
  if (!forced_) rest_ = std::min(kRestGrowth * rest_, kMostRest);
  loss_ = 0;
  unevenness_ = 1;
}

}  // namespace carom
