#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/engine/simulator.hpp"
#include "core/engine/work_limit.hpp"
#include "core/history/era.hpp"

namespace carom {

class TraceReader;

struct RecordStatus {
  Progress progress{};
  double fraction_done = 0;  ///< From 0 to 1, of the work of this call.
  std::uint64_t bytes = 0;   ///< The size of the trace.
  bool interrupted = false;  ///< `keep_going` ended the run before its goal.
  /// The relative drift of the energy since time 0, if it was asked for, the run reached its goal
  /// and `DriftMeter` has a measure.
  std::optional<double> drift{};
  /// Set by a `resume` that has carried on what an earlier engine simulated: the last such era.
  std::optional<Era> carried_over{};
};

struct RecordOptions {
  Goal goal{};  ///< Its `work` is ignored.
  MaxWork max_work{};
  SimulatorOptions simulator{};  ///< `resume` takes the stretch size from the trace instead.
  bool measures_drift = false;
  /// Called between slices of work, many times a second. False closes the trace where it is.
  std::function<bool(const RecordStatus&)> keep_going{};
};

/// Simulates a valid scene into the trace at `path`. A file that is there stays as it was until the
/// run has been accepted, and for good if it is not a trace.
///
/// Throws InputError or IoError. A run that is wedged, or that passes the work limit after it was
/// accepted, throws too, but leaves a finished trace up to there.
RecordStatus record(std::shared_ptr<const Scene> scene, const std::string& path,
                    const RecordOptions& options);

/// Carries on a finished, cut or damaged trace from the last keyframe before any damage, and gives
/// the bytes of an unbroken run. Throws as `record` does. Refuses, and changes nothing, where the
/// goal is before the trace's end, the engine is a later one or recorded inputs would be lost.
///
/// The history of an earlier format or engine is copied whole into a new file, and the run goes on
/// from its end. That file takes the trace's place only if nothing is thrown. Such a run has no
/// drift.
RecordStatus resume(const std::string& path, const RecordOptions& options);

/// The trace's scene with all its inputs: those recorded, which include those of live play, and
/// then the scene's own that are still to come. Throws DamageError if damage has taken any.
[[nodiscard]] Scene scene_with_inputs(const TraceReader& trace);

}  // namespace carom
