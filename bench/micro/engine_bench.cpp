#include <memory>

#include <benchmark/benchmark.h>

#include "bench/workloads.hpp"
#include "core/engine/simulator.hpp"

namespace carom::bench {
namespace {

/// The event loop alone, with nothing written.
void collisions(benchmark::State& state, Scene (*make_scene)(), std::uint64_t each_iteration) {
  Simulator simulator(std::make_shared<const Scene>(make_scene()), nullptr);
  simulator.advance({.until = 0});
  while (state.KeepRunning()) {
    simulator.advance({.listed = simulator.progress().listed + each_iteration});
  }
  state.counters["collisions"] = {static_cast<double>(simulator.progress().listed),
                                  benchmark::Counter::kIsRate};
}
BENCHMARK_CAPTURE(
    collisions, dense, [] { return lattice_gas(128, 0.7, 0); }, 100'000)
    ->UseRealTime();
BENCHMARK_CAPTURE(
    collisions, thin, [] { return lattice_gas(128, 0.3, 0); }, 100'000)
    ->UseRealTime();
BENCHMARK_CAPTURE(
    collisions, large, [] { return lattice_gas(512, 0.7, 0); }, 100'000)
    ->UseRealTime();
BENCHMARK_CAPTURE(collisions, weak_gravity, course_like_gas, 100'000)->UseRealTime();
BENCHMARK_CAPTURE(collisions, strong_gravity, [] { return attracting_discs(16); }, 1000);

void pile_to_rest(benchmark::State& state) {
  const auto scene = std::make_shared<const Scene>(poured_pile());
  while (state.KeepRunning()) {
    Simulator simulator(scene, nullptr);
    simulator.advance({.until = 100});
    const std::uint64_t settled = simulator.progress().events;
    simulator.advance({.until = 10'000});
    state.counters["events_to_100s"] = static_cast<double>(settled);
    state.counters["events_after"] = static_cast<double>(simulator.progress().events - settled);
  }
}
BENCHMARK(pile_to_rest)->Unit(benchmark::kSecond)->Iterations(1);

}  // namespace
}  // namespace carom::bench
