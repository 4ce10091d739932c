#include "core/history/handover.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/history/replay.hpp"

namespace carom {

Handover handover_after(const ChunkSource& history) {
  Replay replay(history);
  replay.rewind(history.end_time());
  while (replay.step()) {  // A trace that was cut holds events of the instant after its end.
  }
  Progress progress = history.chunks().back().progress;
  progress.covers = std::max(progress.covers, replay.time());
  const double time = std::nextafter(progress.covers, kInfinity);
  const double elapsed = offset_at(replay.epoch_start(), time);
  Arcs arcs = replay.arcs();
  arcs.close_epoch(elapsed);
  Handover handover{arcs.keyframe(), elapsed};
  handover.keyframe.time = {time, 0};
  handover.keyframe.progress = progress;
  return handover;
}

std::vector<Input> held_runs(std::span<const Input> inputs, double time) {
  std::map<BodyId, int> directions;
  for (const Input& input : inputs) {
    if (input.time > time || (input.kind != InputKind::run && input.kind != InputKind::remove))
      continue;
    directions[input.body] = input.time < time ? input.run : 0;
  }
  std::vector<Input> runs;
  for (const auto& [body, direction] : directions) {
    if (direction == 0) continue;
    runs.push_back({.time = time, .body = body, .kind = InputKind::run, .run = direction});
  }
  return runs;
}

}  // namespace carom
