#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "core/numbers/vec2.hpp"

namespace carom {

/// A source, in units where no coordinate or strength is above 2 in magnitude.
struct alignas(32) Particle {
  [[nodiscard]] std::size_t index() const { return static_cast<std::size_t>(number); }

  Vec2 position;
  double strength;
  double number;  ///< Its index in the caller's arrays; a double, so that a particle is one vector.
};

inline constexpr std::size_t kParticleNumbers = sizeof(Particle) / sizeof(double);

[[nodiscard]] inline double* numbers_of(Particle& particle) {
  return reinterpret_cast<double*>(&particle);
}
[[nodiscard]] inline const double* numbers_of(const Particle& particle) {
  return reinterpret_cast<const double*>(&particle);
}

/// A few particles with the sums of what acts on them, in columns. A vector's lanes are particles,
/// so each sum has the same order at any vector width. The columns are padded to whole vectors.
struct Block {
  static constexpr std::size_t kCapacity = 64;
  static constexpr std::size_t kMaxLanes = 16;
  using Column = std::array<double, kCapacity>;

  /// Takes 1 to `kCapacity` particles. The sums start at 0.
  explicit Block(std::span<const Particle> members) : particles(members) {
    for (std::size_t i = 0; i < padded_size(); ++i) {
      const Vec2 position = members[std::min(i, members.size() - 1)].position;
      x[i] = position.x;
      y[i] = position.y;
      acceleration_x[i] = acceleration_y[i] = gradient[i] = potential[i] = 0;
    }
  }

  [[nodiscard]] std::size_t size() const { return particles.size(); }
  [[nodiscard]] std::size_t padded_size() const {
    return (size() + kMaxLanes - 1) / kMaxLanes * kMaxLanes;
  }

  alignas(64) Column x;
  Column y;
  Column acceleration_x;
  Column acceleration_y;
  Column gradient;   ///< Of |strength| / r^3.
  Column potential;  ///< Of strength / r.
  std::span<const Particle> particles;
};

}  // namespace carom
