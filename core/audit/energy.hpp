#pragma once

#include "core/audit/promise.hpp"
#include "core/audit/totals.hpp"
#include "core/audit/walk.hpp"

namespace carom {

/// The energy that the laws of a scene took and gave, in joules.
struct EnergyLedger {
  double lost_in_impacts = 0;
  double lost_to_resistance = 0;  ///< Lasting contact, the steps of piles, drag and deceleration.
  double added_by_hops = 0;       ///< Only under engine 1.
  double added_by_inputs =
      0;  ///< With the work of runners and kinematic bodies, and what bodies bring or take away.
  double added_by_wraps = 0;  ///< Potential energy, where uniform gravity meets wrap-around.

  friend bool operator==(const EnergyLedger&, const EnergyLedger&) = default;
};

struct EnergyBalance {
  Totals start{};
  Totals end{};
  EnergyLedger ledger{};

  /// The change of energy that the ledger does not explain.
  [[nodiscard]] double drift() const;

  /// `drift` over the largest of the two `Totals::scale` and the ledger's entries.
  [[nodiscard]] double relative_drift() const;

  /// The balance of this part of a run and the `next` together.
  [[nodiscard]] EnergyBalance followed_by(const EnergyBalance& next) const;
};

/// Whether only gravity and drag act on a body's arc. Under mutual gravity that is taken for
/// granted.
[[nodiscard]] bool is_in_flight(const Scene& scene, const Arcs& arcs, BodyId body);

[[nodiscard]] bool spins_steadily(const Arcs& arcs, BodyId body);

/// The kinetic energy, and potential energy in uniform gravity, that a body gains between states.
[[nodiscard]] double energy_gain(const World& world, const Body& body, const BodyState& before,
                                 const BodyState& after);

/// The energy that a body gains between two spins.
[[nodiscard]] double spin_energy_gain(const World& world, const Body& body, double before,
                                      double after);

/// The balance from time 0 to `last_time`. `ledger` is that of the whole run.
[[nodiscard]] EnergyBalance energy_balance(const ChunkSource& source, const EnergyLedger& ledger);

/// The same, which replays the whole run only if there may be something to book.
[[nodiscard]] EnergyBalance energy_balance(const ChunkSource& source, const Promise& promise);

/// Likewise, of a run under the present engine.
[[nodiscard]] EnergyBalance energy_balance(const ChunkSource& source);

}  // namespace carom
