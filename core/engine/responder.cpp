#include "core/engine/responder.hpp"

#include <algorithm>
#include <utility>

#include "core/scene/contact_bounds.hpp"

namespace carom {

Responder::Responder(RunState& state, Strain strain)
    : state_(&state),
      bodies_(&state.bodies()),
      characters_(*bodies_, state.neighbours()),
      loads_(*bodies_, characters_),
      strain_(std::move(strain)),
      graph_(*bodies_, state.neighbours(), loads_),
      impacts_(*bodies_, graph_),
      islands_(*bodies_, loads_, strain_),
      piles_(*bodies_, state.neighbours(), loads_, strain_) {}

Responder::Responder(RunState& state) : Responder(state, Strain(state.bodies())) {}

Responder::Responder(RunState& state, const Responder& whole)
    : Responder(state, Strain(state.bodies(), whole.strain_)) {
  loads_.take_over(whole.loads_);
}

/// Before whatever concerns more than two things, or lasts.
void Responder::require_whole() const {
  if (state_->is_part()) throw Entangled();
}

ContactNeeds Responder::needs() const {
  return {bodies_->has_mutual_gravity() && bodies_->holds_any(), piles_.wanted_step()};
}

void Responder::open_epoch(Attraction attraction) {
  has_steps_ = !bodies_->has_mutual_gravity() || attraction.has_steps;
  wants_epoch_ = false;
  loads_.open_epoch(std::move(attraction));
  piles_.open_epoch(has_steps_);
  const bool begins = !std::exchange(has_begun_, true);
  for (BodyId id = 0; id < bodies_->size() && begins && bodies_->has_sensors(); ++id) {
    if (bodies_->is_sensor(bodies_->slot_of(id))) sense_overlaps(bodies_->slot_of(id));
  }
  const bool is_first = begins && loads_.can_press();
  const double drag = bodies_->world().drag;
  if (!is_first && drag == 0 && !bodies_->holds_any()) return;
  state_->require_lists();
  bodies_->awake_by_index().for_each([&](BodyId id) {
    const Slot body = bodies_->slot_of(id);
    if (bodies_->is_fixed(body) || bodies_->is_still(body) || motion_of(body) == Motion::stepped)
      return;
    const bool is_spent = max_norm(bodies_->line(body).velocity) < drag * bodies_->slop(body, {});
    const bool may_lean =
        is_first && (bodies_->world().deceleration > 0 || state_->is_near_others(body, body));
    if (may_lean || is_spent || motion_of(body) == Motion::held) unsettle(body);
  });
}

void Responder::respond(const Prediction& event) {
  latest_ = event;
  if (event.target == Target::arc_end()) {
    unsettle(event.body, false);
    return;
  }
  const SlotPartner partner = event.target.partner();
  if (partner.is_wall() && bodies_->world().boundary == Boundary::wrap) {
    state_->apply({event.body, Wrap{partner.wall()}});
    if (motion_of(event.body) == Motion::held) unsettle(event.body);
    return;
  }
  if (!partner.is_wall() &&
      (bodies_->is_sensor(event.body) || bodies_->is_sensor(partner.body()))) {
    sense(event.body, partner.body());
  } else if (bodies_->is_kinematic(event.body)) {
    collide(partner.body(), event.body);
  } else {
    collide(event.body, partner);
  }
  if (bodies_->is_kinematic(event.body)) state_->predict(event.body);
}

/// One of the two is a sensor, which the other enters or leaves.
void Responder::sense(Slot first, Slot second) {
  const Slot sensor = bodies_->is_sensor(first) ? first : second;
  const Slot body = sensor == first ? second : first;
  const bool is_inside = bodies_->tallies().is_inside(bodies_->id_of(body), bodies_->id_of(sensor));
  state_->apply({body, SlotSensing{sensor, !is_inside}});
}

/// For a body that is new in the world. Two that lie still would never be predicted to meet.
void Responder::sense_overlaps(Slot body) {
  const bool is_sensor = bodies_->is_sensor(body);
  if (!bodies_->has_sensors() || !(is_sensor || bodies_->is_sensed(body))) return;
  for (const Slot other :
       state_->find_near(bodies_->state(body).position, bodies_->listed_radius(body))) {
    const Slot sensor = is_sensor ? body : other;
    const Slot sensed = is_sensor ? other : body;
    if (bodies_->is_sensor(sensor) && bodies_->is_sensed(sensed) &&
        !bodies_->tallies().is_inside(bodies_->id_of(sensed), bodies_->id_of(sensor)) &&
        state_->overlaps(sensed, sensor)) {
      sense(sensed, sensor);
    }
  }
}

bool Responder::respond_to_wall(Slot disc, Wall wall) {
  if (bodies_->world().boundary != Boundary::walls || !(bodies_->line(disc).signed_radius > 0) ||
      !is_reflected(*bodies_, disc, wall, loads_.kick_speed()) || strain_.rattles(disc) ||
      state_->is_near_others(disc, wall)) {
    return false;
  }
  state_->apply({disc, Reflection{wall}});
  return true;
}

void Responder::collide(Slot body, SlotPartner other) {
  graph_.clear();
  graph_.add_collision(body, other);
  const Touch touch = graph_.touches()[0];
  const Contact& contact = touch.contact;
  const double approach = std::max(-graph_.joint_of(touch).rate[kNormal], 0.0);
  const bool starts = starts_pile(touch);
  const std::size_t earlier = state_->changed().size();
  const double rebound = impacts_.rebound(touch, approach);
  for (const Member& member : graph_.members())
    strain_.note_collision(member.slot, approach, rebound);
  if (starts || is_in_pile(motion_of(body)) || is_in_pile(motion_of(other))) {
    collide_in_pile(touch, approach, starts);
    return;
  }
  const std::optional<Vec2> running = characters_.velocity_on_landing(contact);
  impacts_.begin(true);
  if (graph_.touches().size() > 1) require_whole();
  is_busy_ = has_graph_ = is_abrupt_ = true;
  const bool has_hit = apply_round();
  // Without a new arc, the same collision would be predicted again. Either of the two may have
  // predicted this one, so they go in the contact's order.
  for (const SlotPartner each : {SlotPartner(contact.body), contact.other}) {
    if (bodies_->is_fixed(each)) continue;
    const auto changed = state_->changed().subspan(earlier);
    if (std::ranges::find(changed, each.body(), &ChangedBody::body) == changed.end())
      restate(each.body());
  }
  if (running && has_hit && state_->changed().size() == earlier + 1) {
    state_->apply(new_arc(contact.body, ArcKind::drive, *running,
                          bodies_->arcs().terms_at(contact.body, bodies_->now())));
  }
}

/// Whether a collision is one of so many that its bodies should be stepped.
bool Responder::starts_pile(const Touch& touch) {
  const Slot first = touch.contact.body;
  const Slot second = touch.second == kGround ? first : touch.contact.other.body();
  const auto rattles = [this](Slot body) {
    return !is_in_pile(motion_of(body)) && strain_.rattles(body);
  };
  if (!rattles(first) && !rattles(second)) return false;
  require_whole();
  if (is_in_pile(motion_of(first)) || is_in_pile(motion_of(second))) return true;
  if (strain_.collapses(first) || strain_.collapses(second)) return true;
  const double range = kPileRange * bodies_->typical_size();
  state_->widen_neighbourhoods(range);
  std::vector<Slot> crowd{first};
  std::vector<SlotPartner> near;
  for (std::size_t k = 0; k < crowd.size(); ++k) {
    find_partners(*bodies_, state_->neighbours(), crowd[k], bodies_->state(crowd[k]).position,
                  range, near);
    for (const SlotPartner other : near) {
      if (bodies_->is_fixed(other) || std::ranges::count(crowd, other.body()) > 0 ||
          contact_with(*bodies_, crowd[k], other).separation.gap > range) {
        continue;
      }
      crowd.push_back(other.body());
      if (crowd.size() > Strain::kFew || is_in_pile(motion_of(other))) return true;
    }
  }
  return false;
}

// The two collide as if alone. What that does to the rest of the pile follows as further events if
// it is fast, and at the next step if not.
void Responder::collide_in_pile(const Touch& touch, double approach, bool starts) {
  const Contact& contact = touch.contact;
  crushes_.note_impact(*bodies_, touch);
  const bool is_slow = !starts && approach <= piles_.slow_speed(contact);
  const bool is_inside = std::ranges::all_of(graph_.members(), [this](const Member& member) {
    return is_in_pile(motion_of(member.slot));
  });
  state_->apply(
      pair_impact(*bodies_, graph_, touch, is_slow ? 0 : impacts_.rebound(touch, approach)));
  for (std::uint32_t place = 0; place < graph_.members().size(); ++place) {
    const Member& member = graph_.members()[place];
    const Motion motion = motion_of(member.slot);
    if (motion == Motion::stepped) continue;
    if (starts || is_slow || motion == Motion::asleep) {
      graph_.refresh(place);
      enlist(member, true, approach);
    } else if (motion != Motion::flying || bodies_->world().drag > 0) {
      unsettle(member.slot);
    }
  }
  if (is_inside) piles_.note_impact();
}

void Responder::restate(Slot body) {
  const ArcKind kind = motion_of(body) == Motion::flying ? ArcKind::fly : ArcKind::slide;
  state_->apply(new_arc(body, kind, bodies_->state(body).velocity,
                        bodies_->arcs().terms_at(body, bodies_->now())));
}

void Responder::unsettle(Slot body, bool is_abrupt) {
  if (is_waiting_.empty()) is_waiting_.assign(bodies_->size());
  if (std::exchange(is_waiting_[body], 1) == 0) unsettled_.push_back({body, is_abrupt});
  is_busy_ = true;
}

void Responder::go_on() {
  while (!has_graph_ && settled_ < unsettled_.size()) {
    const auto [body, is_abrupt] = unsettled_[settled_++];
    if (std::exchange(is_waiting_[body], 0) == 0 || is_in_pile(motion_of(body))) continue;
    graph_.clear();
    graph_.add(body);
    impacts_.begin(false);
    has_graph_ = true;
    is_abrupt_ = is_abrupt;
    latest_ = {bodies_->now(), body, Target::arc_end()};
  }
  if (has_graph_ && (impacts_.is_overwhelmed() || !apply_round())) settle();
  if (has_graph_ || settled_ < unsettled_.size()) return;
  unsettled_.clear();
  settled_ = 0;
  is_busy_ = false;
  rest_if_all_balance();
}

bool Responder::apply_round() {
  const std::span<const Change> changes = impacts_.next_round();
  work_ += impacts_.work();
  for (const Change& change : changes) state_->apply(change);
  if (!changes.empty()) {
    for (const Touch& touch : graph_.touches()) crushes_.note_impact(*bodies_, touch);
  }
  is_abrupt_ |= !changes.empty();
  return !changes.empty();
}

void Responder::settle() {
  has_graph_ = false;
  if (graph_.touches().size() > 1) require_whole();
  const std::span<const Member> members = graph_.members();
  const auto is_free = [this](const Member& member) {
    return motion_of(member.slot) == Motion::flying;
  };
  if (!impacts_.is_overwhelmed() && !loads_.can_press() && bodies_->world().drag == 0 &&
      std::ranges::all_of(members, is_free))
    return;
  double speed = 0;
  for (std::uint32_t place = 0; place < members.size(); ++place) {
    graph_.refresh(place);
    if (!is_waiting_.empty()) is_waiting_[members[place].slot] = 0;
  }
  for (const Touch& touch : graph_.touches())
    speed = std::max(speed, -graph_.joint_of(touch).rate[kNormal]);
  if (impacts_.is_overwhelmed()) {
    for (const Member& member : members) enlist(member, true, speed);
    return;
  }
  const Settlement& settlement = islands_.settle(graph_, is_abrupt_);
  work_ += settlement.work;
  if (!settlement.arcs.empty() || !settlement.piled.empty()) require_whole();
  // A link that has drifted too far open for the graph still leaves its other end without an arc.
  for (const Member& member : members) {
    for (const SlotPartner other : bodies_->support(member.slot).links) {
      if (!bodies_->is_fixed(other) && !graph_.holds(other.body())) unsettle(other.body());
    }
  }
  for (const Change& impact : settlement.impacts) state_->apply(impact);
  for (const Settlement::Arc& arc : settlement.arcs) {
    state_->set_support(arc.body, arc.support);
    if (arc.change) state_->apply(*arc.change);
  }
  for (const std::uint32_t place : settlement.piled)
    enlist(members[place], settlement.needs_steps, 0);
}

void Responder::enlist(const Member& member, bool needs_steps, double speed) {
  state_->widen_neighbourhoods(kPileRange * bodies_->typical_size());
  apply(piles_.enlist(member, needs_steps, speed));
  wants_epoch_ |= !has_steps_;
}

void Responder::apply(const PileLine& line) {
  const Support& support = bodies_->support(line.body);
  for (const SlotPartner other : support.links) {
    if (!bodies_->is_fixed(other)) unsettle(other.body());
  }
  if (support.motion == Motion::resting) {  // Whatever rests on it has no link to say so.
    std::vector<SlotPartner> near;
    find_partners(*bodies_, state_->neighbours(), line.body, bodies_->line(line.body).position,
                  kContactDrift * bodies_->typical_size(), near);
    for (const SlotPartner other : near) {
      if (motion_of(other) != Motion::resting) continue;
      const Contact contact = contact_with(*bodies_, line.body, other);
      if (contact.separation.gap <= kContactDrift * contact.size + kTouchingSlops * contact.slop)
        unsettle(other.body());
    }
  }
  state_->apply(line);
}

void Responder::step_piles() {
  state_->widen_neighbourhoods(kPileRange * bodies_->typical_size());
  const PileStep& step = piles_.step();
  work_ += step.work;
  for (const PileLine& line : step.lines) apply(line);
  for (const Slot body : step.released) {
    state_->set_support(body, {.motion = Motion::held});
    unsettle(body);
  }
  if (!is_busy_) rest_if_all_balance();
}

// Under mutual gravity whatever moves changes every force, so all bodies rest at once or none does.
void Responder::rest_if_all_balance() {
  if (!bodies_->has_mutual_gravity()) return;
  for (Slot body{}; body < bodies_->end(); ++body) {
    if (!(bodies_->is_fixed(body) ? bodies_->is_still(body) : bodies_->support(body).is_balanced))
      return;
  }
  for (BodyId id = 0; id < bodies_->size(); ++id) {
    const Slot body = bodies_->slot_of(id);
    if (bodies_->is_fixed(body)) continue;
    const bool sleeps = motion_of(body) == Motion::stepped;
    state_->apply(PileLine{body,
                           sleeps ? ArcKind::sleep : ArcKind::rest,
                           {},
                           sleeps ? 0 : bodies_->spin(body),
                           {.motion = sleeps ? Motion::asleep : Motion::resting}});
  }
  wants_epoch_ = true;
}

void Responder::transfer(Archive& archive) {
  archive.transfer(has_begun_, false, true);
  state_->transfer(archive);
  characters_.transfer(archive);
  strain_.transfer(archive);
  piles_.transfer(archive);
  bool holds = bodies_->holds_any();
  archive.transfer(holds, false, true);
  for (BodyId id = 0; id < bodies_->size() && holds; ++id) {
    const Slot body = bodies_->slot_of(id);
    const Motion was = bodies_->support(body).motion;
    Motion motion = was;
    archive.transfer(motion, Motion::flying, Motion::asleep);
    if (motion != was) state_->set_support(body, {.motion = motion});
  }
}

}  // namespace carom
