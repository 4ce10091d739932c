#include "format/recording.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/audit/drift_meter.hpp"
#include "core/base/errors.hpp"
#include "core/history/check_chunk.hpp"
#include "core/numbers/number_text.hpp"
#include "format/trace/catalog.hpp"
#include "format/trace/output_file.hpp"
#include "format/trace/trace_reader.hpp"
#include "format/trace/trace_writer.hpp"

namespace carom {
namespace {

/// A simulator that writes a trace, from its start to its goal or to whatever stops it.
class Recording {
 public:
  /// The trace is closed only if the run gets to `least`, which is what the file has to lose.
  Recording(Simulator& simulator, TraceWriter& writer, std::optional<DriftMeter>& meter,
            const Progress& least)
      : simulator_(simulator), writer_(writer), meter_(meter), least_(least) {}

  RecordStatus run(const Scene& scene, const RecordOptions& options) {
    WorkLimit limit(scene, options.goal, options.max_work);
    try {
      advance(limit, options);
    } catch (const WorkLimitError&) {
      if (limit.accepted()) close();
      throw;
    } catch (const InputError&) {
      close();
      throw;
    }
    close();
    if (meter_ && is_closed_ && !status_.interrupted) status_.drift = meter_->measure(simulator_);
    return status_;
  }

  [[nodiscard]] bool is_closed() const { return is_closed_; }

 private:
  void advance(WorkLimit& limit, const RecordOptions& options) {
    bool accepted = false;
    while (limit.advance(simulator_, options.goal) == Stop::work) {
      if (limit.accepted() && !std::exchange(accepted, true)) writer_.accept();
      status_ = {simulator_.progress(), limit.fraction_done(), writer_.size()};
      if (options.keep_going && !options.keep_going(status_)) {
        status_.interrupted = true;
        return;
      }
    }
    status_.fraction_done = 1;
  }

  void close() {
    status_.progress = simulator_.progress();
    if (!can_follow(status_.progress, least_)) return;
    simulator_.finish();
    writer_.finish();
    status_.bytes = writer_.size();
    is_closed_ = true;
  }

  Simulator& simulator_;
  TraceWriter& writer_;
  std::optional<DriftMeter>& meter_;
  Progress least_;
  RecordStatus status_;
  bool is_closed_ = false;
};

[[noreturn]] void refuse_to_shorten(const TraceReader& trace) {
  throw InputError(fmt::format(
      "{}: found a trace that reaches time {} and event {}, expected a goal at or after that; a "
      "resume never shortens a trace",
      trace.path(), number_text(trace.end_time()), trace.chunks().back().progress.listed));
}

/// How many chunks there are up to and with the last keyframe before any damage.
std::size_t chunks_to_keep(const TraceReader& trace) {
  const std::vector<Damage> damage = trace.check();
  std::size_t kept = 0;
  for (std::size_t index = 0; index < trace.chunks().size(); ++index) {
    if (!damage.empty() && trace.catalog().places()[index].end() > damage.front().offset) break;
    if (trace.chunks()[index].kind == ChunkKind::keyframe) kept = index + 1;
  }
  return kept;
}

std::shared_ptr<const Scene> scene_to_resume(const TraceReader& trace) {
  if (trace.engine_version() != kEngineVersion) {
    throw InputError(fmt::format(
        "{}: found a run of engine version {}, expected {}; this engine would not carry it on "
        "alike, so record it anew from `carom info --scene`",
        trace.path(), trace.engine_version(), kEngineVersion));
  }
  if (trace.format_version() != kFormatVersion) {
    throw InputError(fmt::format(
        "{}: found format version {}, expected {}; record it anew from `carom info --scene`",
        trace.path(), trace.format_version(), kFormatVersion));
  }
  if (trace.catalog().furthest().inputs == 0) return trace.shared_scene();
  try {
    return std::make_shared<const Scene>(scene_with_inputs(trace));
  } catch (const DamageError& error) {
    throw DamageError(std::string(error.what()) + "; a resume would drop them");
  }
}

}  // namespace

RecordStatus record(std::shared_ptr<const Scene> scene, const std::string& path,
                    const RecordOptions& options) {
  std::unique_ptr<OutputFile> file = OutputFile::create(path);
  // A run that stops before time 0 is over is not worth a trace that is there.
  const Progress least = file->held_trace() ? Progress{} : kBeforeRun.progress;
  TraceWriter writer(std::move(file), scene, {.stretch_size = options.simulator.stretch_size});
  const Scene& running = *scene;
  std::optional<DriftMeter> meter;
  if (options.measures_drift) meter.emplace(running);
  Simulator simulator(std::move(scene), meter ? meter->sink(&writer) : &writer, options.simulator);
  return Recording(simulator, writer, meter, least).run(running, options);
}

RecordStatus resume(const std::string& path, const RecordOptions& options) {
  std::unique_ptr<OutputFile> file = OutputFile::reopen(path);
  const TraceReader trace(path);
  const std::shared_ptr<const Scene> scene = scene_to_resume(trace);
  const Progress least = (trace.chunks().empty() ? kBeforeRun : trace.chunks().back()).progress;
  if (options.goal.until < least.covers) refuse_to_shorten(trace);

  const std::size_t kept = chunks_to_keep(trace);
  std::optional<DriftMeter> meter;
  if (options.measures_drift) meter.emplace(*scene).catch_up(trace, kept);
  TraceWriter writer(std::move(file), trace, kept);
  ChunkSink* const sink = meter ? meter->sink(&writer) : &writer;
  SimulatorOptions alike = options.simulator;
  alike.stretch_size = trace.stretch_size();
  Simulator simulator = kept == 0 ? Simulator(scene, sink, alike)
                                  : Simulator(scene, *trace.keyframe(kept - 1), sink, alike);
  Recording recording(simulator, writer, meter, least);
  const RecordStatus status = recording.run(*scene, options);
  if (recording.is_closed()) return status;
  if (!status.interrupted) refuse_to_shorten(trace);
  return {least, status.fraction_done, trace.file_size(), /*interrupted=*/true};
}

}  // namespace carom
