#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/character/characters.hpp"
#include "core/contact/crush.hpp"
#include "core/contact/free_discs.hpp"
#include "core/contact/impacts.hpp"
#include "core/contact/islands.hpp"
#include "core/contact/piles.hpp"
#include "core/state/archive.hpp"
#include "core/state/run_state.hpp"

namespace carom {

/// Asks the laws of contact and of characters what an event or an input does, and applies the
/// changes that they return.
///
/// An event may take many turns: rounds of impacts, and then new arcs for all that it concerns.
/// While `is_busy`, the caller must call `go_on` before anything else happens.
class Responder {
 public:
  explicit Responder(RunState& state);

  /// For a part of the bodies of `whole`. It throws Entangled where an event is not simple.
  Responder(RunState& state, const Responder& whole);

  /// What the next epoch must allow for.
  [[nodiscard]] ContactNeeds needs() const;

  /// Once the epoch's arcs stand, which are those of free flight. Whatever is held needs new ones.
  void open_epoch(Attraction attraction);
  void close_epoch() {
    piles_.close_epoch();
    stirred_.clear();
  }

  /// To an event that is due now.
  void respond(const Prediction& event);

  /// `respond`, with the same bits at a fraction of the cost, to the collision of two discs that
  /// fall alike or of a disc on a line with a wall, if they touch nothing else. Returns false, with
  /// nothing applied, where the event needs the general law.
  [[nodiscard]] bool take_shortcut(const Prediction& event) {
    if (event.target.is_body()) [[likely]] {
      return respond_to_free_discs(event.body, event.target.body());
    }
    return event.target.is_partner() && respond_to_wall(event.body, event.target.partner().wall());
  }

  /// Has a held body's arc made anew.
  void unsettle(Slot body, bool is_abrupt = true);

  [[nodiscard]] bool is_busy() const { return is_busy_; }
  void go_on();

  /// The offset at which `step_piles` is due; infinite if there is no pile awake.
  [[nodiscard]] double step_due() const { return wants_epoch_ ? kInfinity : piles_.due(); }
  void step_piles();

  /// Whether a pile has formed that this epoch's gravity does not allow for.
  [[nodiscard]] bool wants_epoch() const { return wants_epoch_; }

  // These three change bodies from outside, between two turns. What that sets off waits until the
  // next epoch opens or, in this one, for `follow_up`.

  /// Of a kind that leaves the body in the world.
  void take_input(const Input& input);

  /// Returns whether the epoch must end.
  [[nodiscard]] bool add(BodyId id);

  void remove(Slot body, Removal removal);

  void follow_up();

  [[nodiscard]] Strain& strain() { return strain_; }

  /// The work since the last call, as `Simulator::work` counts it.
  [[nodiscard]] std::uint64_t take_work() { return std::exchange(work_, 0); }

  /// The body and the partner of the latest event, to name in a message.
  [[nodiscard]] const Prediction& latest() const { return latest_; }

  void transfer(Archive& archive);

 private:
  struct Unsettled {
    Slot body{};
    bool is_abrupt = true;
  };

  Responder(RunState& state, Strain strain);

  void require_whole() const;
  [[nodiscard]] bool respond_to_free_discs(Slot a, Slot b);
  [[nodiscard]] bool respond_to_wall(Slot disc, Wall wall);
  [[nodiscard]] Motion motion_of(SlotPartner body) const {
    return bodies_->is_fixed(body) ? Motion::flying : bodies_->support(body.body()).motion;
  }
  void sense(Slot first, Slot second);
  void sense_overlaps(Slot body);
  void stir(Slot body);
  void stir_around(Slot body);
  void collide(Slot body, SlotPartner other);
  [[nodiscard]] bool starts_pile(const Touch& touch);
  void collide_in_pile(const Touch& touch, double approach, bool starts);
  [[nodiscard]] bool apply_round();
  void restate(Slot body);
  void settle();
  void enlist(const Member& member, bool needs_steps, double speed);
  void apply(const PileLine& line);
  void rest_if_all_balance();

  RunState* state_;
  const Bodies* bodies_;
  Characters characters_;
  Loads loads_;
  Strain strain_;
  ContactGraph graph_;
  Impacts impacts_;
  Islands islands_;
  Piles piles_;
  CrushWatch crushes_;

  bool is_busy_ = false;
  bool has_graph_ = false;  ///< `graph_` is in the middle of its impacts.
  bool is_abrupt_ = false;  ///< More has happened to it than the end of an arc.
  bool has_steps_ = true;   ///< This epoch's gravity allows for the steps of piles.
  bool has_begun_ = false;  ///< It has had an epoch, and so seen which bodies lean on others.
  bool wants_epoch_ = false;

  std::vector<Unsettled>
      unsettled_;            ///< Each is to be the start of a graph, unless one comes to it first.
  std::size_t settled_ = 0;  ///< How many of those have had their turn.
  BySlot<std::uint8_t> is_waiting_;
  std::vector<Slot> stirred_;  ///< They wait for `follow_up`.
  Prediction latest_;
  std::uint64_t work_ = 0;
};

inline bool Responder::respond_to_free_discs(Slot a, Slot b) {
  RunState& state = *state_;
  const Bodies& bodies = state.bodies();
  if (!fall_alike(bodies.line(a), bodies.line(b)) || bodies.is_fixed(b)) return false;
  if (strain_.counts_collisions()) {
    if (strain_.rattles(a) || strain_.rattles(b)) return false;
    // For two events to come, since the next may be one that does not call this.
    for (const std::size_t distance : {1U, 2U}) {
      for (const Slot body : state.bodies_after(distance)) strain_.prefetch_body(body);
    }
  }
  Speeds speeds;
  const auto law = [&](auto take) {
    return collide_free_discs(bodies, a, b, loads_.kick_speed(), speeds, take);
  };
  if (!state.apply_collision(a, b, law)) return false;
  strain_.note_collision(a, speeds.approach, speeds.rebound);
  strain_.note_collision(b, speeds.approach, speeds.rebound);
  return true;
}

}  // namespace carom
