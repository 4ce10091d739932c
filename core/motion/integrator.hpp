#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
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
  /// In place of `terms`, where few bodies need any. They are applied as the epoch opens.
  std::vector<RenewedArc> renewals{};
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

  [[nodiscard]] virtual std::unique_ptr<Integrator> clone() const = 0;

  /// Plans the epoch that starts from the state of `bodies`, at most `longest` long. Throws
  /// InputError where the forces have no finite series. A body that is held gets the arc of free
  /// flight, to be replaced.
  [[nodiscard]] virtual EpochPlan plan(const Bodies& bodies, double longest, PastEpoch past,
                                       ContactNeeds needs) = 0;

  /// Whether the velocities lack a part of the present epoch's gravity, which the next would add.
  [[nodiscard]] virtual bool owes_kicks() const { return false; }

  /// Those kicks, in place of a `plan`. It then owes nothing.
  [[nodiscard]] virtual std::vector<Vec2> owed_kicks(const Bodies& /*bodies*/, double /*elapsed*/) {
    return {};
  }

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

/// Holds an integrator by value.
class AnyIntegrator {
 public:
  explicit AnyIntegrator(std::unique_ptr<Integrator> held) : held_(std::move(held)) {}
  AnyIntegrator(const AnyIntegrator& other) : held_(other.held_->clone()) {}
  AnyIntegrator(AnyIntegrator&&) noexcept = default;
  AnyIntegrator& operator=(const AnyIntegrator& other) { return *this = AnyIntegrator(other); }
  AnyIntegrator& operator=(AnyIntegrator&&) noexcept = default;
  ~AnyIntegrator() = default;

  [[nodiscard]] Integrator* operator->() const { return held_.get(); }

 private:
  std::unique_ptr<Integrator> held_;
};

/// Uniform gravity and drag, or no force at all.
[[nodiscard]] std::unique_ptr<Integrator> make_free_integrator();

/// Mutual gravity too, by whichever method is predicted to keep the tolerance at the least cost.
/// `method`, where it is set, overrules that choice. It holds for the bodies that are in the world
/// now.
[[nodiscard]] std::unique_ptr<Integrator> make_gravity_integrator(
    const Bodies& bodies, double tolerance, std::optional<GravityMethod> method);

}  // namespace carom
