#pragma once

#include <bit>
#include <cstdint>
#include <istream>
#include <ostream>
#include <string>
#include <vector>

#include "core/history/chunk.hpp"
#include "core/scene/scene.hpp"
#include "format/trace/stored_event.hpp"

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
      world.friction, world.rotation, world.rolling_resistance, world.deceleration);
  if (is_set(world.tolerance)) pass(*world.tolerance);
  if (is_set(scene.until)) pass(*scene.until);
  if (is_set(scene.player))
    all(scene.player->body, scene.player->run_speed, scene.player->jump_speed);
  for (Body& body : sized(scene.bodies)) {
    for (Vec2* vector : {&body.position, &body.velocity, &body.size, &body.from, &body.to}) {
      all(vector->x, vector->y);
    }
    all(body.radius, body.mass, body.restitution, body.friction, body.shape, body.fixed, body.falls,
        body.collides, body.rolling_resistance, body.spin, body.inertia);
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
    if constexpr (std::is_enum_v<Field> || std::is_same_v<Field, BodyId>) {
      field = static_cast<Field>(static_cast<std::uint32_t>(std::bit_cast<double>(bits)));
    } else {
      field = static_cast<Field>(std::bit_cast<double>(bits));
    }
  });
  return scene;
}

/// Hashes every bit of a run's epochs and events. Like `carom diff`, it is blind to where chunks
/// are cut and to keyframes, which follow from the rest.
class RunHash final : public ChunkSink {
 public:
  void write(Keyframe /*keyframe*/) override {}

  void write(Stretch stretch) override {
    for (const Epoch& epoch : stretch.epochs) {
      mix(epochs_,
          {epoch.elapsed, epoch.start.high, epoch.start.low, epoch.compensated ? 1.0 : 0.0});
      for (const Vec2 kick : epoch.kicks) mix(epochs_, {kick.x, kick.y});
      for (const Vec2 term : epoch.terms) mix(epochs_, {term.x, term.y});
    }
    for (const Event& event : stretch.events) {
      const auto [kind, second, change] = to_stored(event.contents);
      mix(events_, {event.offset, change.x, change.y, static_cast<double>(event.first),
                    static_cast<double>(second), static_cast<double>(static_cast<int>(kind))});
      if (event.spin_count > 0) mix(events_, {static_cast<double>(event.spin_count)});
    }
    for (const Vec2 term : stretch.terms) mix(terms_, {term.x, term.y});
    for (const double spin : stretch.spins) mix(spins_, {spin});
  }

  [[nodiscard]] std::uint64_t value() const { return epochs_ ^ events_ ^ terms_ ^ spins_; }

 private:
  static void mix(std::uint64_t& hash, std::initializer_list<double> numbers) {
    for (const double number : numbers) {
      hash = std::rotl((hash ^ std::bit_cast<std::uint64_t>(number)) * 0x9E3779B97F4A7C15, 29);
    }
  }

  std::uint64_t epochs_ = 1;
  std::uint64_t events_ = 2;
  std::uint64_t terms_ = 4;
  std::uint64_t spins_ = 8;
};

}  // namespace carom
