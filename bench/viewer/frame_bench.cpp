// What a frame of the real window costs: paused, playing either way, and after a seek.
//
//   xvfb-run -s '-screen 0 1280x800x24' build/bin/carom-frame-bench [TRACE]...
//
// Without a trace it records gases of 10,000 and 100,000 discs.
#include <benchmark/benchmark.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

#include "core/numbers/random.hpp"
#include "core/scene/generate.hpp"
#include "format/recording.hpp"
#include "viewer/window/display.hpp"
#include "viewer/window/window.hpp"

namespace carom {
namespace {

constexpr int kFrames = 600;
constexpr int kSeeks = 60;
constexpr int kRounds = 3;

/// A window of the usual size on a trace, as `carom view` opens it.
class Viewer {
 public:
  explicit Viewer(const std::string& trace)
      : session_(std::make_unique<Track>(trace, open_trace(trace))),
        window_(session_, {.size = Vec2{1280, 800}}) {
    playback().seek(playback().span().end / 2);
    for (int warming = 0; warming < 20; ++warming) frame();
  }

  Playback& playback() { return session_.playback(); }

  /// Draws a frame, and returns the seconds that it took.
  double frame() {
    const auto start = std::chrono::steady_clock::now();
    window_.frame(Playback::kFrame);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  /// The median, so that a stall cannot flatter the ratios. The whole frame is drawn anew.
  double paused_frame() {
    playback().pause();
    std::vector<double> costs(101);
    for (double& cost : costs) cost = frame();
    std::ranges::nth_element(costs, costs.begin() + 50);
    return costs[50];
  }

 private:
  Session session_;
  Window window_;
};

void report_memory(benchmark::State& state) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  state.counters["peak_MB"] = static_cast<double>(usage.ru_maxrss) / 1000;
}

/// `direction` is 1, -1, or 0 for paused. Playback is at the speed that the viewer starts with.
void play(benchmark::State& state, const std::string& trace, int direction) {
  Viewer viewer(trace);
  const double paused = viewer.paused_frame();
  viewer.playback().set_loop(true);
  if (direction != 0) viewer.playback().play(direction < 0);
  double total = 0;
  for ([[maybe_unused]] const auto iteration : state) total += viewer.frame();
  state.counters["fps"] = kFrames / total;
  state.counters["vs_paused"] = total / kFrames / paused;
  report_memory(state);
}

/// Jumps between random times. A seek costs the dearer of its frame and the next, which looks up
/// the current event. The worst is that of the dearest time, at its best of several rounds.
void seek(benchmark::State& state, const std::string& trace) {
  Viewer viewer(trace);
  const double paused = viewer.paused_frame();
  Random random(1);
  std::vector<double> times(kSeeks);
  for (double& time : times) time = random.uniform(0, viewer.playback().span().end);
  std::vector<double> best(kSeeks, kInfinity);
  double total = 0;
  std::size_t done = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    const std::size_t which = done++ % kSeeks;
    viewer.playback().seek(times[which]);
    const double first = viewer.frame();
    const double cost = std::max(first, viewer.frame());
    state.SetIterationTime(cost);
    best[which] = std::min(best[which], cost);
    total += cost;
  }
  state.counters["vs_paused"] = total / static_cast<double>(done) / paused;
  state.counters["worst_vs_paused"] = std::ranges::max(best) / paused;
  report_memory(state);
}

void add_benchmarks(const std::string& name, const std::string& trace) {
  for (const auto& [way, direction] :
       {std::pair{"paused", 0}, {"forwards", 1}, {"backwards", -1}}) {
    benchmark::RegisterBenchmark(("frame/" + name + "/" + way).c_str(), play, trace, direction)
        ->Iterations(kFrames)
        ->UseRealTime()
        ->MeasureProcessCPUTime()
        ->Unit(benchmark::kMillisecond);
  }
  benchmark::RegisterBenchmark(("frame/" + name + "/seek").c_str(), seek, trace)
      ->Iterations(kSeeks * kRounds)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

/// Records 60 collisions a disc, which spans several keyframes.
std::string record_gas(std::size_t count) {
  const std::string name = "carom-frames-" + std::to_string(getpid()) + "-" + std::to_string(count);
  std::string path = std::filesystem::temp_directory_path() / name;
  record(std::make_shared<const Scene>(generate_gas({.count = count})), path,
         {.goal = {.listed = 60 * count}});
  return path;
}

int run(const std::vector<std::string>& traces) {
  if (const std::optional<std::string> problem = display_problem()) {
    std::fprintf(stderr, "carom-frame-bench: %s; run it under xvfb-run\n", problem->c_str());
    return 3;
  }
  for (const std::string& trace : traces)
    add_benchmarks(std::filesystem::path(trace).stem(), trace);
  std::vector<std::string> gases;
  if (traces.empty()) {
    for (const std::size_t count : {10'000, 100'000}) {
      gases.push_back(record_gas(count));
      add_benchmarks("gas-" + std::to_string(count), gases.back());
    }
  }
  benchmark::RunSpecifiedBenchmarks();
  for (const std::string& gas : gases) std::filesystem::remove(gas);
  return 0;
}

}  // namespace
}  // namespace carom

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  try {
    return carom::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "carom-frame-bench: %s\n", error.what());
    return 2;
  }
}
