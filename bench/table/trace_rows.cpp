#include <algorithm>

#include <fmt/format.h>

#include "bench/table/rows.hpp"
#include "core/numbers/random.hpp"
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

}  // namespace carom::bench
