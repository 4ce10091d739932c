#include "core/replay/replay.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

/// The last keyframe before `time`; for a time before the run, the first chunk.
std::size_t keyframe_before(std::span<const ChunkInfo> chunks, double time) {
  const auto later = std::ranges::partition_point(
      chunks, [time](const ChunkInfo& chunk) { return chunk.progress.covers < time; });
  auto index = static_cast<std::size_t>(later - chunks.begin());
  while (index > 0 && chunks[--index].kind != ChunkKind::keyframe) {
  }
  return index;
}

}  // namespace

Replay::Replay(const ChunkSource& source) : source_(&source), arcs_(source.scene()) {}

void Replay::seek(double time) {
  const double end = source_->end_time();
  if (!(time >= 0 && time <= end)) {
    throw InputError("found time " + number_text(time) +
                     (end < 0 ? ", but the trace holds no time yet"
                              : ", expected 0 to the trace's end at " + number_text(end)));
  }
  go_to(time);
}

void Replay::rewind(double time) {
  if (source_->chunks().empty()) throw DamageError("the trace ends before its first keyframe");
  go_to(std::min(just_before(std::max(time, 0.0)), source_->end_time()));
}

void Replay::go_to(double time) {
  const std::size_t keyframe = keyframe_before(source_->chunks(), time);
  if (!placed_ || time < time_ || keyframe > chunk_) start_from(keyframe);
  while (const Event* event = next_event(time)) apply(*event);
  time_ = time;
  offset_ = std::max(0.0, offset_at(epoch_start_, time));
}

std::optional<ReplayedEvent> Replay::step(double until) {
  if (!placed_ && chunk_ == 0) rewind();
  const Event* event = next_event(until);
  if (event == nullptr) return std::nullopt;
  offset_ = event->offset;
  time_ = time_at(epoch_start_, offset_);
  ReplayedEvent replayed{.event = *event, .time = time_, .first_before = state(event->first)};
  if (event->has_partner()) replayed.second_before = state(event->second);
  apply(*event);
  replayed.number = listed_;
  replayed.first_after = state(event->first);
  if (event->has_partner()) replayed.second_after = state(event->second);
  return replayed;
}

void Replay::start_from(std::size_t keyframe_index) {
  placed_ = false;
  const std::shared_ptr<const Keyframe> keyframe = source_->keyframe(keyframe_index);
  arcs_.load(*keyframe);
  chunk_ = keyframe_index;
  stretch_ = nullptr;
  epoch_start_ = keyframe->time;
  listed_ = keyframe->progress.listed;
  placed_ = epoch_closed_ = true;
}

/// Opens the epochs that come before the next event, and returns it if it is due by `until`.
const Event* Replay::next_event(double until) {
  do {
    if (!stretch_) continue;
    for (; next_epoch_ < stretch_->epochs.size(); ++next_epoch_) {
      const Epoch& epoch = stretch_->epochs[next_epoch_];
      if (epoch.position > next_event_) break;
      if (round_up(epoch.start) > until) return nullptr;
      open(epoch);
    }
    if (next_event_ < stretch_->events.size()) {
      const Event& event = stretch_->events[next_event_];
      const DoubleDouble time = epoch_start_ + event.offset;
      return time.high < until || (time.high == until && time.low <= 0) ? &event : nullptr;
    }
  } while (next_stretch(until));
  return nullptr;
}

/// Moves on from a chunk that is used up, unless nothing later is due by `until`.
bool Replay::next_stretch(double until) {
  const std::span<const ChunkInfo> chunks = source_->chunks();
  if (stretch_ && stretch_->progress != chunks[chunk_].progress) {
    stretch_ = source_->stretch(chunk_);  // It has grown.
    return true;
  }
  if (chunks[chunk_].progress.covers >= until || chunk_ + 1 == chunks.size()) return false;
  const bool is_keyframe = chunks[chunk_ + 1].kind == ChunkKind::keyframe;
  placed_ = false;  // If the chunk is damaged, the arcs are at no known time.
  stretch_ = is_keyframe ? nullptr : source_->stretch(chunk_ + 1);
  placed_ = true;
  ++chunk_;
  next_epoch_ = next_event_ = next_term_ = 0;
  return true;
}

void Replay::open(const Epoch& epoch) {
  if (!epoch_closed_) arcs_.close_epoch(epoch.elapsed);
  epoch_closed_ = false;
  arcs_.open_epoch(epoch.kicks, epoch.terms);
  epoch_start_ = epoch.start;
  time_ = round_up(epoch.start);
  offset_ = 0;
}

void Replay::apply(const Event& event) {
  arcs_.apply(event, std::span(stretch_->terms).subspan(next_term_, event.term_count()));
  next_term_ += event.term_count();
  ++next_event_;
  if (is_listed(event.kind)) ++listed_;
}

}  // namespace carom
