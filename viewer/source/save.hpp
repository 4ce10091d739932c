#pragma once

#include <string>

#include "core/history/chunk.hpp"

namespace carom {

/// Writes all that `source` holds as a finished trace. Throws as TraceWriter does, which never
/// replaces a file that is not a trace.
void save_trace(const ChunkSource& source, const std::string& path);

/// A name in the working folder for the trace of the scene `name`, which no file has yet.
[[nodiscard]] std::string unused_trace_name(const std::string& name);

}  // namespace carom
