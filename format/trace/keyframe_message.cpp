#include <utility>

#include "core/scene/roster.hpp"
#include "format/trace/columns.hpp"
#include "format/trace/limits.hpp"
#include "format/trace/messages.hpp"
#include "format/trace/numbers.hpp"

namespace carom {
namespace {

/// In the column `unchanged`.
constexpr std::uint8_t kNotInWorld = 2;

/// Writes the vectors of the bodies that have changed, and frees them all.
void write_changed(wire::Vectors::Builder target, std::vector<Vec2>& of_all,
                   std::span<const std::uint8_t> unchanged, MessageWriter& writer) {
  std::vector<Vec2> vectors = std::exchange(of_all, {});
  std::size_t count = 0;
  for (std::size_t body = 0; body < vectors.size(); ++body) {
    if (unchanged[body] == 0) vectors[count++] = vectors[body];
  }
  writer.vectors(target, std::span(vectors).first(count));
}

/// The vectors of all bodies. Those of the unchanged ones are `of_scene(body)`.
template <class OfScene>
std::vector<Vec2> read_changed(wire::Vectors::Reader source,
                               std::span<const std::uint32_t> unchanged, ColumnReader& reader,
                               OfScene of_scene) {
  std::vector<Vec2> vectors(unchanged.size());
  auto count = static_cast<std::size_t>(std::ranges::count(unchanged, 0));
  std::span changed = std::span(vectors).first(count);
  reader.vectors(source, changed);
  for (std::size_t end = vectors.size(); end > count; --end) {
    vectors[end - 1] = unchanged[end - 1] == 0 ? vectors[--count] : of_scene(end - 1);
  }
  return vectors;
}

}  // namespace

Payload encode_keyframe(Keyframe keyframe, const Scene& scene, Packer& packer) {
  const std::size_t bodies = keyframe.roster();
  check_count<IoError>(keyframe.engine_state.size(), max_engine_state(bodies),
                       "numbers of engine state");
  std::vector<std::uint8_t> unchanged(bodies);
  for (std::size_t body = 0; body < bodies; ++body) {
    const bool is_same = same_bits(keyframe.residues[body], {}) &&
                         same_bits(keyframe.positions[body], scene.bodies[body].position) &&
                         same_bits(keyframe.velocities[body], scene.bodies[body].velocity);
    unchanged[body] = !keyframe.holds(BodyId(body)) ? kNotInWorld : is_same ? 1 : 0;
  }
  MessageWriter writer(11 * bodies + keyframe.engine_state.size());
  auto target = writer.root<wire::Keyframe>();
  target.setTimeHigh(keyframe.time.high);
  target.setTimeLow(keyframe.time.low);
  target.setJoined(keyframe.roster() - first_roster(scene));
  writer.column(target.initUnchanged(), unchanged, std::identity{});
  write_changed(target.initPositions(), keyframe.positions, unchanged, writer);
  write_changed(target.initResidues(), keyframe.residues, unchanged, writer);
  write_changed(target.initVelocities(), keyframe.velocities, unchanged, writer);
  target.setCarryCount(static_cast<std::uint32_t>(keyframe.engine_state.size()));
  writer.column(target.initCarry(), std::exchange(keyframe.engine_state, {}), std::identity{});
  if (!keyframe.velocity_residues.empty()) {
    writer.vectors(target.initVelocityResidues(), keyframe.velocity_residues);
  }
  if (!keyframe.rotations.empty()) {
    writer.column(target.initAngles(), keyframe.rotations, &Rotation::angle);
    writer.column(target.initSpins(), keyframe.rotations, &Rotation::spin);
  }
  return writer.pack(packer);
}

Keyframe decode_keyframe(Words message, const Scene& scene) {
  return read_message<wire::Keyframe>(message, [&scene](wire::Keyframe::Reader source) {
    const std::size_t bodies = std::size_t{first_roster(scene)} + source.getJoined();
    check_count<DamageError>(bodies, scene.bodies.size(), "bodies");
    check_count<DamageError>(source.getCarryCount(), max_engine_state(bodies),
                             "numbers of engine state");
    ColumnReader reader;
    std::vector<std::uint32_t> unchanged(bodies);
    reader.column(source.getUnchanged(), unchanged, std::identity{});
    Keyframe keyframe{
        .time = {source.getTimeHigh(), source.getTimeLow()},
        .positions = read_changed(source.getPositions(), unchanged, reader,
                                  [&](std::size_t body) { return scene.bodies[body].position; }),
        .residues = read_changed(source.getResidues(), unchanged, reader,
                                 [](std::size_t /*body*/) { return Vec2{}; }),
        .velocities = read_changed(source.getVelocities(), unchanged, reader,
                                   [&](std::size_t body) {
                                     return unchanged[body] == kNotInWorld
                                                ? Vec2{}
                                                : scene.bodies[body].velocity;
                                   }),
        .engine_state = std::vector<double>(source.getCarryCount())};
    for (std::size_t body = 0; body < bodies; ++body) {
      if (unchanged[body] != kNotInWorld) continue;
      keyframe.absent.resize(bodies);
      keyframe.absent[body] = 1;
    }
    reader.column(source.getCarry(), keyframe.engine_state, std::identity{});
    if (source.hasVelocityResidues()) {
      keyframe.velocity_residues.resize(bodies);
      reader.vectors(source.getVelocityResidues(), keyframe.velocity_residues);
    }
    if (source.hasAngles()) {
      keyframe.rotations.resize(bodies);
      reader.column(source.getAngles(), keyframe.rotations, &Rotation::angle);
      reader.column(source.getSpins(), keyframe.rotations, &Rotation::spin);
    }
    return keyframe;
  });
}

}  // namespace carom
