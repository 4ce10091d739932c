#pragma once

#include <cstdint>
#include <optional>
#include <set>

#include "core/audit/energy.hpp"
#include "core/audit/holds.hpp"
#include "core/audit/joint_impacts.hpp"
#include "core/audit/promise.hpp"
#include "core/audit/walk.hpp"

namespace carom {

/// Keeps the ledger of a run. Elastic collisions and free flight are not booked, so their errors
/// show as drift.
///
/// Under mutual gravity one body's arc does not tell what work its contacts do. There it books the
/// change of the whole energy over each *period* with friction, steps, a runner or a kinematic body
/// in motion.
class Bookkeeper final : public RunObserver {
 public:
  /// `potential_error` is as for `totals_of`.
  Bookkeeper(const Scene& scene, const Promise& promise, double potential_error = 0);

  void on_epoch(const Epoch& epoch, const Arcs& arcs) override;
  void on_arc_end(BodyId id, double offset, const Arcs& arcs) override;
  void on_event(const ReplayedEvent& replayed, const Arcs& arcs) override;
  void on_span(double from, double to, const Arcs& arcs) override;
  void on_run_end(const Arcs& arcs) override;

  /// Call it after the run's end.
  [[nodiscard]] EnergyLedger ledger() const;

  /// The spins at the run's end.
  [[nodiscard]] const std::vector<double>& last_spins() const { return last_spins_; }

  /// As of the latest event.
  [[nodiscard]] const Holds& holds() const { return holds_; }

  /// How many periods it has booked.
  [[nodiscard]] std::uint64_t periods() const { return periods_; }

 private:
  enum class Period : std::uint8_t { none, resistance, runner };

  /// What a body brings into the world or takes out of it, with its share of mutual gravity.
  [[nodiscard]] double own_energy(BodyId id, const BodyState& state, double spin, double offset,
                                  const Arcs& arcs) const;
  void book_held_arcs();
  [[nodiscard]] Period wanted_period() const;
  void change_period(Period next, double offset, const Arcs& arcs);

  /// The energy at `offset`, less all that has been booked or is due from the arcs under way.
  [[nodiscard]] double unbooked_energy(double offset, const Arcs& arcs) const;

  /// What drag has given a body on its present arc, up to `offset`.
  [[nodiscard]] double drag_gain(BodyId body, double offset, const Arcs& arcs) const;

  const Scene& scene_;
  double potential_error_;
  Holds holds_;
  JointImpacts joint_;
  DoubleDouble impacts_, resistance_, hops_, inputs_, wraps_;  ///< Gains, all.
  std::vector<double> last_spins_;

  bool has_forces_;             ///< Lasting contact is by forces, and not by hops.
  DoubleDouble held_arcs_;      ///< The gain of those that end in this instant, the runners' aside.
  bool may_be_pushed_ = false;  ///< A runner or a kinematic body may have pushed them.

  bool has_periods_;
  bool has_friction_;
  std::set<BodyId> pushers_;  ///< The kinematic bodies that move.
  Period period_ = Period::none;
  double period_start_ = 0;    ///< `unbooked_energy` then.
  std::uint64_t records_ = 0;  ///< Since then.
  std::uint64_t periods_ = 0;
  bool epoch_has_steps_ = false;
  double kick_gain_ = 0;  ///< Of the present epoch's kicks.
};

}  // namespace carom
