#include <algorithm>

#include "core/base/errors.hpp"
#include "tools/cli/console.hpp"
#include "tools/commands/commands.hpp"
#include "tools/simulation_options.hpp"
#include "tools/trust_report.hpp"

namespace carom {
namespace {

int run(const Arguments& arguments) {
  const auto scene = open_scene(*arguments.text("SCENE"), apply_simulation_options(arguments));
  const std::optional<double> until =
      arguments.has("--until") ? arguments.number("--until") : default_end(*scene);
  if (!until)
    throw InputError("the scene has neither `until` nor a query to end at; give --until T");

  ProgressBar bar("rerunning");
  const TrustReport report = assess_trust(
      *scene, {.until = *until, .max_work = max_work(arguments), .on_progress = [&](double done) {
                 bar.show(done);
               }});
  print(arguments.has("--json") ? trust_json(*scene, report) : trust_text(*scene, report));
  const auto unanswered = std::ranges::find(report.answers, false, &TrustedAnswer::exists);
  if (unanswered == report.answers.end()) return kExitDone;
  tell("query " + std::to_string(unanswered - report.answers.begin() + 1) +
       " has no answer: it asks for a body that does not exist, or a time below 0");
  return kExitBadInput;
}

}  // namespace

Command trust_command() {
  const std::vector<Option> own{
      {.name = "SCENE", .help = "The scene's file; - is standard input", .required = true},
      {"--until", "T", "Look for the time when no digits survive up to here, past the last query"},
      {"--json", "", "Print JSON"},
      max_work_option()};
  return {.name = "trust",
          .summary = "Say how many digits of each answer survive chaos",
          .details =
              "The scene is run beside four copies whose inputs are nudged by a rounding or two. "
              "Digits in which they differ are lost to chaos, in any program's output. A copy at a "
              "hundredth of the tolerance shows those that --tolerance would win back.",
          .options = own + simulation_options(),
          .examples = {{"carom trust examples/gas.txt", "The digits of each query"},
                       {"carom trust examples/figure-eight.txt --until 1e4", "Is it chaotic?"}},
          .run = run};
}

}  // namespace carom
