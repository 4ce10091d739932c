#include "tools/trace_summary.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/errors.hpp"
#include "core/history/wording.hpp"
#include "core/numbers/number_text.hpp"
#include "tools/answers.hpp"
#include "tools/json.hpp"

namespace carom {
namespace {

double bytes_per_event(const TraceSummary& summary) {
  return static_cast<double>(summary.bytes) / static_cast<double>(summary.progress.listed);
}

Json totals_json(const Totals& totals) {
  return {{"energy", totals.energy},
          {"kinetic_energy", totals.kinetic},
          {"potential_energy", totals.potential},
          {"momentum", {totals.momentum.x, totals.momentum.y}},
          {"angular_momentum", totals.angular_momentum}};
}

double angular_momentum_lost(const TraceSummary& summary) {
  return summary.balance.start.angular_momentum - summary.balance.end.angular_momentum;
}

const char* cause_name(TorqueSource source) {
  return source == TorqueSource::outside    ? "outside"
         : source == TorqueSource::contacts ? "contacts"
                                            : "drift";
}

EnergyBalance balance_of(std::span<const RunPart> parts) {
  EnergyBalance balance = energy_balance(parts[0].chunks, parts[0].promise);
  for (const RunPart& part : parts.subspan(1)) {
    balance = balance.followed_by(energy_balance(part.chunks, part.promise));
  }
  return balance;
}

Json eras_json(std::span<const Era> eras) {
  Json list = Json::array();
  for (const Era& era : eras) {
    list.push_back({{"engine_version", era.engine_version}, {"until", just_before(era.until)}});
  }
  return list;
}

}  // namespace

std::vector<RunPart> parts_of(const TraceReader& trace) {
  return parts_of(trace, trace.eras(), trace.engine_version());
}

TraceSummary summarize(const TraceReader& trace) {
  if (trace.end_time() < 0) throw DamageError(cut_message(trace));
  return {.bodies = trace.scene().bodies.size(),
          .duration = last_time(trace),
          .progress = trace.chunks().back().progress,
          .keyframes = static_cast<std::size_t>(
              std::ranges::count(trace.chunks(), ChunkKind::keyframe, &ChunkInfo::kind)),
          .bytes = trace.file_size(),
          .finished = trace.finished(),
          .format_version = trace.format_version(),
          .engine_version = trace.engine_version(),
          .eras = {trace.eras().begin(), trace.eras().end()},
          .balance = balance_of(parts_of(trace)),
          .torque_source = torque_source(trace.scene())};
}

std::string summary_text(const TraceSummary& summary) {
  std::string text;
  const auto row = [&text](const char* label, const auto& value) {
    text += fmt::format("{:<24}{}\n", label, value);
  };
  const auto joules = [&row](const char* label, double energy) {
    if (energy != 0) row(label, number_text(energy) + " J");
  };
  const Progress& progress = summary.progress;
  const auto& [start, end, ledger] = summary.balance;
  row("bodies", summary.bodies);
  row("duration", number_text(summary.duration) + (summary.finished ? " s" : " s, up to a cut"));
  row("events", progress.listed);
  row("hops and bookkeeping", progress.events - progress.listed);
  row("epochs", progress.epochs);
  row("keyframes", summary.keyframes);
  row("bytes", summary.bytes);
  if (progress.listed > 0) row("bytes an event", fmt::format("{:.1f}", bytes_per_event(summary)));
  row("format version", summary.format_version);
  row("engine version", summary.engine_version);
  for (const Era& era : summary.eras) {
    row("  earlier version",
        fmt::format("{}, up to {} s", era.engine_version, number_text(just_before(era.until))));
  }
  row("energy at start", number_text(start.energy) + " J");
  joules("  lost in impacts", ledger.lost_in_impacts);
  joules("  lost to resistance", ledger.lost_to_resistance);
  joules("  added by hops", ledger.added_by_hops);
  joules("  added by inputs", ledger.added_by_inputs);
  joules("  added by wraps", ledger.added_by_wraps);
  row("energy at end", number_text(end.energy) + " J");
  row("relative energy drift", rough_text(summary.balance.relative_drift()));
  row("momentum at start", vector_text(start.momentum) + " kg m/s");
  row("momentum at end", vector_text(end.momentum) + " kg m/s");
  const auto angular = [&row](const std::string& label, double value) {
    row(label.c_str(), number_text(value) + " kg m^2/s");
  };
  angular("angular momentum, start", start.angular_momentum);
  if (const double lost = angular_momentum_lost(summary); lost != 0) {
    angular(std::string("  lost to ") + cause_name(summary.torque_source), lost);
  }
  angular("angular momentum, end", end.angular_momentum);
  return text;
}

std::string summary_json(const TraceSummary& summary) {
  const Progress& progress = summary.progress;
  const auto& [start, end, ledger] = summary.balance;
  const Json json{
      {"bodies", summary.bodies},
      {"duration", summary.duration},
      {"finished", summary.finished},
      {"events", progress.listed},
      {"hops_and_bookkeeping", progress.events - progress.listed},
      {"epochs", progress.epochs},
      {"keyframes", summary.keyframes},
      {"bytes", summary.bytes},
      {"bytes_per_event", progress.listed > 0 ? Json(bytes_per_event(summary)) : Json()},
      {"format_version", summary.format_version},
      {"engine_version", summary.engine_version},
      {"earlier_engines", eras_json(summary.eras)},
      {"start", totals_json(start)},
      {"end", totals_json(end)},
      {"lost_in_impacts", ledger.lost_in_impacts},
      {"lost_to_resistance", ledger.lost_to_resistance},
      {"added_by_hops", ledger.added_by_hops},
      {"added_by_inputs", ledger.added_by_inputs},
      {"added_by_wraps", ledger.added_by_wraps},
      {"relative_energy_drift", summary.balance.relative_drift()},
      {"angular_momentum_lost", angular_momentum_lost(summary)},
      {"angular_momentum_lost_to", cause_name(summary.torque_source)}};
  return json_text(json);
}

}  // namespace carom
