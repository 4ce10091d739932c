#include <malloc.h>

#include <algorithm>
#include <memory>

#include <benchmark/benchmark.h>

#include "bench/scratch_folder.hpp"
#include "bench/workloads.hpp"
#include "core/history/memory_trace.hpp"
#include "core/history/replay.hpp"
#include "core/numbers/random.hpp"
#include "format/recording.hpp"
#include "format/trace/trace_reader.hpp"
#include "format/trace/trace_writer.hpp"
#include "tools/answers.hpp"

namespace carom::bench {
namespace {

const std::shared_ptr<const Scene>& gas() {
  static const auto scene = std::make_shared<const Scene>(course_like_gas());
  return scene;
}

/// The path of a trace of the gas, recorded on first use.
std::string trace_of(std::int64_t seconds) {
  static const ScratchFolder folder;
  std::string path = folder.path(std::to_string(seconds) + ".carom");
  if (!is_trace_file(path)) record(gas(), path, {.goal = {.until = static_cast<double>(seconds)}});
  return path;
}

Query random_query(Random& random, double end) {
  return {random.uniform(0, end), static_cast<std::int64_t>(random.bits() % gas()->bodies.size())};
}

/// Encoding, compressing and writing chunks that have been simulated beforehand.
void writing(benchmark::State& state) {
  MemoryTrace run(gas());
  Simulator simulator(gas(), &run);
  simulator.advance({.until = 10});
  simulator.finish();
  const auto events = static_cast<double>(simulator.progress().listed);
  const ScratchFolder folder;
  while (state.KeepRunning()) {
    TraceWriter writer(folder.path("gas.carom"), gas());
    for (std::size_t i = 0; i < run.chunks().size(); ++i) {
      if (run.chunks()[i].kind == ChunkKind::keyframe) {
        writer.write(*run.keyframe(i));
      } else {
        writer.write(*run.stretch(i));
      }
    }
    writer.finish();
    state.counters["bytes_per_event"] = static_cast<double>(writer.size()) / events;
  }
  state.counters["events"] = {events, benchmark::Counter::kIsIterationInvariantRate};
}
BENCHMARK(writing)->Unit(benchmark::kMillisecond)->UseRealTime();

/// Opening a trace of so many seconds, and answering one query at a random time.
void lookup(benchmark::State& state) {
  const std::string path = trace_of(state.range(0));
  Random random(1);
  while (state.KeepRunning()) {
    const TraceReader trace(path);
    const Query query = random_query(random, trace.end_time());
    Replay replay(trace);
    replay.seek(query.time);
    benchmark::DoNotOptimize(replay.state(static_cast<BodyId>(query.body)));
  }
}
BENCHMARK(lookup)->Arg(10)->Arg(100)->Unit(benchmark::kMillisecond);

void million_queries(benchmark::State& state) {
  const std::string path = trace_of(100);
  Random random(1);
  std::vector<Query> queries(1'000'000);
  for (Query& query : queries) query = random_query(random, 100);
  while (state.KeepRunning()) {
    const TraceReader trace(path);
    Replay replay(trace);
    if (replay_answers(trace, replay, queries).refused > 0) state.SkipWithError("queries refused");
  }
}
BENCHMARK(million_queries)->Unit(benchmark::kMillisecond);

/// The most heap in use at any time that recording reports its progress.
void memory_of_recording(benchmark::State& state) {
  const auto heap = [] {
    const auto usage = mallinfo2();
    return static_cast<double>(usage.uordblks + usage.hblkhd);
  };
  const ScratchFolder folder;
  const std::shared_ptr<const Scene>& scene = gas();
  const double before = heap();
  double most = before;
  while (state.KeepRunning()) {
    record(scene, folder.path("gas.carom"),
           {.goal = {.until = static_cast<double>(state.range(0))},
            .keep_going = [&](const RecordStatus& /*status*/) {
              most = std::max(most, heap());
              return true;
            }});
  }
  state.counters["heap_bytes"] = most - before;
}
BENCHMARK(memory_of_recording)->Arg(10)->Arg(100)->Unit(benchmark::kSecond)->Iterations(1);

}  // namespace
}  // namespace carom::bench
