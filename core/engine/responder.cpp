#include "core/engine/responder.hpp"

#include <algorithm>
#include <utility>

#include "core/contact/settle.hpp"

namespace carom {

Responder::Responder(RunState& state)
    : state_(&state),
      bodies_(&state.bodies()),
      collisions_(*bodies_, state.neighbours()),
      sleep_(*bodies_),
      characters_(*bodies_, state.neighbours(), collisions_),
      remembers_(collisions_.has_memory() || bodies_->scene().player) {}

void Responder::open_epoch() {
  for (const BodyId id : sleep_.review()) {
    const Slot body = bodies_->slot_of(id);
    if (characters_.runs(body) && !bodies_->is_still(body)) continue;
    state_->set_support(body, {.motion = Motion::asleep});
    state_->apply(new_arc(body, ArcKind::sleep, {}));
  }
  characters_.open_epoch();
  if (!arcs_need_choosing() && !bodies_->scene().player) return;
  for (BodyId id = 0; id < bodies_->size(); ++id) {
    const Slot body = bodies_->slot_of(id);
    if (!bodies_->is_still(body)) choose_arc(body, false);
  }
}

bool Responder::respond(const Prediction& event) {
  if (event.target == Target::arc_end()) {
    choose_arc(event.body, true);
    return false;
  }
  const SlotPartner partner = event.target.partner();
  if (partner.is_wall() && bodies_->world().boundary == Boundary::wrap) {
    state_->apply({event.body, Wrap{partner.wall()}});
    choose_arc(event.body, false);
    return false;
  }
  collide(event.body, partner);
  return true;
}

bool Responder::respond_to_wall(Slot disc, Wall wall) {
  if (bodies_->world().boundary != Boundary::walls || !(bodies_->line(disc).signed_radius > 0) ||
      !is_free(disc) || !is_reflected(*bodies_, disc, wall)) {
    return false;
  }
  state_->apply({disc, Reflection{wall}});
  collisions_.remember_hit(disc);
  sleep_.note_contact(disc, wall, 0, 0);
  return true;
}

void Responder::collide(Slot body, SlotPartner other) {
  const Collision collision = collisions_.resolve(body, other);
  const Slot first = collision.change.first;
  const SlotPartner second = collision.contact.other;
  state_->apply(collision.change);
  collisions_.remember(collision);
  characters_.remember(collision);
  sleep_.note_contact(first, second, collision.rebound.least, collision.rebound.load);
  wake(first);
  if (!bodies_->is_fixed(second)) wake(second.body());
  for (const Slot each : unsettled_) choose_arc(each, false);
  unsettled_.clear();
}

/// Adds a body to the unsettled, and if it sleeps, its whole island.
void Responder::wake(Slot body) {
  if (bodies_->support(body).motion != Motion::asleep) {
    if (std::ranges::find(unsettled_, body) == unsettled_.end()) unsettled_.push_back(body);
    return;
  }
  for (const BodyId id : sleep_.island_of(bodies_->id_of(body))) {
    unsettled_.push_back(bodies_->slot_of(id));
    state_->set_support(unsettled_.back(), {});
  }
}

/// Whether the arc of a body that does not run can depend on its velocity or on what it touches.
bool Responder::arcs_need_choosing() const {
  const World& world = bodies_->world();
  return !bodies_->has_mutual_gravity() && (world.gravity != Vec2{} || world.drag > 0);
}

/// With `always`, there is an event even if the arc stays the same.
void Responder::choose_arc(Slot body, bool always) {
  const bool runs = characters_.runs(body);
  if (!runs && !arcs_need_choosing()) return;
  std::vector<Contact> contacts;
  if (runs || bodies_->world().gravity != Vec2{}) {
    contacts = contacts_of(*bodies_, state_->neighbours(), body, Among::fixed);
  }
  if (!always && !runs && contacts.empty() && is_in_free_fall(*bodies_, body)) return;

  Situation situation = collisions_.situation_of(body, contacts);
  double longest = kInfinity;
  if (runs) {
    const Drive drive = characters_.drive(body, situation);
    if (drive.change) state_->apply(*drive.change);
    longest = drive.retry;
  }
  const Settlement settlement = settle(*bodies_, body, situation, longest, always);
  state_->set_support(body, settlement.support);
  if (settlement.change) state_->apply(*settlement.change);
}

/// A falling disc that is hit just as it touches something fixed may slide on it from there.
void Responder::choose_arcs_beside_fixed(Slot a, Slot b) {
  if (bodies_->id_of(b) < bodies_->id_of(a)) std::swap(a, b);
  choose_arc(a, false);
  choose_arc(b, false);
}

void Responder::take_input(const Input& input) {
  const Change change = characters_.take_input(input);
  state_->apply(change);
  wake(change.first);
  unsettled_.clear();
  state_->set_support(change.first, {});
}

void Responder::transfer(Archive& archive) {
  collisions_.transfer(archive);
  characters_.transfer(archive);
  sleep_.transfer(archive);
  if (!can_pile_up(*bodies_)) return;
  for (BodyId id = 0; id < bodies_->size(); ++id) {
    const Slot body = bodies_->slot_of(id);
    const Motion was = bodies_->support(body).motion;
    Motion motion = was;
    archive.transfer(motion, Motion::flying, Motion::asleep);
    if (motion != was) state_->set_support(body, {.motion = motion});
  }
}

}  // namespace carom
