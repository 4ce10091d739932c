#pragma once

#include <memory>
#include <span>

#include "core/numbers/vec2.hpp"

namespace carom {

/// One body of a `GravitySeries`, at the time that the series starts from.
struct SeriesBody {
  Vec2 position{};
  Vec2 residue{};  ///< What rounding took from the position; it counts in separations.
  Vec2 velocity{};
  Vec2 pull{};          ///< A constant acceleration, beside that of the other bodies.
  double strength = 0;  ///< G times the mass.
  bool fixed = false;   ///< Attracts, but keeps its velocity: all its terms are 0.
};

struct SeriesState;

/// The Taylor series of a few bodies' paths under mutual gravity and linear drag, an order at a
/// time, so that the caller can stop at the order it needs. Reuse one object: it keeps its memory.
/// The same bits come out on any processor, vector width and thread count.
class GravitySeries {
 public:
  GravitySeries();
  GravitySeries(const GravitySeries& /*other*/) : GravitySeries() {}  ///< It has no series begun.
  GravitySeries& operator=(const GravitySeries&) = delete;
  GravitySeries(GravitySeries&&) noexcept;
  GravitySeries& operator=(GravitySeries&&) noexcept;
  ~GravitySeries();

  /// Begins a series in s = t / `time_unit`. A power of two near the step keeps high orders within
  /// the range of doubles.
  void start(std::span<const SeriesBody> bodies, double softening, double drag, double time_unit);

  /// Each body's coefficient of s^2 on the first call, of s^3 on the next, and so on, at most
  /// `kMaxTerms` times. Valid until the next call.
  [[nodiscard]] std::span<const Vec2> next_terms();

  /// For each body, the sum of |strength| / r^3 over the others at the start, in 1/s^2. Valid after
  /// the first `next_terms`.
  [[nodiscard]] std::span<const double> gradients() const;

 private:
  std::unique_ptr<SeriesState> state_;
};

}  // namespace carom
