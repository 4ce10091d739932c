#include "core/audit/walk.hpp"

#include <algorithm>

namespace carom {
namespace {

class Walk {
 public:
  Walk(const Scene& scene, std::span<RunObserver* const> observers)
      : scene_(scene), observers_(observers), arcs_(scene) {}

  void take(const Record& record) {
    if (record.keyframe != nullptr) {
      // The length of the epoch that it follows comes with the next one.
      keyframe_ = *record.keyframe;
    } else if (record.epoch != nullptr) {
      open(*record.epoch);
    } else {
      apply(record);
    }
  }

  void end(double time) {
    if (in_epoch_) end_epoch(std::max(offset_, offset_at(epoch_start_, time)));
  }

 private:
  void end_arc(BodyId body, double offset) {
    if (scene_.bodies[body].fixed) return;
    for (RunObserver* observer : observers_) observer->on_arc_end(body, offset, arcs_);
  }

  void end_epoch(double offset) {
    for (BodyId body = 0; body < arcs_.size(); ++body) end_arc(body, offset);
    for (RunObserver* observer : observers_) observer->on_epoch_end(offset, arcs_);
    arcs_.close_epoch(offset);
  }

  void open(const Epoch& epoch) {
    if (in_epoch_) end_epoch(epoch.elapsed);
    if (keyframe_) {
      for (RunObserver* observer : observers_) observer->on_keyframe(*keyframe_, arcs_);
      keyframe_.reset();
    }
    arcs_.open_epoch(epoch.kicks, epoch.terms);
    in_epoch_ = true;
    epoch_start_ = epoch.start;
    offset_ = 0;
    for (RunObserver* observer : observers_) observer->on_epoch(epoch, arcs_);
  }

  void apply(const Record& record) {
    const Event& event = *record.event;
    offset_ = event.offset;
    if (is_listed(event.kind)) ++listed_;
    ReplayedEvent replayed{.event = event, .time = record.time, .number = listed_};
    end_arc(event.first, offset_);
    replayed.first_before = arcs_.state_at(event.first, offset_);
    if (event.has_partner()) {
      end_arc(event.second, offset_);
      replayed.second_before = arcs_.state_at(event.second, offset_);
    }
    arcs_.apply(event, record.terms);
    replayed.first_after = arcs_.state_at(event.first, offset_);
    if (event.has_partner()) replayed.second_after = arcs_.state_at(event.second, offset_);
    for (RunObserver* observer : observers_) observer->on_event(replayed, arcs_);
  }

  const Scene& scene_;
  std::span<RunObserver* const> observers_;
  Arcs arcs_;
  std::optional<Keyframe> keyframe_;
  bool in_epoch_ = false;
  DoubleDouble epoch_start_{};
  double offset_ = 0;
  std::uint64_t listed_ = 0;
};

}  // namespace

std::optional<Record> RecordCursor::next() {
  const std::span<const ChunkInfo> chunks = source_->chunks();
  std::optional<Record> record = next_in_stretch();
  for (; !record && next_chunk_ < chunks.size(); ++next_chunk_) {
    if (chunks[next_chunk_].kind == ChunkKind::keyframe) {
      keyframe_ = source_->keyframe(next_chunk_);
      record = {.time = round_up(keyframe_->time), .keyframe = keyframe_.get()};
    } else {
      stretch_ = source_->stretch(next_chunk_);
      next_epoch_ = next_event_ = next_term_ = 0;
      record = next_in_stretch();
    }
  }
  return record && record->time <= source_->end_time() ? record : std::nullopt;
}

std::optional<Record> RecordCursor::next_in_stretch() {
  if (!stretch_) return std::nullopt;
  if (next_epoch_ < stretch_->epochs.size() &&
      stretch_->epochs[next_epoch_].position <= next_event_) {
    const Epoch& epoch = stretch_->epochs[next_epoch_++];
    epoch_start_ = epoch.start;
    return Record{.time = round_up(epoch.start), .epoch = &epoch};
  }
  if (next_event_ == stretch_->events.size()) return std::nullopt;
  const Event& event = stretch_->events[next_event_++];
  const auto terms = std::span(stretch_->terms).subspan(next_term_, event.term_count());
  next_term_ += terms.size();
  return Record{.time = time_at(epoch_start_, event.offset), .event = &event, .terms = terms};
}

void walk_run(const ChunkSource& source, std::span<RunObserver* const> observers) {
  Walk walk(source.scene(), observers);
  RecordCursor cursor(source);
  while (const std::optional<Record> record = cursor.next()) walk.take(*record);
  walk.end(last_time(source));
}

double last_time(const ChunkSource& source) {
  if (source.end_time() < kInfinity) return source.end_time();
  double time = 0;
  RecordCursor cursor(source);
  while (const std::optional<Record> record = cursor.next()) time = record->time;
  return time;
}

}  // namespace carom
