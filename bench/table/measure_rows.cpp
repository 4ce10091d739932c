#include <fmt/format.h>

#include "bench/table/rows.hpp"
#include "bench/workloads.hpp"
#include "core/history/replay.hpp"
#include "core/scene/generate.hpp"
#include "format/scene/scene_file.hpp"
#include "format/trace/trace_reader.hpp"

namespace carom::bench {

void pressure_row(Session& session) {
  const auto add = [&](const std::string& name, const GasOptions& options, double until) {
    Scene gas = generate_gas(options);
    gas.queries = {{.time = until}};
    const std::string file = session.folder.write("gas.toml", scene_to_toml(gas));
    const auto [plain, measuring] =
        session.median_round([&] { return session.carom({"run", file}).seconds; },
                             [&] { return session.carom({"measure", "pressure", file}).seconds; });
    session.add({"Measuring the pressure of " + name,
                 figure(measuring / plain) + " × the time of the run", "≤ 1.1",
                 measuring <= 1.1 * plain,
                 fmt::format("{} s against {} s", figure(measuring), figure(plain))});
  };
  add("870 discs on a torus", {.count = 870, .area_fraction = 0.67, .boundary = Boundary::wrap},
      500);
  add("16,384 discs between walls", {.count = 16'384, .area_fraction = 0.7}, 25);
}

void numpy_row(Session& session) {
  constexpr int kLookups = 1000;
  constexpr double kUntil = 25;
  const auto events = static_cast<double>(
      session.pace(lattice_gas(128, 0.7, kUntil), {.until = kUntil}).progress.listed);
  const auto replay = [&] {
    const double started = seconds_now();
    const TraceReader trace(session.trace());
    Replay run(trace);
    for (int k = 0; k <= kLookups; ++k) run.seek(kUntil * k / kLookups);
    return seconds_now() - started;
  };
  const std::string package = "PYTHONPATH=" CAROM_BINARY_DIR "/python";
  const std::string script = CAROM_SOURCE_DIR "/bench/events_to_numpy.py";
  const auto to_numpy = [&] {
    return std::stod(
        run_process(session.folder, {"env", package, CAROM_PYTHON_PROGRAM, script, session.trace()})
            .output);
  };
  const auto [replaying, loading] = session.median_round(replay, to_numpy);
  session.add({"Dense gas, events into NumPy",
               figure(replaying / loading) + " × the speed of replay", "≥ 0.5",
               2 * replaying >= loading,
               fmt::format("{} against {} million events a second", figure(events / loading / 1e6),
                           figure(events / replaying / 1e6))});
}

}  // namespace carom::bench
