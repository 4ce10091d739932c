#include "core/base/errors.hpp"
#include "format/recording.hpp"
#include "format/scene/scene_file.hpp"
#include "tools/answers.hpp"
#include "tools/cli/console.hpp"
#include "tools/commands/commands.hpp"
#include "tools/trace_summary.hpp"

namespace carom {
namespace {

std::string scene_text(const TraceReader& trace) {
  Scene scene = scene_with_inputs(trace);
  if (trace.end_time() >= 0) scene.until = last_time(trace);
  return scene_to_toml(scene);
}

int run(const Arguments& arguments) {
  if (arguments.has("--scene") && arguments.has("--json")) {
    throw InputError("found both --scene and --json, expected one: the scene is printed as TOML");
  }
  const TraceReader trace(*arguments.text("TRACE"));
  if (arguments.has("--scene")) {
    print(scene_text(trace));
  } else {
    const TraceSummary summary = summarize(trace);
    print(arguments.has("--json") ? summary_json(summary) : summary_text(summary));
  }
  if (!trace.finished()) throw DamageError(cut_message(trace));
  if (!trace.damage().empty()) throw DamageError(trace.damage().front().message);
  return kExitDone;
}

}  // namespace

Command info_command() {
  return {
      .name = "info",
      .summary = "Describe a trace: its size, and energy and momentum at both ends",
      .details =
          "Energy that impacts, friction, drag and inputs took or gave is listed, and "
          "the drift is what remains unexplained. Angular momentum is about the origin, with spin.",
      .options = {{.name = "TRACE", .help = "The trace", .required = true},
                  {"--json", "", "Print it as JSON"},
                  {"--scene", "",
                   "Print instead, as TOML, the scene with the inputs and the end of this run"}},
      .examples = {{"carom info run.carom", "See how well energy was kept"},
                   {"carom info mine.carom --scene > golden/mine.toml",
                    "Turn a play-through into a test"}},
      .run = run};
}

}  // namespace carom
