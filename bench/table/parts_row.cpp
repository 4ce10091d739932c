#include <memory>
#include <optional>
#include <vector>

#include <fmt/format.h>

#include "bench/table/rows.hpp"
#include "bench/workloads.hpp"

namespace carom::bench {
namespace {

/// A step has about three events a disc. The first, which sets up, is not timed.
constexpr int kStepsPerRound = 2;

/// One way to run a gas without a trace.
class Contender {
 public:
  Contender(std::size_t columns, double area_fraction, double step, std::size_t threads,
            std::optional<ForcedSplit> split = {})
      : simulator_(std::make_shared<const Scene>(lattice_gas(columns, area_fraction, 0)), nullptr,
                   {.split = split}),
        step_(step),
        threads_(threads) {
    take_step();
    seconds_ = 0;
    listed_before_ = simulator_.progress().listed;
    split_before_ = simulator_.split_report();
  }

  void take_step() {
    const ThreadLimit limit(threads_);
    const double started = seconds_now();
    advance_or_give_up(simulator_, {.until = step_ * ++steps_});
    seconds_ += seconds_now() - started;
  }

  [[nodiscard]] double nanoseconds() const {
    return 1e9 * seconds_ / static_cast<double>(simulator_.progress().listed - listed_before_);
  }

  /// Of the timed steps.
  template <class Number>
  [[nodiscard]] double split(Number SplitReport::* field) const {
    return static_cast<double>(simulator_.split_report().*field - split_before_.*field);
  }

 private:
  Simulator simulator_;
  double step_;
  std::size_t threads_;
  int steps_ = 0;
  double seconds_ = 0;
  std::uint64_t listed_before_ = 0;
  SplitReport split_before_;
};

/// The machine's speed drifts, so they take turns.
void alternate(const Session& session, const std::vector<Contender*>& contenders) {
  for (int step = 0; step < kStepsPerRound * session.settings.rounds; ++step) {
    for (Contender* contender : contenders) contender->take_step();
  }
}

void add_two_threads(Session& session, const std::string& name, const Contender& one,
                     const Contender& two) {
  const double gain = one.nanoseconds() / two.nanoseconds();
  session.add({"Two threads, " + name + ", no trace", figure(gain) + " × one thread", "≥ 1.6",
               gain >= 1.6,
               fmt::format("{} against {} ns a collision", figure(two.nanoseconds()),
                           figure(one.nanoseconds()))});
}

/// The time of the parts on one thread, shrunk to their longest path, against that of the whole.
void add_projection(Session& session, std::uint32_t count, const Contender& whole,
                    const Contender& parts) {
  const double cost = parts.split(&SplitReport::cost);
  const double path = parts.split(&SplitReport::longest_path) / cost;
  const double gain = whole.nanoseconds() / (parts.nanoseconds() * path);
  const double failed = parts.split(&SplitReport::failed_windows);
  const bool has_target = count == 16;
  session.add(
      {fmt::format("A projection to {0} cores, from 1,000,000 dense discs in {0} parts", count),
       figure(gain) + " × one thread", has_target ? "≥ 10" : "",
       has_target ? std::optional(gain >= 10) : std::nullopt,
       fmt::format("halos and repeats add {}% to the work; {} of {} windows redone; the longest "
                   "path is {}% of all; {} ns a collision on one thread",
                   figure(100 * (cost / parts.split(&SplitReport::own_cost) - 1)),
                   parts.split(&SplitReport::mended_windows) + failed,
                   parts.split(&SplitReport::windows) + failed, figure(100 * path),
                   figure(parts.nanoseconds()))});
}

void add_gas(Session& session, const std::string& kind, double area_fraction, double step) {
  {
    Contender one(512, area_fraction, step, 1);
    Contender two(512, area_fraction, step, 2);
    alternate(session, {&one, &two});
    add_two_threads(session, "262,144 " + kind + " discs", one, two);
  }
  Contender small(128, area_fraction, 16 * step, 1);
  Contender one(1000, area_fraction, step, 1);
  Contender two(1000, area_fraction, step, 2);
  alternate(session, {&small, &one, &two});
  add_two_threads(session, "1,000,000 " + kind + " discs", one, two);
  const double growth = one.nanoseconds() / small.nanoseconds();
  session.add({"16,384 to 1,000,000 " + kind + " discs, one thread, no trace",
               figure(growth) + " × the time a collision", "≤ 1.5", growth <= 1.5,
               fmt::format("{} to {} ns", figure(small.nanoseconds()), figure(one.nanoseconds()))});
}

}  // namespace

void parts_row(Session& session) {
  add_gas(session, "dense", 0.7, 0.25);
  add_gas(session, "thin", 0.3, 2.5);
}

void projection_row(Session& session) {
  Contender whole(1000, 0.7, 0.25, 1);
  Contender sixteen(1000, 0.7, 0.25, 1, ForcedSplit{.parts = 16});
  Contender sixty_four(1000, 0.7, 0.25, 1, ForcedSplit{.parts = 64});
  alternate(session, {&whole, &sixteen, &sixty_four});
  add_projection(session, 16, whole, sixteen);
  add_projection(session, 64, whole, sixty_four);
}

}  // namespace carom::bench
