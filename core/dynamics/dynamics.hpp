#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/engine/carry.hpp"
#include "core/engine/stage.hpp"

namespace carom {

/// Up to this many bodies attract each other by Taylor series, and more by a field.
inline constexpr std::size_t kFewBodies = 128;

/// The arcs of an epoch, as `Epoch` stores them: by the bodies' indices, not their slots.
struct EpochPlan {
  double horizon = 0;
  std::vector<Vec2> kicks{};
  std::vector<Vec2> terms{};
  std::uint64_t work = 0;
};

/// Turns forces into arcs, one epoch at a time.
class Dynamics {
 public:
  virtual ~Dynamics() = default;

  /// Plans the epoch that starts from the state of `stage`, at most `longest` long. The epoch
  /// before it lasted `elapsed`. Throws InputError where the forces have no finite series.
  [[nodiscard]] virtual EpochPlan plan(const Stage& stage, double longest, double elapsed) = 0;

  /// How much longer the plan keeps the tolerance, once an event has changed a body's velocity.
  [[nodiscard]] virtual double lasts_after(const Stage& stage, Stage::Changed changed) const = 0;

  virtual void transfer(Carry& carry) = 0;
};

/// Uniform gravity and drag, or no force at all.
[[nodiscard]] std::unique_ptr<Dynamics> make_free_dynamics();

/// Mutual gravity among few bodies, by Taylor series.
[[nodiscard]] std::unique_ptr<Dynamics> make_series_dynamics(double tolerance);

/// Mutual gravity in a crowd: lines and kicks where it is weak, else parabolas.
[[nodiscard]] std::unique_ptr<Dynamics> make_field_dynamics(double tolerance, std::size_t bodies);

/// Under drag an arc has this many higher terms, and is good to rounding for `kDragSpan / drag`.
inline constexpr std::uint32_t kDragTerms = 14;
inline constexpr double kDragSpan = 0.5;

/// The higher terms of a body that starts at `velocity` under a constant `pull` and linear drag.
template <class T>
void fill_flight_terms(std::span<T> terms, T velocity, T pull, double drag) {
  T term = (pull - velocity * drag) / 2;
  for (std::size_t k = 0; k < terms.size(); ++k) {
    terms[k] = term;
    term = term * (-drag / static_cast<double>(k + 3));
  }
}

}  // namespace carom
