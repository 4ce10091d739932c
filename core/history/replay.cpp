#include "core/history/replay.hpp"

#include <algorithm>
#include <utility>

#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

/// The first chunk that covers `time`.
std::size_t chunk_at(std::span<const ChunkInfo> chunks, double time) {
  const auto later = std::ranges::partition_point(
      chunks, [time](const ChunkInfo& chunk) { return chunk.progress.covers < time; });
  return static_cast<std::size_t>(later - chunks.begin());
}

/// The last keyframe before the chunk at `index`; for the first chunk, that one.
std::size_t keyframe_before(std::span<const ChunkInfo> chunks, std::size_t index) {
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
  arcs.advance(event.first, event.offset);
  if (second && arcs.mass(*second) < kInfinity) arcs.advance(*second, event.offset);
  const auto state_of = [&](BodyId body) {
    const Line& line = arcs.line(body);
    return line.since == event.offset ? BodyState{line.position, line.velocity}
                                      : arcs.state_at(body, event.offset);
  };
  const auto spins = [&] {
    return std::array{arcs.spins().at(event.first, event.offset).spin,
                      second ? arcs.spins().at(*second, event.offset).spin : 0};
  };
  const BodyState first_before = state_of(event.first);
  const BodyState second_before = second ? state_of(*second) : BodyState{};
  const std::array spins_before = spins();
  arcs.apply(event, record.terms, record.spins);
  return {.event = event,
          .time = record.time(),
          .number = number,
          .first_before = first_before,
          .first_after = state_of(event.first),
          .second_before = second_before,
          .second_after = second ? state_of(*second) : BodyState{},
          .spins_before = spins_before,
          .spins_after = spins()};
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
  const std::size_t last = chunk_at(source_->chunks(), time);
  const std::size_t keyframe = keyframe_before(source_->chunks(), last);
  const bool goes_on =
      std::exchange(placed_, false) && time >= time_ && keyframe < cursor_->next_chunk();
  if (!skip_to(last, goes_on ? cursor_->next_chunk() : keyframe + 1) && !goes_on)
    start_from(keyframe);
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
  // Whoever wants the events one by one usually goes on to their bodies' shapes and masses.
  if (const Event* coming = cursor_->coming_event()) {
    for (const BodyId id : {coming->first, coming->second().value_or(coming->first)}) {
      const Body& body = source_->scene().bodies[id];
      prefetch(body.radius);
      prefetch(body.mass);
      prefetch(body.shape);
    }
  }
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

/// Goes to the start of the chunk at `index`, if the source has the arcs there and that is quicker
/// than to replay the chunks from `next` on.
bool Replay::skip_to(std::size_t index, std::size_t next) {
  const std::span<const ChunkInfo> chunks = source_->chunks();
  if (index <= next || index >= chunks.size() || chunks[index].kind != ChunkKind::stretch ||
      replay_work(chunks[next - 1].progress, chunks[index - 1].progress, arcs_.size()) <
          arcs_.size() / 2) {
    return false;
  }
  const Arcs* const arcs = source_->arcs_before(index);
  if (arcs == nullptr) return false;
  arcs_ = *arcs;
  cursor_.emplace(*source_, index);
  epoch_start_ = source_->stretch(index)->epoch_start;
  listed_ = chunks[index - 1].progress.listed;
  epoch_closed_ = false;
  return true;
}

/// Opens the epochs that come before the next event. Counts and returns it if it is due by `until`.
inline std::optional<Record> Replay::next_event(double until) {
  // Made in its place, since copying a fresh `Record` stalls the processor.
  std::optional<Record> record = cursor_->next(until);
  for (; record && record->event == nullptr; record = cursor_->next(until)) {
    if (record->epoch == nullptr) continue;
    if (!epoch_closed_) arcs_.close_epoch(record->epoch->elapsed);
    epoch_closed_ = false;
    arcs_.open_epoch(*record->epoch);
    epoch_start_ = record->epoch->start;
    time_ = record->time();
    offset_ = 0;
  }
  if (const Event* coming = cursor_->coming_event()) {
    arcs_.prefetch_arc(coming->first);
    arcs_.prefetch_arc(coming->second().value_or(coming->first));
  }
  if (record && is_listed(record->event->kind())) ++listed_;
  return record;
}

}  // namespace carom
