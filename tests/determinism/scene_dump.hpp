#pragma once

#include <bit>
#include <cstdint>
#include <istream>
#include <ostream>
#include <type_traits>

#include "core/history/chunk.hpp"
#include "core/scene/scene.hpp"
#include "format/trace/stored_event.hpp"

// What lets a program that has only core/ run the golden scenes: a plain dump of a scene, and a
// hash of a run.

namespace carom {

/// Passes each part that shapes a run to `pass`, which may read it or write it.
template <class Pass>
void pass_scene(Scene& scene, Pass pass) {
  const auto pass_list = [&pass](auto& list) {
    std::size_t size = list.size();
    pass(size);
    list.resize(size);
    for (auto& item : list) pass(item);
  };
  pass(scene.world);
  pass(scene.until);
  pass(scene.player);
  pass_list(scene.bodies);
  pass_list(scene.inputs);
}

/// The parts go as their bytes, so that no field can be left out. All the builds that share a dump
/// lay them out alike.
inline void write_scene(std::ostream& out, Scene scene) {
  pass_scene(scene, [&out]<class Part>(const Part& part) {
    static_assert(std::is_trivially_copyable_v<Part>);
    out.write(reinterpret_cast<const char*>(&part), sizeof part);
  });
}

inline Scene read_scene(std::istream& in) {
  Scene scene;
  pass_scene(scene, [&in](auto& part) { in.read(reinterpret_cast<char*>(&part), sizeof part); });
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
