#include "format/carry_over.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/errors.hpp"
#include "core/engine/simulator.hpp"
#include "core/history/chunk_range.hpp"
#include "format/trace/catalog.hpp"
#include "format/trace/trace_reader.hpp"

namespace carom {

CarryOver::CarryOver(const TraceReader& trace, std::size_t good, std::shared_ptr<const Scene> scene)
    : trace_(trace), scene_(std::move(scene)), size_(good) {
  require_whole(good);
  if (size_ > 0 && trace.chunks()[size_ - 1].kind == ChunkKind::keyframe) --size_;
  if (size_ == 0) return;
  if (trace.end_time() == kInfinity) {
    throw InputError(
        trace.path() +
        ": found a run that has come to rest for good, expected one with more to come");
  }
  handover_ = handover_after(ChunkRange(trace, 0, size_));
  list_eras();
  repeat_held_runs();
}

/// Only what the present engine simulated may be lost, as it will come again.
void CarryOver::require_whole(std::size_t good) const {
  const std::span<const ChunkInfo> chunks = trace_.chunks();
  if (good == chunks.size()) return;
  const std::span<const Era> eras = trace_.eras();
  if (trace_.engine_version() == kEngineVersion && !eras.empty() && good > 0 &&
      chunks[good].kind != ChunkKind::stretch &&
      chunks[good - 1].progress.covers == just_before(eras.back().until)) {
    return;
  }
  throw DamageError(fmt::format(
      "{0}: byte {1}: found damage in what an earlier engine simulated, which this one cannot "
      "repeat; to carry on from before it, resume a copy of the first {1} bytes",
      trace_.path(), trace_.catalog().places()[good].offset));
}

void CarryOver::list_eras() {
  const Keyframe& keyframe = handover_->keyframe;
  Era last{trace_.engine_version(), keyframe.progress.epochs, keyframe.time.high};
  for (const Era& era : trace_.eras()) {
    if (era.epochs >= last.epochs) {
      last.engine_version = era.engine_version;
      break;
    }
    eras_.push_back(era);
  }
  eras_.push_back(last);
}

void CarryOver::repeat_held_runs() {
  const double time = handover_->keyframe.time.high;
  // A trace that was cut holds some events of the instant after its end.
  const double last = handover_->keyframe.progress.covers;
  const auto past = std::ranges::lower_bound(scene_->inputs, time, {}, &Input::time);
  const bool is_amid_inputs = last > trace_.chunks()[size_ - 1].progress.covers &&
                              past != scene_->inputs.begin() && std::prev(past)->time == last;
  if (is_amid_inputs &&
      std::cmp_not_equal(past - scene_->inputs.begin(),
                         trace_.catalog().places()[size_ - 1].entry.label.inputs)) {
    throw DamageError(
        trace_.path() +
        ": found a trace that ends amid the inputs of one instant, expected all of them");
  }
  const std::vector<Input> runs = held_runs(scene_->inputs, time);
  if (runs.empty()) return;
  auto scene = std::make_shared<Scene>(*scene_);
  scene->inputs.insert(std::ranges::upper_bound(scene->inputs, time, {}, &Input::time),
                       runs.begin(), runs.end());
  scene_ = std::move(scene);
}

void CarryOver::write_chunk(std::size_t index, ChunkSink& sink) const {
  if (trace_.chunks()[index].kind == ChunkKind::keyframe) {
    sink.write(*trace_.keyframe(index));
    return;
  }
  Stretch stretch = *trace_.stretch(index);
  if (index + 1 == size_) stretch.progress = handover_->keyframe.progress;
  sink.write(std::move(stretch));
}

}  // namespace carom
