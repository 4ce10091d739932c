#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/history/chunk.hpp"

// How far apart two runs are, by their replayed states. Bodies are compared while they are in both.
// The runs must reach time 0. All of it throws DamageError.

namespace carom {

/// The body that differs most, and by how much.
struct WorstBody {
  BodyId body = 0;
  double size = 0;
};

struct Distance {
  double time = 0;
  WorstBody position{};  ///< In metres.
  WorstBody velocity{};  ///< In metres a second.
  WorstBody angle{};     ///< In radians.
  WorstBody spin{};      ///< In radians a second.
};

/// The distance at `from`, and at times that double from there to the end of the shorter run.
[[nodiscard]] std::vector<Distance> distance_growth(const ChunkSource& a, const ChunkSource& b,
                                                    double from);

enum class Compared : std::uint8_t { position, velocity, angle, spin, presence };

/// The name of the enumerator.
[[nodiscard]] std::string_view quantity_name(Compared quantity);

/// A body that is further from its twin than was allowed.
struct Excess {
  double time = 0;
  BodyId body = 0;
  Compared quantity = Compared::position;
  double fraction = 0;  ///< Of the world's size, or of the typical speed.
  BodyState a{};
  BodyState b{};
  Rotation rotation_a{};
  Rotation rotation_b{};
};

/// The first sign, up to the end of the shorter run, that a position differs by more than `within`
/// times the world's size or a velocity by more than `within` times the typical speed. Velocities
/// may differ for a moment, as they must where one run has a collision a little before the other.
/// So may whether a body is in the world. An angle and a spin count as the distance and the speed
/// that they give a point on the rim.
[[nodiscard]] std::optional<Excess> first_excess(const ChunkSource& a, const ChunkSource& b,
                                                 double within);

}  // namespace carom
