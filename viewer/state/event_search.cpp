#include "viewer/state/event_search.hpp"

#include <algorithm>

namespace carom {

EventSearch::EventSearch(const ChunkSource& source, std::uint64_t from, bool backwards,
                         std::optional<BodyId> body)
    : source_(&source), from_(from), backwards_(backwards), body_(body) {}

bool EventSearch::proceed() {
  if (found_ || from_ == 0) return false;
  const std::span<const ChunkInfo> chunks = source_->chunks();
  const auto holder = std::ranges::partition_point(
      chunks, [this](const ChunkInfo& chunk) { return chunk.progress.listed < from_; });
  if (holder == chunks.end()) return false;

  const std::uint64_t before = holder == chunks.begin() ? 0 : (holder - 1)->progress.listed;
  // Where the count rises at a keyframe, the events went with chunks that damage has taken.
  if (holder->kind == ChunkKind::stretch) {
    scan(static_cast<std::size_t>(holder - chunks.begin()));
  }
  from_ = backwards_ ? before : holder->progress.listed + 1;
  return !found_;
}

void EventSearch::scan(std::size_t chunk) {
  const std::shared_ptr<const Stretch> stretch = source_->stretch(chunk);
  const auto listed = std::ranges::count_if(stretch->events, is_listed, &Event::kind);
  std::uint64_t number = stretch->progress.listed - static_cast<std::uint64_t>(listed);
  RecordCursor records(*source_, chunk, chunk + 1);
  while (const std::optional<Record> record = records.next()) {
    if (record->event == nullptr || !is_listed(record->event->kind())) continue;
    ++number;
    if (backwards_ ? number > from_ : number < from_) continue;
    if (body_ && !record->event->involves(*body_)) continue;
    found_ = EventMark{number, record->time()};
    if (!backwards_) return;
  }
}

std::optional<ReplayedEvent> replay_event(const ChunkSource& source, Cursor& cursor,
                                          std::uint64_t number) {
  EventSearch search(source, number, /*backwards=*/true);
  search.proceed();
  const std::optional<EventMark> mark = search.found();
  if (!mark || mark->number != number || mark->time > source.end_time()) return std::nullopt;
  Replay replay = cursor.rewind(mark->time);
  while (const std::optional<ReplayedEvent> event = replay.step(mark->time)) {
    if (event->number == number) return event;
  }
  return std::nullopt;
}

}  // namespace carom
