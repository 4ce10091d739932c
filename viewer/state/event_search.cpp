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
    scan(*source_->stretch(static_cast<std::size_t>(holder - chunks.begin())));
  }
  from_ = backwards_ ? before : holder->progress.listed + 1;
  return !found_;
}

void EventSearch::scan(const Stretch& stretch) {
  const auto listed = std::ranges::count_if(stretch.events, is_listed, &Event::kind);
  std::uint64_t number = stretch.progress.listed - static_cast<std::uint64_t>(listed);
  DoubleDouble epoch_start = stretch.epoch_start;
  auto epoch = stretch.epochs.begin();
  for (std::size_t index = 0; index < stretch.events.size(); ++index) {
    for (; epoch != stretch.epochs.end() && epoch->position <= index; ++epoch) {
      epoch_start = epoch->start;
    }
    const Event& event = stretch.events[index];
    if (!is_listed(event.kind)) continue;
    ++number;
    if (backwards_ ? number > from_ : number < from_) continue;
    if (body_ && event.first != *body_ && !(event.has_partner() && event.second == *body_))
      continue;
    found_ = EventMark{number, time_at(epoch_start, event.offset)};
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
