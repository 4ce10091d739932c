#include "tools/simulation_options.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "core/base/errors.hpp"
#include "core/engine/work_limit.hpp"
#include "core/history/wording.hpp"
#include "core/motion/error_budget.hpp"
#include "core/numbers/number_text.hpp"
#include "format/text/number.hpp"
#include "format/trace/trace_reader.hpp"
#include "tools/cli/console.hpp"

namespace carom {

Option max_work_option() {
  return {"--max-work", "W",
          "Refuse a run that would take more work than W collisions of a gas; inf lifts the limit "
          "(default: " +
              rough_text(kDefaultMaxWork) + ")"};
}

MaxWork max_work(const Arguments& arguments) {
  const bool unlimited = read_number(arguments.text("--max-work").value_or("")) == kInfinity;
  return {unlimited ? kInfinity : arguments.positive_number("--max-work").value_or(kDefaultMaxWork),
          "--max-work N", kGravityOptions};
}

std::shared_ptr<const Scene> open_scene(const std::string& path, const SceneOptions& options) {
  if (path == "-" && isatty(STDIN_FILENO) != 0) {
    tell("type a scene and end it with Ctrl-D; `carom --help` lists the commands");
  } else if (path != "-" && is_trace_file(path)) {
    throw InputError(path +
                     ": found a trace, expected a scene; `carom query` answers from a trace");
  }
  LoadedScene loaded = load_scene(path, options);
  for (const std::string& note : loaded.notes) tell("note: " + note);
  for (const std::string& warning : loaded.warnings) tell("warning: " + warning);
  return std::make_shared<const Scene>(std::move(loaded.scene));
}

int report_drift(const Scene& scene, std::optional<double> drift, const Arguments& arguments) {
  constexpr double kMostDrift = 0.01;
  constexpr double kTighter = 1000;
  if (drift.value_or(0) <= kMostDrift) return kExitDone;
  std::string ways;
  if (const double tolerance = effective_tolerance(scene); tolerance > 2 * kLeastTolerance) {
    ways = "--tolerance " + one_digit_text(std::max(tolerance / kTighter, kLeastTolerance));
  }
  if (const std::optional<double> softening = helpful_softening(scene)) {
    ways += (ways.empty() ? "--softening " : ", or --softening ") + one_digit_text(*softening);
  }
  std::string message = fmt::format("the energy has drifted by {}%", rough_text(100 * *drift));
  if (!ways.empty()) message += "; to keep it better, run the scene with " + ways;
  const bool strict = arguments.has("--strict");
  tell(strict ? message + " (an error with --strict)" : "warning: " + message);
  return strict ? kExitBadInput : kExitDone;
}

}  // namespace carom
