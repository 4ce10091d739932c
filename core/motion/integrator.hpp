#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/motion/gravity_method.hpp"
#include "core/state/archive.hpp"
#include "core/state/bodies.hpp"
#include "core/state/change.hpp"

namespace carom {

/// The arcs of an epoch, as `Epoch` stores them: by the bodies' indices, not their slots.
struct EpochPlan {
  double horizon = 0;
  std::vector<Vec2> kicks{};
  std::vector<Vec2> terms{};
  bool compensated = false;
  /// The offset up to which each body's terms hold; none if they all hold to the horizon.
  std::vector<double> expiries{};
  std::uint64_t work = 0;
  bool heeds_changes = false;  ///< The integrator must be told of events; see `Integrator::heed`.
};

struct PastEpoch {
  double elapsed = 0;
  std::uint64_t events = 0;  ///< Renewals aside.
};

/// The arcs that are renewed at one instant. Where there are none, the epoch must end there.
struct Renewals {
  std::span<const RenewedArc> arcs{};
  std::uint64_t work = 0;
};

/// Turns forces into arcs: for all bodies as an epoch opens, and for single ones within it.
class Integrator {
 public:
  virtual ~Integrator() = default;

  /// Plans the epoch that starts from the state of `bodies`, at most `longest` long. Throws
  /// InputError where the forces have no finite series.
  [[nodiscard]] virtual EpochPlan plan(const Bodies& bodies, double longest, PastEpoch past) = 0;

  // The rest is only for a plan that heeds changes.

  /// Takes note of the changes that an event has made just now. Returns how much longer the epoch
  /// may last.
  [[nodiscard]] virtual double heed(const Bodies& /*bodies*/, std::span<const ChangedBody>) {
    return kInfinity;
  }

  /// The offset at which some arcs must be renewed next.
  [[nodiscard]] virtual double next_renewal() const { return kInfinity; }

  /// At that offset. The arcs are valid until the next call, and must all be applied.
  [[nodiscard]] virtual Renewals renew(const Bodies& /*bodies*/) { return {}; }

  virtual void transfer(Archive& /*archive*/) {}
};

/// Uniform gravity and drag, or no force at all.
[[nodiscard]] std::unique_ptr<Integrator> make_free_integrator();

/// Mutual gravity too, by whichever method is predicted to keep the tolerance at the least cost.
/// `method`, where it is set, overrules that choice.
[[nodiscard]] std::unique_ptr<Integrator> make_gravity_integrator(
    const Scene& scene, double tolerance, std::optional<GravityMethod> method);

}  // namespace carom
