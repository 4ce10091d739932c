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

/// What an epoch must allow for, where bodies are in lasting contact.
struct ContactNeeds {
  bool holds = false;       ///< Some bodies take their arcs from their islands.
  double step = kInfinity;  ///< Piles are stepped, at no more than this.
};

/// How an epoch gives mutual gravity to bodies in lasting contact.
struct Attraction {
  enum class Form : std::uint8_t {
    none,
    series,  ///< They find it themselves, from the arcs of all bodies.
    steady,  ///< It is `field` throughout, and a kick makes up for the change.
    kicks,   ///< Kicks between the epochs give all of it.
  };

  Form form = Form::none;
  std::vector<Vec2> field{};  ///< By index, in the last two forms.
  bool has_steps = false;     ///< The epoch is one step of the piles.
};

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
  Attraction attraction{};
};

struct PastEpoch {
  double elapsed = 0;
  std::uint64_t events = 0;  ///< Renewals aside.
};

/// The arcs that are renewed at one instant. Where there are none of either kind, the epoch must
/// end there.
struct Renewals {
  std::span<const RenewedArc> arcs{};
  std::span<const Slot> held{};  ///< Collisions have put their islands' arcs out of date.
  std::uint64_t work = 0;
};

/// Turns forces into arcs: for all bodies as an epoch opens, and for single ones within it.
class Integrator {
 public:
  virtual ~Integrator() = default;

  /// Plans the epoch that starts from the state of `bodies`, at most `longest` long. Throws
  /// InputError where the forces have no finite series. A body that is held gets the arc of free
  /// flight, to be replaced.
  [[nodiscard]] virtual EpochPlan plan(const Bodies& bodies, double longest, PastEpoch past,
                                       ContactNeeds needs) = 0;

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
