#include "core/history/replay.hpp"

#include <algorithm>

#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

/// The last keyframe before `time`; for a time before the run, the first chunk.
std::size_t keyframe_before(std::span<const ChunkInfo> chunks, double time) {
  const auto later = std::ranges::partition_point(
      chunks, [time](const ChunkInfo& chunk) { return chunk.progress.covers < time; });
  auto index = static_cast<std::size_t>(later - chunks.begin());
  while (index > 0) {
    --index;
    if (chunks[index].kind == ChunkKind::keyframe) break;
  }
  return index;
}

}  // namespace

ReplayedEvent replay_event(Arcs& arcs, const Record& record, std::uint64_t number) {
  const Event& event = *record.event;
  const std::optional<BodyId> second = event.second();
  ReplayedEvent replayed{.event = event, .time = record.time(), .number = number};
  replayed.first_before = arcs.state_at(event.first, event.offset);
  if (second) replayed.second_before = arcs.state_at(*second, event.offset);
  const auto spins = [&] {
    return std::array{arcs.spins().at(event.first, event.offset).spin,
                      second ? arcs.spins().at(*second, event.offset).spin : 0};
  };
  replayed.spins_before = spins();
  arcs.apply(event, record.terms, record.spins);
  replayed.spins_after = spins();
  replayed.first_after = arcs.state_at(event.first, event.offset);
  if (second) replayed.second_after = arcs.state_at(*second, event.offset);
  return replayed;
}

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
  if (!placed_ || time < time_ || keyframe >= cursor_->next_chunk()) start_from(keyframe);
  placed_ = false;
  while (const std::optional<Record> record = next_event(time)) {
    arcs_.apply(*record->event, record->terms, record->spins);
  }
  time_ = time;
  offset_ = std::max(0.0, offset_at(epoch_start_, time));
  placed_ = true;
}

std::optional<ReplayedEvent> Replay::step(double until) {
  if (!cursor_) rewind();
  placed_ = false;
  const std::optional<Record> record = next_event(until);
  placed_ = true;
  if (!record) return std::nullopt;
  offset_ = record->event->offset;
  time_ = record->time();
  return replay_event(arcs_, *record, listed_);
}

void Replay::start_from(std::size_t keyframe_index) {
  const std::shared_ptr<const Keyframe> keyframe = source_->keyframe(keyframe_index);
  arcs_.load(*keyframe);
  cursor_.emplace(*source_, keyframe_index + 1);
  epoch_start_ = keyframe->time;
  listed_ = keyframe->progress.listed;
  epoch_closed_ = true;
}

/// Opens the epochs that come before the next event. Counts and returns it if it is due by `until`.
inline std::optional<Record> Replay::next_event(double until) {
  while (const std::optional<Record> record = cursor_->next(until)) {
    if (record->event != nullptr) {
      listed_ += is_listed(record->event->kind()) ? 1 : 0;
      return record;
    }
    if (record->epoch == nullptr) continue;
    if (!epoch_closed_) arcs_.close_epoch(record->epoch->elapsed);
    epoch_closed_ = false;
    arcs_.open_epoch(*record->epoch);
    epoch_start_ = record->epoch->start;
    time_ = record->time();
    offset_ = 0;
  }
  return std::nullopt;
}

}  // namespace carom
