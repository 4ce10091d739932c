#pragma once

#include <bit>
#include <cstdint>
#include <istream>
#include <ostream>
#include <string>
#include <vector>

#include "core/history/chunk.hpp"
#include "core/scene/scene.hpp"

// What lets a program that has only core/ run the golden scenes: a plain dump of a scene, and a
// hash of a run.

namespace carom {

/// Passes each field that shapes a run to `pass`, which may read it or write it.
template <class Pass>
void pass_scene(Scene& scene, Pass pass) {
  const auto all = [&pass](auto&... fields) { (pass(fields), ...); };
  const auto sized = [&pass](auto& list) -> auto& {
    std::size_t size = list.size();
    pass(size);
    list.resize(size);
    return list;
  };
  const auto is_set = [&pass](auto& optional) {
    bool set = optional.has_value();
    pass(set);
    if (set && !optional) optional.emplace();
    return set;
  };
  World& world = scene.world;
  all(world.size.x, world.size.y, world.boundary, world.gravity.x, world.gravity.y,
      world.gravity_constant, world.softening, world.drag, world.restitution, world.soft_speed,
      world.friction);
  if (is_set(world.tolerance)) pass(*world.tolerance);
  if (is_set(scene.until)) pass(*scene.until);
  if (is_set(scene.player))
    all(scene.player->body, scene.player->run_speed, scene.player->jump_speed);
  for (Body& body : sized(scene.bodies)) {
    for (Vec2* vector : {&body.position, &body.velocity, &body.size, &body.from, &body.to}) {
      all(vector->x, vector->y);
    }
    all(body.radius, body.mass, body.restitution, body.friction, body.shape, body.fixed, body.falls,
        body.collides);
  }
  for (Input& input : sized(scene.inputs)) {
    all(input.time, input.body, input.kind, input.kick.x, input.kick.y, input.run);
  }
}

/// Every field becomes a double, written as the integer with its bits.
inline void write_scene(std::ostream& out, Scene scene) {
  pass_scene(scene, [&out](auto& field) {
    if constexpr (std::is_enum_v<std::remove_reference_t<decltype(field)>>) {
      out << ' ' << std::bit_cast<std::uint64_t>(static_cast<double>(static_cast<int>(field)));
    } else {
      out << ' ' << std::bit_cast<std::uint64_t>(static_cast<double>(field));
    }
  });
  out << '\n';
}

inline Scene read_scene(std::istream& in) {
  Scene scene;
  pass_scene(scene, [&in]<class Field>(Field& field) {
    std::uint64_t bits = 0;
    in >> bits;
    if constexpr (std::is_enum_v<Field>) {
      field = static_cast<Field>(static_cast<int>(std::bit_cast<double>(bits)));
    } else {
      field = static_cast<Field>(std::bit_cast<double>(bits));
    }
  });
  return scene;
}

/// Hashes every bit of the chunks that it is given.
class RunHash final : public ChunkSink {
 public:
  void write(Keyframe keyframe) override {
    add(keyframe.progress, keyframe.time, keyframe.positions, keyframe.residues,
        keyframe.velocities, keyframe.carry);
  }
  void write(Stretch stretch) override {
    add(stretch.progress, stretch.epoch_start, stretch.epochs, stretch.events, stretch.terms);
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  template <class... Values>
  void add(const Values&... values) {
    (mix(values), ...);
  }
  void mix(std::uint64_t bits) { value_ = std::rotl((value_ ^ bits) * 0x9E3779B97F4A7C15, 29); }
  void mix(std::uint32_t number) { mix(std::uint64_t{number}); }
  void mix(double number) { mix(std::bit_cast<std::uint64_t>(number)); }
  void mix(Vec2 vector) { add(vector.x, vector.y); }
  void mix(DoubleDouble number) { add(number.high, number.low); }
  void mix(const Progress& progress) {
    add(progress.covers, progress.listed, progress.events, progress.epochs);
  }
  void mix(const Epoch& epoch) {
    add(epoch.position, epoch.elapsed, epoch.start, epoch.kicks, epoch.terms);
  }
  void mix(const Event& event) {
    add(event.offset, event.change, event.first, event.second,
        static_cast<std::uint32_t>(event.kind));
  }
  template <class Value>
  void mix(const std::vector<Value>& values) {
    mix(std::uint64_t{values.size()});
    for (const Value& value : values) mix(value);
  }

  std::uint64_t value_ = 1;
};

}  // namespace carom
