#include "core/measure/playhead.hpp"

#include <algorithm>
#include <utility>

namespace carom {

Playhead::Playhead(const ChunkSource& run, double from, double until, OnProgress on_progress)
    : scene_(run.scene()), on_progress_(std::move(on_progress)), until_(until), arcs_(scene_) {
  const std::span<const ChunkInfo> chunks = run.chunks();
  std::size_t first = 0;
  for (std::size_t k = 0; k < chunks.size() && chunks[k].progress.covers < from; ++k) {
    if (chunks[k].kind == ChunkKind::keyframe) first = k;
  }
  const std::shared_ptr<const Keyframe> keyframe = run.keyframe(first);
  arcs_.load(*keyframe);
  epoch_start_ = keyframe->time;
  start_ = epoch_start_.high;
  next_stretch_ = [&run, chunks, next = first](double) mutable {
    while (next < chunks.size() && chunks[next].kind == ChunkKind::keyframe) ++next;
    return next < chunks.size() ? run.stretch(next++) : nullptr;
  };
}

Playhead::Playhead(SimulatedRun& run, OnProgress on_progress)
    : scene_(run.scene()),
      on_progress_(std::move(on_progress)),
      until_(run.until()),
      arcs_(scene_) {
  next_stretch_ = [this, &run](double wanted) {
    return run.next_stretch([&](double simulated) { tell_progress(std::min(simulated, wanted)); });
  };
}

void Playhead::advance(double time) {
  advance(time, [](const Event&) {});
}

/// The next events that are due by `time` and share an epoch and a stretch. None once all are past.
std::span<const Event> Playhead::take_due(double time) {
  while (true) {
    if (!epochs_.empty() && epochs_.front().events_before <= next_event_) {
      if (round_up(epochs_.front().start) > time) return {};
      open(epochs_.front());
      epochs_ = epochs_.subspan(1);
    } else if (stretch_ && next_event_ < stretch_->events.size()) {
      const std::size_t end =
          epochs_.empty() ? stretch_->events.size() : epochs_.front().events_before;
      const auto rest = std::span(stretch_->events).first(end).subspan(next_event_);
      const auto later =
          std::ranges::upper_bound(rest, offset_at(epoch_start_, time), {}, &Event::offset);
      const std::span<const Event> due(rest.begin(), later);
      next_event_ += due.size();
      return due;
    } else if (!read_on(time)) {
      return {};
    }
  }
}

/// Moves on from a stretch that is used up, unless nothing later is due by `time`.
bool Playhead::read_on(double time) {
  if (stretch_ && stretch_->progress.covers >= time) return false;
  if (stretch_) tell_progress(stretch_->progress.covers);
  std::shared_ptr<const Stretch> next = next_stretch_(time);
  if (!next) return false;
  stretch_ = std::move(next);
  epochs_ = stretch_->epochs;
  next_event_ = 0;
  terms_ = stretch_->terms;
  spins_ = stretch_->spins;
  return true;
}

void Playhead::open(const Epoch& epoch) {
  if (std::exchange(is_in_epoch_, true)) arcs_.close_epoch(epoch.elapsed);
  arcs_.open_epoch(epoch);
  epoch_start_ = epoch.start;
  tell_progress(epoch_start_.high);
}

void Playhead::apply(const Event& event) {
  arcs_.apply(event, terms_.first(event.term_count()), spins_.first(event.spin_count));
  terms_ = terms_.subspan(event.term_count());
  spins_ = spins_.subspan(event.spin_count);
}

void Playhead::tell_progress(double time) {
  if (until_ > start_)
    fraction_done_ = std::max(fraction_done_, (time - start_) / (until_ - start_));
  keep_telling();
}

void Playhead::keep_telling() const {
  if (on_progress_) on_progress_(fraction_done_);
}

}  // namespace carom
