// The part of `Responder` that answers changes from outside: inputs, and bodies that come or go.

#include "core/engine/responder.hpp"
#include "core/scene/contact_bounds.hpp"

namespace carom {

/// Wakes a body whose arc may no longer hold.
void Responder::stir(Slot body) {
  if (bodies_->is_fixed(body)) return;
  const Motion motion = motion_of(body);
  if (motion == Motion::asleep) {
    graph_.clear();
    graph_.add(body);
    enlist(graph_.members()[0], true, 0);
  } else if (motion == Motion::resting ||
             (motion == Motion::flying && characters_.heading(body) != 0)) {
    state_->set_support(body, {.motion = Motion::held});
  }
  stirred_.push_back(body);
}

/// Wakes whatever a body holds up. Under mutual gravity that is all that is still.
void Responder::stir_around(Slot body) {
  for (BodyId id = 0; id < bodies_->size() && bodies_->world().gravity_constant > 0; ++id) {
    if (bodies_->is_still(bodies_->slot_of(id))) stir(bodies_->slot_of(id));
  }
  if (!bodies_->is_solid(body) || !bodies_->holds_any()) return;
  const double pile_range = kPileRange * bodies_->typical_size();
  for (const Slot other :
       state_->find_near(bodies_->state(body).position, bodies_->radius(body) + pile_range)) {
    if (other == body || motion_of(other) == Motion::flying || !bodies_->is_solid(other)) continue;
    const Contact contact = contact_with(*bodies_, other, body);
    const double range = is_in_pile(motion_of(other)) ? pile_range : kContactDrift * contact.size;
    if (contact.separation.gap <= range + kTouchingSlops * contact.slop ||
        bodies_->support(other).is_linked_to(body)) {
      stir(other);
    }
  }
}

void Responder::take_input(const Input& input) {
  const Slot body = bodies_->slot_of(input.body);
  if (is_in_pile(motion_of(body)))
    state_->widen_neighbourhoods(kPileRange * bodies_->typical_size());
  state_->apply(characters_.take_input(input));
  if (bodies_->is_kinematic(body) || (bodies_->has_mutual_gravity() && bodies_->is_still(body)))
    stir_around(body);
  stir(body);
}

bool Responder::add(BodyId id) {
  const bool is_rescaled = state_->add(id);
  characters_.grow();
  strain_.grow();
  graph_.grow();
  piles_.grow();
  is_waiting_.grow_if_used(bodies_->size());

  const Slot body = bodies_->slot_of(id);
  sense_overlaps(body);
  if (bodies_->world().gravity_constant > 0) {
    stir_around(body);
    has_begun_ = false;  // The next epoch gives it its arc, and sees what it leans on.
  } else if (!bodies_->is_fixed(body)) {
    state_->set_support(body, {.motion = Motion::held});
    stirred_.push_back(body);
  }
  return is_rescaled;
}

void Responder::remove(Slot body, Removal removal) {
  stir_around(body);
  state_->remove(body, removal);
}

void Responder::follow_up() {
  for (const Slot body : stirred_) {
    if (bodies_->is_fixed(body)) continue;
    const Motion motion = motion_of(body);
    if (motion == Motion::held || (motion == Motion::flying && bodies_->world().drag > 0))
      unsettle(body);
  }
  stirred_.clear();
}

}  // namespace carom
