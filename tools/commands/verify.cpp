#include <cmath>
#include <optional>

#include "core/audit/audit.hpp"
#include "core/base/errors.hpp"
#include "core/history/wording.hpp"
#include "core/numbers/number_text.hpp"
#include "tools/answers.hpp"
#include "tools/cli/console.hpp"
#include "tools/commands/commands.hpp"
#include "tools/trace_summary.hpp"

namespace carom {
namespace {

int report_expectations(const TraceReader& trace) {
  const std::size_t count = trace.scene().expectations.size();
  if (count == 0) return kExitDone;
  const auto [unmet, unreached] = check_expectations(trace);
  print("expectations: " + std::to_string(count - unmet.size() - unreached.size()) + " of " +
        std::to_string(count) + " hold\n");
  for (const std::string& fault : unmet) print(fault + "\n");
  for (const std::string& remark : unreached) print(remark + "\n");
  return unmet.empty() ? kExitDone : kExitDifferent;
}

int run(const Arguments& arguments) {
  const TraceReader trace(*arguments.text("TRACE"));
  // The audit goes first, since it decodes the chunks, and the check then need not.
  std::optional<Audit> audited;
  try {
    ProgressBar bar("verifying");
    if (trace.finished() && trace.end_time() >= 0) {
      audited = audit_run(parts_of(trace), [&bar](double done) { bar.show(done); });
    }
  } catch (const DamageError&) {
    if (trace.check().empty()) throw;
  }
  const std::vector<Damage> damage = trace.check();
  for (const Damage& place : damage) tell(place.message);
  if (!damage.empty()) {
    tell("`carom record --resume` carries a trace on from its last good keyframe");
    return kExitDamaged;
  }
  print("checksums: good, " + std::to_string(trace.chunks().size()) + " chunks\n");
  if (!audited) {
    print("physics: nothing to check, as the run stopped at its start\n");
    return kExitDone;
  }

  const Audit& audit = *audited;
  if (audit.findings.count() == 0) {
    print("physics: lawful, " + std::to_string(trace.chunks().back().progress.listed) +
          " events up to t=" + number_text(trace.end_time()) +
          "\nenergy drift: " + rough_text(std::abs(audit.balance.drift())) + " J, of " +
          rough_text(audit.allowed_drift) + " allowed\n");
    if (audit.force_samples > 0) {
      print("mutual gravity: recomputed for " + std::to_string(audit.force_samples) + " arcs\n");
    }
    if (audit.island_samples > 0) {
      print("lasting contact: forces checked for " + std::to_string(audit.island_samples) +
            " islands\n");
    }
    return report_expectations(trace);
  }
  print("physics: not lawful\n");
  for (const Finding& finding : audit.findings.earliest()) {
    print("t=" + number_text(finding.time) + ": " + finding.message + "\n");
  }
  if (const std::uint64_t more = audit.findings.count() - audit.findings.earliest().size()) {
    print("and " + std::to_string(more) + " more\n");
  }
  return kExitDifferent;
}

}  // namespace

Command verify_command() {
  return {.name = "verify",
          .summary = "Check a trace's checksums, then audit its physics",
          .details =
              "Nothing may overlap that did not from the start, nothing may be outside, each "
              "impulse must be lawful, lawful forces must hold whatever rests or slides, a sample "
              "of arcs must follow mutual gravity, and energy may "
              "drift only as the tolerance allows. The exit "
              "status is 1 for unlawful physics or an [[expect]] that fails, and 3 for damage.",
          .options = {{.name = "TRACE", .help = "The trace", .required = true}},
          .examples = {{"carom verify run.carom", "Find out whether it can be trusted"}},
          .gives_verdict = true,
          .run = run};
}

}  // namespace carom
