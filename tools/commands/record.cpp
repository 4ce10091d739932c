#include <atomic>
#include <csignal>
#include <ctime>

#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"
#include "format/recording.hpp"
#include "format/trace/frame.hpp"
#include "format/trace/trace_reader.hpp"
#include "tools/cli/console.hpp"
#include "tools/commands/commands.hpp"
#include "tools/simulation_options.hpp"

namespace carom {
namespace {

std::atomic<int> caught_signal = 0;
std::atomic<std::time_t> caught_at = 0;

/// Ending by the signal itself tells a shell to stop its script too.
void end_by(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// One instant can hold millions of events, so a user who insists ends the program at once. Two
/// signals in a row are not that: `timeout` sends one to the process and one to its group.
void catch_signal(int signal) {
  if (caught_signal.exchange(signal) == 0) {
    caught_at = std::time(nullptr);
  } else if (caught_at != 0 && std::time(nullptr) - caught_at >= 2) {
    end_by(signal);
  }
}

Goal goal_of(const Arguments& arguments, const Scene& scene) {
  const std::optional<std::uint64_t> events = arguments.count("--max-events", 1);
  std::optional<double> until = arguments.number("--until");
  if (!until) until = events ? scene.until.value_or(kInfinity) : default_end(scene);
  if (!until) {
    throw InputError(
        "the scene has neither `until` nor a query to end at; give --until T or --max-events N");
  }
  return {.until = *until, .listed = events.value_or(Goal::kNoLimit)};
}

std::shared_ptr<const Scene> scene_to_record(const Arguments& arguments) {
  if (!arguments.has("SCENE") || !arguments.has("--output")) {
    throw InputError("expected `carom record SCENE -o TRACE` or `carom record --resume TRACE`");
  }
  if (arguments.text("--output") == "-") {
    throw InputError("--output: found \"-\", expected a file; a trace cannot go to a pipe");
  }
  return open_scene(*arguments.text("SCENE"), apply_simulation_options(arguments));
}

std::shared_ptr<const Scene> scene_to_resume(const Arguments& arguments) {
  if (arguments.has("SCENE") || arguments.has("--output")) {
    throw InputError("--resume carries on its trace in place, so it takes no SCENE and no -o");
  }
  const SceneOptions options = apply_simulation_options(arguments);
  std::shared_ptr<const Scene> scene = TraceReader(*arguments.text("--resume")).shared_scene();
  const auto keep = [](const std::string& name, std::optional<double> given, double recorded) {
    if (given.value_or(recorded) == recorded) return;
    throw InputError(name + ": found " + number_text(*given) +
                     ", but the trace was recorded with " + number_text(recorded) +
                     ", which a resumed run keeps");
  };
  keep("--gravity-constant", options.gravity_constant, scene->world.gravity_constant);
  keep("--softening", options.softening, scene->world.softening);
  keep("--tolerance", options.tolerance,
       scene->world.tolerance.value_or(effective_tolerance(*scene)));
  return scene;
}

int run(const Arguments& arguments) {
  const bool resuming = arguments.has("--resume");
  const auto scene = resuming ? scene_to_resume(arguments) : scene_to_record(arguments);
  const std::string path = *arguments.text(resuming ? "--resume" : "--output");

  ProgressBar bar("recording");
  const RecordOptions options{.goal = goal_of(arguments, *scene),
                              .max_work = max_work(arguments),
                              .measures_drift = true,
                              .keep_going = [&bar](const RecordStatus& status) {
                                bar.show(status.fraction_done);
                                return caught_signal == 0;
                              }};
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, catch_signal);
  const RecordStatus status = resuming ? resume(path, options) : record(scene, path, options);

  if (const std::optional<Era>& era = status.carried_over) {
    tell(path + ": kept the run of engine version " + std::to_string(era->engine_version) +
         " up to t=" + number_text(just_before(era->until)) + ", and carried it on under version " +
         std::to_string(kEngineVersion) + "; the trace is now in format " +
         std::to_string(kFormatVersion));
  }
  tell(path + ": " + std::to_string(status.progress.listed) + " events up to t=" +
       number_text(status.progress.covers) + ", in " + std::to_string(status.bytes) + " bytes");
  if (status.interrupted) {
    tell("interrupted; the trace is good, and `carom record --resume` carries it on");
    end_by(caught_signal);
  }
  return report_drift(*scene, status.drift, arguments);
}

}  // namespace

Command record_command() {
  const std::vector<Option> own{
      {.name = "SCENE", .help = "The scene's file; - is standard input"},
      {"--output", "TRACE", "The trace to write; a file that is not a trace is never replaced",
       'o'},
      {"--resume", "TRACE", "Carry on a finished, cut or damaged trace, in place"},
      {"--until", "T", "End at this time (default: the scene's until, else its last query)"},
      {"--max-events", "N",
       "End with the instant of event N, unless --until or the scene's until comes first"},
      max_work_option()};
  return {
      .name = "record",
      .summary = "Simulate a scene into a trace",
      .details =
          "Events at the end time are included. Ctrl-C and SIGTERM close the trace where it is. "
          "A resumed trace has the same bytes as an unbroken one. One of an earlier format or "
          "engine keeps its history, and goes on from its end under the present engine.",
      .options = own + simulation_options(),
      .examples = {{"carom record examples/sample.txt -o run.carom --until 500", "Record 500 s"},
                   {"carom record --resume run.carom --until 1000", "Make that 1000 s"}},
      .run = run};
}

}  // namespace carom
