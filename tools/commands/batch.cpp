#include "tools/batch/batch.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "core/base/parallel.hpp"
#include "tools/cli/console.hpp"
#include "tools/commands/commands.hpp"
#include "tools/measuring/options.hpp"
#include "tools/simulation_options.hpp"

namespace carom {
namespace {

std::string variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

std::optional<MeasureRequest> measurement(const Arguments& arguments) {
  if (const auto quantity = arguments.text("--measure"))
    return measure_request(*quantity, arguments);
  for (const Option& option : measure_options()) {
    if (arguments.has(option.name)) arguments.refuse(option.name, "it only with --measure");
  }
  return std::nullopt;
}

int run(const Arguments& arguments) {
  const std::optional<std::string> shard = arguments.text("--shard");
  const BatchOptions options{
      .scenes = *arguments.text("DIR"),
      .output = *arguments.text("--output"),
      .scene = apply_simulation_options(arguments),
      .until = arguments.number("--until"),
      .max_work = max_work(arguments),
      .measure = measurement(arguments),
      .shard = shard ? parse_shard(*shard, "--shard") : launcher_shard(variable),
      .workers = std::min<std::uint64_t>(usable_cores(),
                                         arguments.count("--threads", 1).value_or(SIZE_MAX)),
      .tell = tell};
  const BatchOutcome outcome = run_batch(options);
  const auto [index, count] = options.shard;
  tell(fmt::format("{}{} {}, {} already done, {} failed; see {}",
                   count > 1 ? fmt::format("shard {}/{}: ", index, count) : "", outcome.recorded,
                   options.measure ? "measured" : "recorded", outcome.skipped, outcome.failed,
                   outcome.summary.string()));
  // mpirun ends every rank as soon as one fails, which one bad scene is not worth. Results that
  // cannot be written are.
  const bool launched = !shard && count > 1;
  return launched && outcome.status == kExitBadInput ? kExitDone : outcome.status;
}

}  // namespace

Command batch_command() {
  const std::vector<Option> own{
      {.name = "DIR", .help = "The folder of scenes", .required = true},
      {"--output", "OUT", "The folder for NAME.carom, NAME.answers and summary.csv", 'o', true},
      {"--until", "T", "Record each scene to this time, or to its last query if that is later"},
      {"--measure", "pressure|temperature|speeds|rdf|msd",
       "Measure each scene up to --until instead, with no trace, into NAME.WHAT.csv and WHAT.csv"},
      {"--shard", "I/N", "Take share I of N, from 0 (default: the rank under mpirun or srun)"},
      max_work_option()};
  return {.name = "batch",
          .summary = "Record and answer every scene of a folder, or measure it",
          .details =
              "It goes on past a bad scene, and when run again skips those that are finished and "
              "unchanged. The exit status is the worst of any scene. Under mpirun or srun, a bad "
              "scene leaves it at 0, but a failure to read or write does not.",
          .options = own + measure_options() + simulation_options(),
          .examples = {{"carom batch scenes -o results", "On all cores of this machine"},
                       {"carom batch sweep -o results --measure pressure --from 100 --until 2000",
                        "A row for each scene in results/pressure.csv"},
                       {"mpirun -n 64 carom batch scenes -o results", "On a cluster"}},
          .run = run};
}

}  // namespace carom
