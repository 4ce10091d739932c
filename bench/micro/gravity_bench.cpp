#include <cmath>

#include <benchmark/benchmark.h>

#include "bench/workloads.hpp"
#include "core/gravity/field.hpp"
#include "core/gravity/series.hpp"

namespace carom::bench {
namespace {

benchmark::Counter per_second(double each_iteration) {
  return {each_iteration, benchmark::Counter::kIsIterationInvariantRate};
}

/// At this error and these sizes the field is the direct sum.
void force_pairs(benchmark::State& state) {
  const auto count = static_cast<double>(state.range(0));
  const Crowd crowd = make_crowd(state.range(0), false);
  while (state.KeepRunning()) benchmark::DoNotOptimize(gravity_field(crowd.sources(), 0));
  state.counters["pairs"] = per_second(count * (count - 1));
}
BENCHMARK(force_pairs)->Arg(256)->Arg(4096)->Unit(benchmark::kMillisecond)->UseRealTime();

void multipole_field(benchmark::State& state) {
  const Crowd crowd = make_crowd(state.range(0), state.range(2) != 0);
  const double error = std::pow(10.0, -state.range(1));
  while (state.KeepRunning()) benchmark::DoNotOptimize(gravity_field(crowd.sources(), error));
  state.counters["bodies"] = per_second(static_cast<double>(state.range(0)));
}
BENCHMARK(multipole_field)
    ->ArgNames({"bodies", "digits", "clustered"})
    ->ArgsProduct({{10'000, 131'072}, {2, 4, 10}, {0, 1}})
    ->Unit(benchmark::kMillisecond)
    ->UseRealTime();

void taylor_series(benchmark::State& state) {
  std::vector<SeriesBody> bodies;
  for (const Body& body : attracting_discs(state.range(0)).bodies) {
    bodies.push_back({.position = body.position, .velocity = body.velocity, .strength = body.mass});
  }
  GravitySeries series;
  while (state.KeepRunning()) {
    series.start(bodies, 0, 0, 0.125);
    for (int order = 2; order <= state.range(1); ++order) {
      benchmark::DoNotOptimize(series.next_terms().data());
    }
  }
}
BENCHMARK(taylor_series)
    ->ArgNames({"bodies", "order"})
    ->ArgsProduct({{3, 16, 64, 128}, {4, 20}})
    ->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace carom::bench
