#include "core/audit/run_parts.hpp"

#include <algorithm>

#include "core/history/handover.hpp"

namespace carom {
namespace {

std::shared_ptr<const Scene> scene_from(const Scene& original, const Keyframe& keyframe) {
  auto scene = std::make_shared<Scene>(original);
  for (BodyId body = 0; body < scene->bodies.size(); ++body) {
    scene->bodies[body].late = !keyframe.holds(body);
    if (!keyframe.holds(body)) continue;
    scene->bodies[body].position = keyframe.positions[body];
    scene->bodies[body].velocity = keyframe.velocities[body];
    if (scene->world.rotation) scene->bodies[body].spin = keyframe.rotations[body].spin;
  }
  const double time = round_up(keyframe.time);
  // The player may give any run, so the script need not know whether one was held.
  scene->inputs = held_runs(original.inputs, time);
  std::erase_if(scene->inputs, [&](const Input& input) {
    return original.player && input.body == original.player->body;
  });
  const auto later = std::ranges::lower_bound(original.inputs, time, {}, &Input::time);
  const auto after_instant = std::ranges::upper_bound(original.inputs, time, {}, &Input::time);
  scene->inputs.insert(scene->inputs.begin(), later, after_instant);
  scene->inputs.insert(scene->inputs.end(), after_instant, original.inputs.end());
  return scene;
}

}  // namespace

std::vector<RunPart> parts_of(const ChunkSource& run, std::span<const Era> eras,
                              std::uint32_t engine_version) {
  const std::span<const ChunkInfo> chunks = run.chunks();
  std::vector<RunPart> parts;
  std::size_t begin = 0;
  for (std::size_t era = 0; era == 0 || begin + 1 < chunks.size(); ++era) {
    std::size_t end = era < eras.size() ? std::min(begin + 1, chunks.size()) : chunks.size();
    while (end < chunks.size() && !(chunks[end].kind == ChunkKind::keyframe &&
                                    chunks[end].progress.epochs >= eras[era].epochs)) {
      ++end;
    }
    const std::uint32_t version = era < eras.size() ? eras[era].engine_version : engine_version;
    parts.push_back(
        {{run, begin, end, era == 0 ? nullptr : scene_from(run.scene(), *run.keyframe(begin))},
         version == 1 ? Promise::of_engine_1(run.scene()) : Promise::of(run.scene())});
    begin = end;
  }
  return parts;
}

}  // namespace carom
