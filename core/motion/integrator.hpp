#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/state/archive.hpp"
#include "core/state/bodies.hpp"
#include "core/state/change.hpp"

namespace carom {

/// Up to this many bodies attract each other by Taylor series, and more by a field.
inline constexpr std::size_t kFewBodies = 128;

/// The arcs of an epoch, as `Epoch` stores them: by the bodies' indices, not their slots.
struct EpochPlan {
  double horizon = 0;
  std::vector<Vec2> kicks{};
  std::vector<Vec2> terms{};
  std::uint64_t work = 0;
  bool heeds_changes = false;  ///< An event may cut it short; see `Integrator::lasts_after`.
};

/// Turns forces into arcs, one epoch at a time.
class Integrator {
 public:
  virtual ~Integrator() = default;

  /// Plans the epoch that starts from the state of `bodies`, at most `longest` long. The epoch
  /// before it lasted `elapsed`. Throws InputError where the forces have no finite series.
  [[nodiscard]] virtual EpochPlan plan(const Bodies& bodies, double longest, double elapsed) = 0;

  /// How much longer the plan keeps the tolerance, once an event has changed a body's velocity.
  /// Only for a plan that heeds changes.
  [[nodiscard]] virtual double lasts_after(const Bodies& bodies, ChangedBody changed) const = 0;

  virtual void transfer(Archive& archive) = 0;
};

/// Uniform gravity and drag, or no force at all.
[[nodiscard]] std::unique_ptr<Integrator> make_free_integrator();

/// Mutual gravity among few bodies, by Taylor series.
[[nodiscard]] std::unique_ptr<Integrator> make_series_integrator(double tolerance);

/// Mutual gravity in a crowd: lines and kicks where it is weak, else parabolas.
[[nodiscard]] std::unique_ptr<Integrator> make_field_integrator(double tolerance,
                                                                std::size_t count);

}  // namespace carom
