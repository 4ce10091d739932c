#include "core/state/recorder.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

/// A keyframe takes about 42 bytes a body, so this spacing adds under 2.5 bytes to each collision.
/// In a gas an epoch has 16 events a body, so a keyframe comes before every other one.
constexpr std::uint64_t kEventsPerBodyBetweenKeyframes = 17;

}  // namespace

Recorder::Recorder(ChunkSink* sink, std::uint32_t stretch_size, const Keyframe* resumed)
    : sink_(sink), stretch_size_(std::max(stretch_size, 1U)), room_(stretch_size_) {
  if (resumed == nullptr) return;
  progress_ = resumed->progress;
  open_.epoch_start = epoch_start_ = resumed->time;
}

bool Recorder::wants_keyframe(bool is_first, std::uint64_t bodies) const {
  const std::uint64_t spacing =
      std::max(kEventsPerBodyBetweenKeyframes * bodies, 4 * stretch_size_);
  return sink_ != nullptr && (is_first || keyframe_debt_ + weight_ >= spacing);
}

void Recorder::add(Keyframe keyframe) {
  cut_before(keyframe.time);
  keyframe.progress = progress_;
  open_.epoch_start = epoch_start_ = keyframe.time;
  keyframe_debt_ = 0;
  sink_->write(std::move(keyframe));
}

void Recorder::add(Epoch epoch) {
  if (sink_ != nullptr) {
    if (weight_ >= stretch_size_ || room_ < stretch_size_) cut_before(epoch.start);
    epoch_start_ = epoch.start;
    epoch.events_before = static_cast<std::uint32_t>(open_.events.size());
    weight_ += 1 + (epoch.kicks.size() + epoch.terms.size()) / kTermsPerEvent;
    open_.epochs.push_back(std::move(epoch));
  }
  ++progress_.epochs;
}

void Recorder::cut_before(DoubleDouble time) { finish(just_before(round_up(time))); }

Stretch Recorder::open_stretch(double time) const {
  Stretch copy = open_;
  copy.progress = progress_;
  copy.progress.covers = std::max(progress_.covers, time);
  return copy;
}

void Recorder::finish(double time) {
  progress_.covers = std::max(progress_.covers, time);
  if (sink_ == nullptr || weight_ == 0) return;
  Stretch next{.epoch_start = epoch_start_};
  next.events.reserve(open_.events.size());
  open_.progress = progress_;
  keyframe_debt_ += std::exchange(weight_, 0);
  room_ = stretch_size_;
  sink_->write(std::exchange(open_, std::move(next)));
}

}  // namespace carom
