#pragma once

#include <vector>

#include "core/audit/totals.hpp"
#include "core/audit/walk.hpp"

namespace carom {

/// The energy that the laws of a scene took and gave, in joules.
struct EnergyLedger {
  double lost_in_impacts = 0;
  double lost_to_resistance = 0;  ///< Sliding friction, drag, and bodies put to rest or to sleep.
  double added_by_hops = 0;
  double added_by_inputs = 0;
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
};

/// Keeps the ledger of a run. Elastic collisions and free flight are not booked, so their errors
/// show as drift.
class Bookkeeper final : public RunObserver {
 public:
  explicit Bookkeeper(const Scene& scene);

  void on_arc_end(BodyId body, double offset, const Arcs& arcs) override;
  void on_event(const ReplayedEvent& replayed, const Arcs& arcs) override;

  [[nodiscard]] EnergyLedger ledger() const;

  /// Whether a body holds a `run` now.
  [[nodiscard]] bool runs(BodyId body) const { return running_[body]; }

 private:
  const Scene& scene_;

  std::vector<bool> running_;
  DoubleDouble impacts_, resistance_, hops_, inputs_, wraps_;  ///< Gains, all.
};

/// Whether only gravity and drag act on a body's arc. Under mutual gravity that is taken for
/// granted.
[[nodiscard]] bool is_in_flight(const Scene& scene, const Arcs& arcs, BodyId body);

/// The kinetic energy, and potential energy in uniform gravity, that a body gains between states.
[[nodiscard]] double energy_gain(const World& world, const Body& body, const BodyState& before,
                                 const BodyState& after);

/// The balance from time 0 to `last_time`. `ledger` is that of the whole run.
[[nodiscard]] EnergyBalance energy_balance(const ChunkSource& source, const EnergyLedger& ledger);

/// The same, which replays the whole run only if there may be something to book.
[[nodiscard]] EnergyBalance energy_balance(const ChunkSource& source);

}  // namespace carom
