#include "format/recording.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/audit/drift_meter.hpp"
#include "core/base/errors.hpp"
#include "core/history/check_chunk.hpp"
#include "core/numbers/number_text.hpp"
#include "format/carry_over.hpp"
#include "format/trace/catalog.hpp"
#include "format/trace/output_file.hpp"
#include "format/trace/replacement.hpp"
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

/// How many chunks there are before any damage.
std::size_t good_chunks(const TraceReader& trace) {
  const std::vector<Damage> damage = trace.check();
  std::size_t good = 0;
  while (good < trace.chunks().size() && trace.chunks()[good].kind != ChunkKind::lost &&
         (damage.empty() || trace.catalog().places()[good].end() <= damage.front().offset)) {
    ++good;
  }
  return good;
}

/// How many of the `good` chunks there are up to and with the last keyframe. Unset if the present
/// engine cannot go on from there in this file.
std::optional<std::size_t> chunks_to_keep(const TraceReader& trace, std::size_t good) {
  if (trace.format_version() != kFormatVersion || trace.engine_version() != kEngineVersion) {
    return std::nullopt;
  }
  std::size_t kept = good;
  while (kept > 0 && trace.chunks()[kept - 1].kind != ChunkKind::keyframe) --kept;
  if (trace.eras().empty()) return kept;
  const bool is_own =
      kept > 0 && trace.chunks()[kept - 1].progress.epochs >= trace.eras().back().epochs;
  return is_own ? std::optional(kept) : std::nullopt;
}

std::shared_ptr<const Scene> scene_to_resume(const TraceReader& trace) {
  if (trace.engine_version() > kEngineVersion) {
    throw InputError(fmt::format(
        "{}: found a run of engine version {}, expected at most {}; a newer carom can carry it on",
        trace.path(), trace.engine_version(), kEngineVersion));
  }
  if (trace.catalog().furthest().inputs == 0) return trace.shared_scene();
  try {
    return std::make_shared<const Scene>(scene_with_inputs(trace));
  } catch (const DamageError& error) {
    throw DamageError(std::string(error.what()) + "; a resume would drop them");
  }
}

Progress reached_by(const TraceReader& trace) {
  return (trace.chunks().empty() ? kBeforeRun : trace.chunks().back()).progress;
}

/// What a resume comes to that has left its trace as it was.
RecordStatus unchanged(const TraceReader& trace, const RecordStatus& status) {
  if (!status.interrupted) refuse_to_shorten(trace);
  return {reached_by(trace), status.fraction_done, trace.file_size(), /*interrupted=*/true};
}

RecordStatus resume_in_new_file(const TraceReader& trace, const CarryOver& history,
                                const RecordOptions& options) {
  Replacement replacement(trace.path());
  TraceWriter writer(replacement.path(), trace.shared_scene(),
                     {.stretch_size = options.simulator.stretch_size, .eras = history.eras()});
  for (std::size_t index = 0; index < history.size(); ++index) {
    if (options.keep_going && !options.keep_going({}))
      return unchanged(trace, {.interrupted = true});
    history.write_chunk(index, writer);
  }
  const std::optional<Handover>& handover = history.handover();
  Simulator simulator = handover ? Simulator(history.scene(), *handover, &writer, options.simulator)
                                 : Simulator(history.scene(), &writer, options.simulator);
  std::optional<DriftMeter> no_meter;
  Recording recording(simulator, writer, no_meter, reached_by(trace));
  RecordStatus status = recording.run(*history.scene(), options);
  if (!recording.is_closed()) return unchanged(trace, status);
  replacement.commit();
  if (handover) status.carried_over = history.eras().back();
  return status;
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
  const Progress least = reached_by(trace);
  if (options.goal.until < least.covers) refuse_to_shorten(trace);
  SimulatorOptions alike = options.simulator;
  alike.stretch_size = trace.stretch_size();

  const std::size_t good = good_chunks(trace);
  const std::optional<std::size_t> own_chunks = chunks_to_keep(trace, good);
  if (!own_chunks) {
    RecordOptions adjusted = options;
    adjusted.simulator = alike;
    return resume_in_new_file(trace, CarryOver(trace, good, scene), adjusted);
  }
  const std::size_t kept = *own_chunks;
  std::optional<DriftMeter> meter;
  if (options.measures_drift && trace.eras().empty()) meter.emplace(*scene).catch_up(trace, kept);
  TraceWriter writer(std::move(file), trace, kept);
  ChunkSink* const sink = meter ? meter->sink(&writer) : &writer;
  Simulator simulator = kept == 0 ? Simulator(scene, sink, alike)
                                  : Simulator(scene, *trace.keyframe(kept - 1), sink, alike);
  Recording recording(simulator, writer, meter, least);
  const RecordStatus status = recording.run(*scene, options);
  return recording.is_closed() ? status : unchanged(trace, status);
}

}  // namespace carom
