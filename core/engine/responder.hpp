#pragma once

#include <vector>

#include "core/character/characters.hpp"
#include "core/contact/collisions.hpp"
#include "core/contact/free_discs.hpp"
#include "core/contact/sleep.hpp"
#include "core/state/archive.hpp"
#include "core/state/run_state.hpp"

namespace carom {

/// Asks the laws of contact and of characters what an event or an input does, and applies the
/// changes that they return.
class Responder {
 public:
  explicit Responder(RunState& state);

  /// Puts piles to sleep, and bodies onto what they stand on, once the epoch's arcs stand.
  void open_epoch();

  /// To an event that is due now. Returns whether it was a collision.
  bool respond(const Prediction& event);

  /// `respond`, with the same bits at a fraction of the cost, to the collision of two discs that
  /// fall alike or of a disc on a line with a wall. Returns false, with nothing applied, where the
  /// event needs the general law.
  [[nodiscard]] bool take_shortcut(const Prediction& event) {
    if (event.target.is_body()) [[likely]] {
      return respond_to_free_discs(event.body, event.target.body());
    }
    return event.target.is_partner() && respond_to_wall(event.body, event.target.partner().wall());
  }

  /// As the last thing in an epoch: the next one chooses the body's arc.
  void take_input(const Input& input);

  /// The offset by which the epoch should end, so that a pile that has settled can sleep.
  [[nodiscard]] double sleep_due() const { return sleep_.review_due(); }

  void note_pace(double duration) { collisions_.note_pace(duration); }

  void transfer(Archive& archive);

 private:
  [[nodiscard]] bool is_free(Slot body) const {
    return collisions_.load_on(body) == 0 && !characters_.runs(body);
  }
  [[nodiscard]] bool respond_to_free_discs(Slot a, Slot b);
  [[nodiscard]] bool respond_to_wall(Slot disc, Wall wall);
  void prefetch_memories() const;
  void collide(Slot body, SlotPartner other);
  void wake(Slot body);
  [[nodiscard]] bool arcs_need_choosing() const;
  void choose_arc(Slot body, bool always);
  void choose_arcs_beside_fixed(Slot a, Slot b);

  RunState* state_;
  const Bodies* bodies_;
  Collisions collisions_;
  Sleep sleep_;
  Characters characters_;
  bool remembers_;               ///< Some law keeps something of a body from one event to the next.
  std::vector<Slot> unsettled_;  ///< Bodies whose arcs are to be chosen anew.
};

/// For two events to come, since the next may be one that does not call this.
inline void Responder::prefetch_memories() const {
  for (const std::size_t distance : {1U, 2U}) {
    for (const Slot body : state_->bodies_after(distance)) {
      collisions_.prefetch_memory(bodies_->id_of(body));
      sleep_.prefetch_island(bodies_->id_of(body));
    }
  }
}

inline bool Responder::respond_to_free_discs(Slot a, Slot b) {
  RunState& state = *state_;
  const Bodies& bodies = state.bodies();
  if (!fall_alike(bodies.line(a), bodies.line(b)) || bodies.is_fixed(b)) return false;
  if (remembers_ && !(is_free(a) && is_free(b))) return false;
  const auto law = [&](auto take) {
    return collide_free_discs(bodies, a, b, collisions_.elastic_share(), take);
  };
  if (!state.apply_collision(a, b, law)) return false;
  if (!remembers_) return true;
  if (collisions_.has_memory()) prefetch_memories();
  collisions_.remember_hit(a);
  collisions_.remember_hit(b);
  sleep_.join(bodies.id_of(a), bodies.id_of(b));
  if (bodies.line(a).signed_radius < 0 &&
      (state.neighbours().is_near_fixed(a) || state.neighbours().is_near_fixed(b))) {
    choose_arcs_beside_fixed(a, b);
  }
  return true;
}

}  // namespace carom
