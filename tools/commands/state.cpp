#include "core/audit/walk.hpp"
#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"
#include "tools/answers.hpp"
#include "tools/cli/console.hpp"
#include "tools/commands/commands.hpp"
#include "tools/state_text.hpp"

namespace carom {
namespace {

void require_within(const TraceReader& trace, const std::string& option, double time) {
  if (time <= trace.end_time()) return;
  if (!trace.finished()) throw DamageError(cut_message(trace));
  throw InputError(option + ": found " + number_text(time) + ", expected at most " +
                   number_text(trace.end_time()) + ", where the trace ends");
}

int run(const Arguments& arguments) {
  const std::optional<double> at = arguments.number("--at");
  const std::optional<double> every = arguments.positive_number("--every");
  if (at ? every || arguments.has("--from") || arguments.has("--to") : !every) {
    throw InputError("expected either --at T, or --every DT with --from and --to if wanted");
  }
  const TraceReader trace(*arguments.text("TRACE"));
  const double from = at.value_or(arguments.number("--from").value_or(0));
  require_within(trace, at ? "--at" : "--from", from);
  const double wanted = at.value_or(arguments.number("--to").value_or(kInfinity));
  if (wanted < from) {
    throw InputError("--to: found " + number_text(wanted) + ", expected no less than --from");
  }
  const double to = wanted == kInfinity ? last_time(trace) : std::min(wanted, trace.end_time());
  if (every && *every < to * 1e-13) {
    throw InputError("--every: found " + number_text(*every) +
                     ", expected a step that times up to " + number_text(to) + " can resolve");
  }

  const bool xyz = arguments.text("--format") == "xyz";
  if (!xyz) print(csv_header(trace.scene()));
  Replay replay(trace);
  Windings windings(trace.scene());
  const bool unwraps =
      arguments.has("--unwrapped") && trace.scene().world.boundary == Boundary::wrap;
  std::string text;
  std::uint64_t frames = 0;
  for (double time = from; time <= to;
       time = every ? frame_time(from, *every, ++frames) : kInfinity) {
    while (const auto passed = unwraps ? replay.step(time) : std::nullopt)
      windings.note(passed->event);
    replay.seek(time);
    text.clear();
    (xyz ? append_xyz_frame : append_csv_frame)(text, trace.scene(), replay, windings);
    print(text);
  }
  if (wanted > trace.end_time() && !trace.finished()) throw DamageError(cut_message(trace));
  return kExitDone;
}

}  // namespace

Command state_command() {
  return {
      .name = "state",
      .summary = "Print all bodies of a trace, as CSV or extended XYZ",
      .options = {{.name = "TRACE", .help = "The trace", .required = true},
                  {"--at", "T", "One frame, at this time"},
                  {"--every", "DT", "Frames this far apart"},
                  {"--from", "T", "The time of the first frame (default: 0)"},
                  {"--to", "T", "No frame after this time (default: the trace's end)"},
                  {"--unwrapped", "", "On a torus, give positions without the jumps at the seams"},
                  {"--format", "csv|xyz", "CSV (default), or extended XYZ as ASE reads it"}},
      .examples = {{"carom state run.carom --at 5", "Every body at t=5"},
                   {"carom state run.carom --every 0.1 --format xyz > run.xyz", "A trajectory"}},
      .run = run};
}

}  // namespace carom
