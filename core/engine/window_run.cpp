#include "core/engine/window_run.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <numeric>

#include "core/base/parallel.hpp"
#include "core/engine/event_merge.hpp"

namespace carom {
namespace {

/// A part that is run again has its halo widened by these factors in turn.
constexpr std::array kWidenings{1.3, 1.75, 2.0};

/// A part keeps its members while its halo is within these multiples of the one that is planned.
constexpr double kThinnestKept = 0.85;
constexpr double kThickestKept = 1.5;

/// How long the costs take if each goes to the thread that is free first.
double path_of(std::span<const double> costs, std::size_t threads) {
  std::vector<double> loads(threads);
  for (const double cost : costs) *std::ranges::min_element(loads) += cost;
  return std::ranges::max(loads);
}

}  // namespace

WindowRun::WindowRun(const EventLoop& whole, std::span<Part> parts, const Plan& plan)
    : whole_(&whole), plan_(plan), parts_(parts), pace_(whole.pace) {
  verdict_ = run();
  for (const Round& round : rounds_) {
    report_.cost += std::accumulate(round.begin(), round.end(), 0.0);
    report_.longest_path += std::ranges::max(round);
  }
}

WindowRun::~WindowRun() {
  for (Part& part : parts_) part.forget_account();
}

WindowRun::Verdict WindowRun::run() {
  std::vector<Turn> turns(parts_.size());
  parallel_for(parts_.size(), [&](std::size_t tile) {
    const Part& part = parts_[tile];
    const bool keeps = part.halo() >= kThinnestKept * plan_.halo &&
                       part.halo() <= kThickestKept * plan_.halo &&
                       !part.is_stale(whole_->state.bodies());
    turns[tile] = {tile, keeps ? 0 : plan_.halo};
  });
  for (const Turn& turn : turns)
    renewed_share_ += turn.halo > 0 ? 1.0 / static_cast<double>(turns.size()) : 0;
  for (const double widening : kWidenings) {
    if (const Verdict verdict = run_round(turns); verdict != Verdict::sound) return verdict;
    turns = find_doubted();
    if (turns.empty()) return count_events();
    for (Turn& turn : turns) turn.halo = widening * parts_[turn.tile].halo();
  }
  if (const Verdict verdict = run_round(turns); verdict != Verdict::sound) return verdict;
  return find_doubted().empty() ? count_events() : Verdict::too_long;
}

WindowRun::Verdict WindowRun::run_round(std::span<const Turn> turns) {
  const Bodies& bodies = whole_->state.bodies();
  if (!census_ && std::ranges::any_of(turns, [](const Turn& turn) { return turn.halo > 0; }))
    census_.emplace(bodies);
  // Once a part has failed, the later ones are spared.
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> has_failed = false;
  parallel_for(std::min(turns.size(), usable_threads()), [&](std::size_t /*thread*/) {
    while (!has_failed) {
      const std::size_t number = next++;
      if (number >= turns.size()) return;
      Part& part = parts_[turns[number].tile];
      if (census_ && turns[number].halo > 0) part.gather(bodies, *census_, turns[number].halo);
      part.run(*whole_, plan_.until, plan_.most_work);
      if (part.account().ending != Part::Ending::done) has_failed = true;
    }
  });
  Round& costs = rounds_.emplace_back();
  for (std::size_t number = 0; number < turns.size(); ++number) {
    const Part& part = parts_[turns[number].tile];
    const Part::Account& account = part.account();
    const double set_up = kSetUpWork + (account.is_first ? kListWork : 0);
    costs.push_back(static_cast<double>(account.work) + set_up * static_cast<double>(part.size()));
    if (account.ending == Part::Ending::done) continue;
    // Which of those have run is up to the timing of the threads, which must decide nothing.
    for (const Turn& later : turns.subspan(number + 1))
      parts_[later.tile] = Part(parts_[later.tile].tile());
    return account.ending == Part::Ending::overworked ? Verdict::overworked : Verdict::unfit;
  }
  return Verdict::sound;
}

/// The tiles whose parts disagree with that of `tile` about a body that may have touched it.
std::vector<std::size_t> WindowRun::opponents_of(std::size_t tile) const {
  const Bodies& bodies = whole_->state.bodies();
  const Part& part = parts_[tile];
  const Region& area = part.tile().area;
  std::vector<std::size_t> opponents;
  for (std::size_t other = 0; other < parts_.size(); ++other) {
    const Part& owner = parts_[other];
    const auto is_disputed = [&](const Part::Visit& visit) {
      return touch(bodies.world(), area, visit.region) && !part.agrees_with(owner, visit.body);
    };
    if (other != tile && touch(bodies.world(), area, owner.account().range) &&
        std::ranges::any_of(owner.account().excursions, is_disputed)) {
      opponents.push_back(other);
    }
  }
  std::size_t owner = 0;
  for (const Slot body : part.account().intruders) {
    while (!belongs_to(parts_[owner].tile(), bodies, body)) owner = (owner + 1) % parts_.size();
    if (!part.agrees_with(parts_[owner], body)) opponents.push_back(owner);
  }
  return opponents;
}

/// A copy is nearer to the edge of a halo than its original, so it is blamed unless its halo is
/// much the wider.
std::vector<WindowRun::Turn> WindowRun::find_doubted() const {
  std::vector<std::vector<std::size_t>> opponents(parts_.size());
  parallel_for(parts_.size(), [&](std::size_t tile) { opponents[tile] = opponents_of(tile); });
  std::vector<bool> is_doubted(parts_.size());
  for (std::size_t tile = 0; tile < parts_.size(); ++tile) {
    for (const std::size_t other : opponents[tile]) {
      is_doubted[parts_[tile].halo() > kWidenings[0] * parts_[other].halo() ? other : tile] = true;
    }
  }
  std::vector<Turn> doubted;
  for (std::size_t tile = 0; tile < parts_.size(); ++tile) {
    if (is_doubted[tile]) doubted.push_back({tile});
  }
  return doubted;
}

WindowRun::Verdict WindowRun::count_events() {
  std::uint64_t events = 0;
  double own_size = 0;
  double useful_work = 0;
  for (const Part& part : parts_) {
    const Part::Account& account = part.account();
    events += account.log.events().size();
    listed_ += account.log.listed();
    const auto own = static_cast<double>(account.own.size());
    own_size += own;
    useful_work +=
        static_cast<double>(account.work) * own / std::max(static_cast<double>(part.size()), 1.0);
  }
  const RunState& state = whole_->state;
  const std::uint64_t before = state.recorder().progress().events;
  while (pace_.full_at() <= before + events) {
    // A batch that something else than the loop has filled is closed by the loop's next turn.
    if (pace_.full_at() <= before) return Verdict::unfit;
    const std::optional<double> end = pace_.close_batch(
        state.bodies(), offset_of_event(parts_, pace_.full_at() - before), pace_.full_at());
    if (!end) return Verdict::unfit;
    if (*end < plan_.until) return Verdict::too_long;
    epoch_end_ = std::min(epoch_end_, *end);
  }
  report_ = {.windows = 1,
             .mended_windows = rounds_.size() > 1 ? 1U : 0U,
             .events = events,
             .useful_work = useful_work,
             .own_cost = useful_work + kSetUpWork * own_size};
  return Verdict::sound;
}

void WindowRun::commit() {
  assert(verdict_ == Verdict::sound);
  const EventLoop& whole = *whole_;
  const double from = whole.state.bodies().now();
  const auto work = static_cast<std::uint64_t>(report_.useful_work);
  whole.state.drop_lists();
  parallel_for(parts_.size(), [&](std::size_t tile) { parts_[tile].hand_over(whole); });
  whole.state.adopt_clock(plan_.until, work);
  whole.work += work;
  whole.pace = pace_;
  whole.epoch_end.end_by(plan_.until, epoch_end_);
  merge_events(parts_, from, plan_.until, whole.state);
}

double WindowRun::first_path(std::size_t threads) const {
  return rounds_.empty() ? 0 : path_of(rounds_.front(), threads);
}

double WindowRun::mending_path(std::size_t threads) const {
  double path = 0;
  for (std::size_t round = 1; round < rounds_.size(); ++round)
    path += path_of(rounds_[round], threads);
  return path;
}

std::size_t WindowRun::largest_tile() const {
  std::size_t largest = 0;
  for (const Part& part : parts_) largest = std::max(largest, part.account().own.size());
  return largest;
}

double WindowRun::top_rate() const {
  double top = 0;
  for (const Part& part : parts_) {
    const Part::Account& account = part.account();
    if (account.work == 0) continue;
    top = std::max(top, static_cast<double>(account.work) / static_cast<double>(part.size()) /
                            (account.reached - whole_->state.bodies().now()));
  }
  return top;
}

}  // namespace carom
