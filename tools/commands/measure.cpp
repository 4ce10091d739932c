#include "core/measure/measure.hpp"

#include "core/base/errors.hpp"
#include "tools/answers.hpp"
#include "tools/cli/console.hpp"
#include "tools/commands/commands.hpp"
#include "tools/measuring/options.hpp"
#include "tools/measuring/plot.hpp"
#include "tools/measuring/report.hpp"
#include "tools/simulation_options.hpp"

namespace carom {
namespace {

/// Prints before it plots, so that a failed plot loses nothing. Returns the exit status.
int report(Quantity quantity, const Measured& measured, const Arguments& arguments) {
  const bool strict = arguments.has("--strict");
  if (arguments.has("--plot")) outlive_reader();
  print(arguments.has("--json") ? measured_json(measured) : measured_csv(quantity, measured));
  for (const std::string& warning : measured.warnings)
    tell(strict ? warning + " (an error with --strict)" : "warning: " + warning);
  if (const auto path = arguments.text("--plot")) write_plot(*path, quantity, measured);
  return strict && !measured.warnings.empty() ? kExitBadInput : kExitDone;
}

int measure_trace(const TraceReader& trace, const MeasureRequest& request,
                  const Arguments& arguments) {
  for (const char* name : {"--gravity-constant", "--softening", "--tolerance"}) {
    if (arguments.has(name)) arguments.refuse(name, "none with a trace, whose run is over");
  }
  if (!trace.finished() && request.until.value_or(request.from) > trace.end_time())
    throw DamageError(cut_message(trace));
  const int status = report(request.quantity, measure_run(trace, request), arguments);
  if (!trace.finished() && !request.until) throw DamageError(cut_message(trace));
  return status;
}

int run(const Arguments& arguments) {
  MeasureRequest request = measure_request(*arguments.text("WHAT"), arguments);
  const SceneOptions options = apply_simulation_options(arguments);
  if (const auto path = arguments.text("--plot")) require_plottable(*path);
  ProgressBar bar("measuring");
  request.on_progress = [&bar](double done) { bar.show(done); };

  const std::string file = *arguments.text("FILE");
  if (file != "-" && is_trace_file(file))
    return measure_trace(TraceReader(file), request, arguments);
  return report(request.quantity, measure_scene(open_scene(file, options), request), arguments);
}

}  // namespace

Command measure_command() {
  const std::vector<Option> own{
      {.name = "WHAT", .help = "pressure, temperature, speeds, rdf or msd", .required = true},
      {.name = "FILE", .help = "A trace, or a scene; - is standard input", .required = true},
      {"--until", "T", "Measure up to this time (default: where the trace or the scene ends)"}};
  const std::vector<Option> output{{"--json", "", "Print JSON, not CSV"},
                                   {"--plot", "FILE", "Also draw the result into this .png"},
                                   max_work_option()};
  return {
      .name = "measure",
      .summary = "Measure a gas: its pressure, temperature, speeds, g(r) or diffusion",
      .details =
          "A scene is measured while it runs, with no trace and in fixed memory, and gives the "
          "same result as its trace would.",
      .options = own + measure_options() + output + simulation_options(),
      .examples = {{"carom measure pressure torus.toml --from 100 --until 2000",
                    "With its standard error"},
                   {"carom measure rdf run.carom --plot rdf.png", "g(r), as CSV and as a picture"}},
      .run = run};
}

}  // namespace carom
