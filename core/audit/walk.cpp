#include "core/audit/walk.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace carom {
namespace {

class Walk {
 public:
  Walk(const Scene& scene, std::span<RunObserver* const> observers)
      : scene_(scene), observers_(observers), arcs_(scene) {}

  void take(const Record& record, const RecordCursor& cursor) {
    if (record.is_keyframe()) {
      // The length of the epoch that it follows comes with the next one.
      keyframe_ = cursor.keyframe();
      if (!in_epoch_ && keyframe_->progress.epochs > 0) {  // The walk begins at a handover.
        arcs_.load(*keyframe_);
        listed_ = keyframe_->progress.listed;
      }
    } else if (record.epoch != nullptr) {
      open(*record.epoch);
    } else {
      if (const Event* coming = cursor.coming_event()) {
        prefetch_body(coming->first);
        prefetch_body(coming->second().value_or(coming->first));
      }
      apply(record);
    }
  }

  void end(double time) {
    if (in_epoch_) {
      const double offset = std::max(offset_, offset_at(epoch_start_, time));
      pass_to(offset);
      end_epoch(offset);
    }
    for (RunObserver* observer : observers_) observer->on_run_end(arcs_);
  }

 private:
  void prefetch_body(BodyId id) const {
    const Body& body = scene_.bodies[id];
    arcs_.prefetch_arc(id);
    prefetch(body.position);
    prefetch(body.size);
    prefetch(body.fixed);
  }

  void pass_to(double offset) {
    for (RunObserver* observer : observers_) observer->on_span(offset_, offset, arcs_);
    offset_ = offset;
  }

  void end_arc(BodyId body, double offset) {
    if (scene_.bodies[body].fixed || !arcs_.is_present(body)) return;
    for (RunObserver* observer : observers_) observer->on_arc_end(body, offset, arcs_);
  }

  void end_epoch(double offset) {
    for (BodyId body = 0; body < arcs_.size(); ++body) end_arc(body, offset);
    for (RunObserver* observer : observers_) observer->on_epoch_end(offset, arcs_);
    arcs_.close_epoch(offset);
  }

  void open(const Epoch& epoch) {
    if (in_epoch_) {
      if (epoch.elapsed > offset_) pass_to(epoch.elapsed);
      end_epoch(epoch.elapsed);
    }
    if (keyframe_) {
      for (RunObserver* observer : observers_) observer->on_keyframe(*keyframe_, arcs_);
      keyframe_.reset();
    }
    arcs_.open_epoch(epoch);
    in_epoch_ = true;
    epoch_start_ = epoch.start;
    offset_ = 0;
    for (RunObserver* observer : observers_) observer->on_epoch(epoch, arcs_);
  }

  void apply(const Record& record) {
    const Event& event = *record.event;
    if (event.offset != offset_) pass_to(event.offset);
    if (is_listed(event.kind())) ++listed_;
    end_arc(event.first, offset_);
    const std::optional<BodyId> second = event.second();
    if (second && arcs_.mass(*second) < kInfinity) end_arc(*second, offset_);
    const ReplayedEvent replayed = replay_event(arcs_, record, listed_);
    for (RunObserver* observer : observers_) observer->on_event(replayed, arcs_);
  }

  const Scene& scene_;
  std::span<RunObserver* const> observers_;
  Arcs arcs_;
  std::shared_ptr<const Keyframe> keyframe_;
  bool in_epoch_ = false;
  DoubleDouble epoch_start_{};
  double offset_ = 0;
  std::uint64_t listed_ = 0;
};

/// A source of which only the newest chunk can be read, which is all that its cursor asks for.
class NewestChunkWalk final : public LiveWalk, private ChunkSource {
 public:
  NewestChunkWalk(const Scene& scene, std::span<RunObserver* const> observers)
      : scene_(scene), walk_(scene, observers), cursor_(*this) {}

  void write(Keyframe keyframe) override {
    keyframe_ = std::make_shared<const Keyframe>(std::move(keyframe));
    take({ChunkKind::keyframe, keyframe_->progress});
  }
  void write(Stretch stretch) override {
    stretch_ = std::make_shared<const Stretch>(std::move(stretch));
    take({ChunkKind::stretch, stretch_->progress});
  }
  void end(double time) override { walk_.end(time); }

 private:
  void take(const ChunkInfo& chunk) {
    infos_.push_back(chunk);
    while (const std::optional<Record> record = cursor_.next()) walk_.take(*record, cursor_);
  }

  [[nodiscard]] const Scene& scene() const override { return scene_; }
  [[nodiscard]] std::span<const ChunkInfo> chunks() const override { return infos_; }
  [[nodiscard]] std::shared_ptr<const Keyframe> keyframe(std::size_t /*index*/) const override {
    return keyframe_;
  }
  [[nodiscard]] std::shared_ptr<const Stretch> stretch(std::size_t /*index*/) const override {
    return stretch_;
  }

  const Scene& scene_;
  Walk walk_;
  RecordCursor cursor_;
  std::vector<ChunkInfo> infos_;
  std::shared_ptr<const Keyframe> keyframe_;
  std::shared_ptr<const Stretch> stretch_;
};

}  // namespace

std::unique_ptr<LiveWalk> walk_live(const Scene& scene, std::span<RunObserver* const> observers) {
  return std::make_unique<NewestChunkWalk>(scene, observers);
}

void walk_run(const ChunkSource& source, std::span<RunObserver* const> observers) {
  Walk walk(source.scene(), observers);
  RecordCursor cursor(source);
  while (const std::optional<Record> record = cursor.next(source.end_time())) {
    walk.take(*record, cursor);
  }
  walk.end(last_time(source));
}

double last_time(const ChunkSource& source) {
  if (source.end_time() < kInfinity) return source.end_time();
  double time = 0;
  RecordCursor cursor(source);
  while (const std::optional<Record> record = cursor.next()) time = record->time();
  return time;
}

}  // namespace carom
