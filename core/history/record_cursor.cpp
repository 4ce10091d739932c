#include "core/history/record_cursor.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace carom {

std::shared_ptr<const Keyframe> RecordCursor::keyframe() const {
  assert(!stretch_ && next_chunk_ > 0);
  return source_->keyframe(next_chunk_ - 1);
}

double RecordCursor::keyframe_time(std::size_t chunk) const {
  return std::nextafter(source_->chunks()[chunk].progress.covers, kInfinity) + 0.0;  // Not -0.
}

/// Moves on from a chunk that is used up, unless nothing later is due by `until`.
bool RecordCursor::read_on(double until) {
  const std::span<const ChunkInfo> chunks = source_->chunks();
  if (stretch_ && stretch_->progress != chunks[next_chunk_ - 1].progress) {
    stretch_ = source_->stretch(next_chunk_ - 1);  // It has grown.
    return true;
  }
  if (next_chunk_ >= std::min(last_chunk_, chunks.size())) return false;
  if (next_chunk_ > 0 && chunks[next_chunk_ - 1].progress.covers >= until) return false;
  if (chunks[next_chunk_].kind == ChunkKind::keyframe) {
    if (keyframe_time(next_chunk_) > until) return false;
    stretch_ = nullptr;
  } else {
    stretch_ = source_->stretch(next_chunk_);
    epoch_start_ = stretch_->epoch_start;
  }
  ++next_chunk_;
  next_epoch_ = next_event_ = next_term_ = next_spin_ = 0;
  return true;
}

}  // namespace carom
