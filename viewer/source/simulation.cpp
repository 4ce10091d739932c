#include "viewer/source/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/numbers/number_text.hpp"
#include "viewer/source/failure.hpp"
#include "viewer/source/live_run.hpp"

namespace carom {
namespace {

// The work between two snapshots. It starts small so that the first picture comes at once.
constexpr std::uint64_t kSmallestSlice = 2'000;
constexpr std::uint64_t kLargestSlice = 128'000;

/// Far more than a unit of work adds to a trace, so that slices shrink as the budget runs out.
constexpr std::uint64_t kBytesOfWork = 256;

class Simulation {
 public:
  Simulation(std::shared_ptr<LiveRun> run, const SimulationLimits& limits)
      : run_(std::move(run)),
        limits_(limits),
        horizon_(limits.until.value_or(0)),
        thread_([this](const std::stop_token& stop) { work(stop); }) {}

  void want(double time) {
    const std::scoped_lock lock(mutex_);
    if (limits_.until) return;
    horizon_ = time;
    extended_.notify_one();
  }

 private:
  void work(const std::stop_token& stop) {
    try {
      run_slices(stop);
    } catch (const std::exception& error) {
      const FeedStatus status{.note = "The run stops: " + failure_text(error), .troubled = true};
      try {
        run_->publish(status);
      } catch (const std::exception&) {  // The file has failed: what was published stays.
        run_->announce(status);
      }
    }
  }

  void run_slices(const std::stop_token& stop) {
    Simulator& simulator = run_->simulator();
    std::uint64_t slice = kSmallestSlice;
    std::uint64_t largest_growth = 0;
    while (const std::optional<double> horizon = wait_for_horizon(stop)) {
      const std::uint64_t before = run_->bytes();
      simulator.advance({.until = *horizon, .work = simulator.work() + slice});
      const bool done = limits_.until && simulator.time() >= *limits_.until;
      run_->publish({.growing = !done, .planned_end = *horizon, .note = usage(done)});
      if (done) return;

      const std::uint64_t bytes = run_->bytes();
      largest_growth = std::max(largest_growth, bytes - before);
      if (bytes + 2 * largest_growth >= limits_.budget) {
        run_->announce(
            {.note = fmt::format("The run stops at t = {}: its disk budget of {} MB is "
                                 "used up (--budget raises it)",
                                 number_text(simulator.time()), limits_.budget / kMegabyte),
             .troubled = true});
        return;
      }
      slice = std::clamp(std::min(2 * slice, (limits_.budget - bytes) / kBytesOfWork),
                         kSmallestSlice, kLargestSlice);
    }
  }

  /// The time to simulate to, once that lies ahead; nothing if the thread is to stop.
  std::optional<double> wait_for_horizon(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    extended_.wait(lock, stop, [this] { return horizon_ > run_->simulator().time(); });
    return stop.stop_requested() ? std::nullopt : std::optional(horizon_);
  }

  [[nodiscard]] std::string usage(bool done) const {
    return fmt::format("{}: {:.1f} of {} MB on disk", done ? "Simulated" : "Simulating",
                       static_cast<double>(run_->bytes()) / kMegabyte, limits_.budget / kMegabyte);
  }

  std::shared_ptr<LiveRun> run_;
  SimulationLimits limits_;
  std::mutex mutex_;
  std::condition_variable_any extended_;
  double horizon_;
  std::jthread thread_;  // Last, so that it ends before the rest goes.
};

}  // namespace

std::unique_ptr<Feed> simulate(const std::shared_ptr<const Scene>& scene,
                               const SimulationLimits& limits) {
  const auto run = std::make_shared<LiveRun>(scene);
  return watch(run, [simulation = std::make_shared<Simulation>(run, limits)](double time) {
    simulation->want(time);
  });
}

}  // namespace carom
