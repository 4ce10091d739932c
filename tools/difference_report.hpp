#pragma once

#include <optional>
#include <string>

#include "format/trace/trace_reader.hpp"
#include "tools/cli/command.hpp"

namespace carom {

/// How two traces differ, in words.
struct DifferenceReport {
  double time = 0;      ///< Where to look.
  std::string summary;  ///< One line, with no line end.
  std::string details;  ///< Whole lines.
};

/// A trace, and what a report calls it.
struct NamedTrace {
  const TraceReader& trace;
  std::string name;
};

[[nodiscard]] Option within_option();

/// Nullopt if the traces hold the same run: exactly, or in the sense of `first_excess`. Throws
/// DamageError, also where a cut is all that parts them.
[[nodiscard]] std::optional<DifferenceReport> report_difference(const NamedTrace& a,
                                                                const NamedTrace& b,
                                                                std::optional<double> within);

}  // namespace carom
