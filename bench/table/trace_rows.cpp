#include <algorithm>

#include <fmt/format.h>

#include "bench/table/rows.hpp"
#include "bench/workloads.hpp"
#include "core/numbers/random.hpp"
#include "format/scene/scene_file.hpp"
#include "format/trace/trace_reader.hpp"

namespace carom::bench {
namespace {

/// The mean over times spread through the trace, since the cost rises from one keyframe to the
/// next.
double lookup_time(const Session& session, double end) {
  constexpr int kLookups = 40;
  Random random(1);
  double total = 0;
  for (int i = 0; i < kLookups; ++i) {
    const std::string time = fmt::format("{}", random.uniform(0, end));
    total += session.best_time([&] { session.carom({"query", session.trace(), time, "0"}); });
  }
  return total / kLookups;
}

double million_queries_time(const Session& session, double end, std::size_t bodies) {
  Random random(1);
  std::string text;
  for (int i = 0; i < 1'000'000; ++i) {
    const double time = random.uniform(0, end);
    text += fmt::format("{} {}\n", time, random.bits() % bodies);
  }
  const std::string file = session.folder.write("queries.txt", text);
  return session.carom({"query", session.trace()}, file).seconds;
}

}  // namespace

void lookups_row(Session& session) {
  const std::string file = session.course_file();
  const Outcome recording = session.record(file);
  const double end = TraceReader(session.trace()).end_time();
  const std::size_t bodies = TraceReader(session.trace()).scene().bodies.size();

  const double lookup = lookup_time(session, end);
  session.add({"One lookup in the trace of " + session.course_name(),
               figure(100 * lookup / recording.seconds) + "% of recording it", "< 1",
               100 * lookup < recording.seconds, figure(lookup * 1e3) + " ms, whole process"});
  const double million = million_queries_time(session, end, bodies);
  session.add({"A million lookups in random order", figure(million / lookup) + " × one lookup", "",
               std::nullopt, figure(million) + " s, whole process"});

  // "No more" allows for the noise of timing, and for the index, which does grow.
  constexpr double kSame = 1.2;
  const Outcome longer = session.record(file, {"--until", fmt::format("{}", 10 * end)});
  const double later = lookup_time(session, 10 * end);
  session.add({"One lookup in a trace ten times as long", figure(later / lookup) + " × as long",
               fmt::format("≤ {}", kSame), later <= kSame * lookup, figure(later * 1e3) + " ms"});
  const double growth = longer.peak_bytes / recording.peak_bytes;
  session.add({"Memory for a run ten times as long", figure(growth) + " × as much",
               fmt::format("≤ {}", kSame), growth <= kSame,
               fmt::format("{} MB against {} MB", figure(longer.peak_bytes / 1e6),
                           figure(recording.peak_bytes / 1e6))});
}

void reading_row(Session& session) {
  const std::string file =
      session.folder.write("gas.txt", scene_to_course(lattice_gas(128, 0.7, 25)));
  double recording = kInfinity;
  double verifying = kInfinity;
  double listing = kInfinity;
  for (int round = 0; round < session.settings.rounds; ++round) {
    recording = std::min(
        recording, session.record(file, {"--gravity-constant", "0", "--threads", "1"}).seconds);
    verifying = std::min(verifying, session.carom({"verify", session.trace()}).seconds);
    listing = std::min(
        listing, run_process(session.folder, {"sh", "-c", R"(exec "$0" events "$1" >/dev/null)",
                                              CAROM_PROGRAM, session.trace()})
                     .seconds);
  }
  const auto rows =
      static_cast<double>(TraceReader(session.trace()).chunks().back().progress.listed);
  session.add({"Dense gas, `verify`", figure(verifying / recording) + " × the time of recording",
               "≤ 2", verifying <= 2 * recording,
               fmt::format("{} s against {} s", figure(verifying), figure(recording))});
  session.add({"Dense gas, `events`", figure(listing / recording) + " × the time of recording", "",
               std::nullopt, figure(rows / listing / 1e6) + " million rows a second"});
}

void sizes_row(Session& session) {
  const auto add = [&](const std::string& name, const Scene& scene, double until) {
    const Progress progress = session.pace(scene, {.until = until}).progress;
    const auto bytes = static_cast<double>(TraceReader(session.trace()).file_size());
    session.add({name + ", trace size",
                 figure(bytes / static_cast<double>(progress.events)) + " B an event", "",
                 std::nullopt,
                 fmt::format("{} MB for {} collisions and {} other events", figure(bytes / 1e6),
                             progress.listed, progress.events - progress.listed)});
  };
  Scene inelastic = lattice_gas(128, 0.7, 25);
  for (Body& body : inelastic.bodies) body.restitution = 0.9999;
  add("Dense gas at restitution 0.9999", inelastic, 25);
  add("100 discs in weak gravity", scattered_discs(100, kNewtonsConstant, 100, 1), 100);
  add("199 moons", planet_with_moons(199), 100);
  add("A cluster of 300", cluster(300, 1), 1);
}

}  // namespace carom::bench
