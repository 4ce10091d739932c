#pragma once

#include <cstdint>
#include <string>

#include "core/audit/angular_momentum.hpp"
#include "core/audit/energy.hpp"
#include "core/audit/run_parts.hpp"
#include "format/trace/trace_reader.hpp"

namespace carom {

/// What `carom info` says of a trace.
struct TraceSummary {
  std::size_t bodies = 0;
  double duration = 0;
  Progress progress{};
  std::size_t keyframes = 0;
  std::uint64_t bytes = 0;
  bool finished = false;
  std::uint32_t format_version = 0;
  std::uint32_t engine_version = 0;
  std::vector<Era> eras{};
  EnergyBalance balance{};
  TorqueSource torque_source = TorqueSource::none;
};

/// What each engine simulated of the trace, with what it promised.
[[nodiscard]] std::vector<RunPart> parts_of(const TraceReader& trace);

/// Throws DamageError, also for a trace that is cut before time 0 has an answer.
[[nodiscard]] TraceSummary summarize(const TraceReader& trace);

[[nodiscard]] std::string summary_text(const TraceSummary& summary);
[[nodiscard]] std::string summary_json(const TraceSummary& summary);

}  // namespace carom
