#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"
#include "tools/answers.hpp"
#include "tools/cli/console.hpp"
#include "tools/commands/commands.hpp"
#include "tools/difference_report.hpp"

namespace carom {
namespace {

int run(const Arguments& arguments) {
  const std::optional<double> within = arguments.number("--within");
  const TraceReader a(*arguments.text("A"));
  const TraceReader b(*arguments.text("B"));
  if (const auto report = report_difference({a, a.path()}, {b, b.path()}, within)) {
    print(report->summary + "\n" + report->details);
    return kExitDifferent;
  }
  for (const TraceReader* trace : {&a, &b}) {
    if (!trace->finished()) throw DamageError(cut_message(*trace));
  }
  print(within ? "the same within " + number_text(*within) : "the same");
  print(", up to t=" + number_text(std::min(a.end_time(), b.end_time())) + "\n");
  return kExitDone;
}

}  // namespace

Command diff_command() {
  return {
      .name = "diff",
      .summary = "Show the first event at which two traces part",
      .details =
          "It gives both values, says whether that is a change of rounding, another partner or "
          "a missing event, and shows how the distance grows afterwards. It compares the runs, "
          "not the files' bytes. The exit status is 1 if they differ.",
      .options = {{.name = "A", .help = "A trace", .required = true},
                  {.name = "B", .help = "Another", .required = true},
                  within_option()},
      .examples = {{"carom diff old.carom new.carom", "Compare bit for bit"},
                   {"carom diff old.carom new.carom --within 1e-9", "Accept small differences"}},
      .gives_verdict = true,
      .run = run};
}

}  // namespace carom
