#include "viewer/state/cursor.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr std::size_t kMostCheckpoints = 12;

/// About how many bytes a copy of a replay takes.
std::size_t checkpoint_size(const Scene& scene) {
  constexpr std::size_t kOfSpin = sizeof(Rotation) + sizeof(double) + sizeof(std::vector<double>);
  const std::size_t of_body =
      sizeof(Line) + 2 * sizeof(Vec2) + (scene.world.rotation ? kOfSpin : 0);
  return of_body * (scene.bodies.size() + 1);
}

/// The time from which a plain seek to `time` would have to replay.
double keyframe_time_before(std::span<const ChunkInfo> chunks, double time) {
  auto chunk = std::ranges::partition_point(
      chunks, [time](const ChunkInfo& info) { return info.progress.covers < time; });
  while (chunk != chunks.begin()) {
    if ((--chunk)->kind == ChunkKind::keyframe) return std::max(chunk->progress.covers, 0.0);
  }
  return 0;
}

}  // namespace

Cursor::Cursor(const ChunkSource& source)
    : source_(&source),
      replay_(source),
      capacity_(std::clamp<std::size_t>(kCheckpointBytes / checkpoint_size(source.scene()), 1,
                                        kMostCheckpoints)) {}

Replay& Cursor::seek(double time) {
  if (time >= 0 && time < replay_.time()) prepare_to_go_back(time);
  replay_.seek(time);
  return replay_;
}

Replay& Cursor::rewind(double time) {
  if (time > 0) return seek(just_before(time));
  replay_.rewind();
  return replay_;
}

void Cursor::prepare_to_go_back(double time) {
  const double stride = replay_.time() - time;
  double base = keyframe_time_before(source_->chunks(), time);
  std::erase_if(checkpoints_, [&](const Replay& checkpoint) {
    return checkpoint.time() > time || checkpoint.time() < base;
  });
  if (!checkpoints_.empty()) {
    replay_ = checkpoints_.back();
    base = replay_.time();
  }
  // After a long jump the loop leaves nothing: only small steps are likely to be repeated.
  for (double gap = (time - base) / 2; gap > 2 * stride; gap /= 2) {
    if (checkpoints_.size() == capacity_) break;
    replay_.seek(time - gap);
    checkpoints_.push_back(replay_);
  }
}

}  // namespace carom
