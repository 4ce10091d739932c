#pragma once

#include <cstdlib>
#include <utility>

#include "core/base/errors.hpp"
#include "core/history/replay.hpp"
#include "format/recording.hpp"
#include "format/trace/byte_source.hpp"
#include "format/trace/trace_reader.hpp"

namespace carom {

/// Calls `action`, which may refuse its input in the ways that carom has for that.
template <class Action>
void attempt(Action action) {
  try {
    action();
  } catch (const InputError&) {   // NOLINT(bugprone-empty-catch)
  } catch (const DamageError&) {  // NOLINT(bugprone-empty-catch)
  }
}

/// Does with a trace all that a user can. A trace that passes `check` must replay to its end.
inline void use_trace(Bytes bytes) {
  attempt([&] {
    const TraceReader trace(make_memory_source(std::move(bytes), "fuzz"));
    const bool is_whole = trace.check().empty() && !trace.chunks().empty();
    Replay replay(trace);
    try {
      replay.rewind();
      while (replay.step()) {
      }
    } catch (const DamageError&) {
      if (is_whole) std::abort();
    }
    for (const double fraction : {1.0, 0.0, 0.6, 0.3}) {
      attempt([&] {
        replay.seek(fraction * trace.end_time());
        if (!trace.scene().bodies.empty()) (void)replay.state(0);
      });
    }
    (void)scene_with_inputs(trace);
  });
}

}  // namespace carom
