// The part of `Rules` that chooses arcs and takes inputs. Contacts are in collisions.cpp.

#include "core/response/rules.hpp"

#include <algorithm>

namespace carom {
namespace {

/// Events come too fast if a batch of them moves a typical body less than this share of its radius.
constexpr double kCollapsedTravel = 1e-2;

/// A body stands on what is within this share of a typical radius, which the hops of a pile are.
constexpr double kStandingGap = 1e-3;

EventKind kind_of(Motion motion) {
  return motion == Motion::flying    ? EventKind::fly
         : motion == Motion::sliding ? EventKind::slide
                                     : EventKind::rest;
}

/// Whether two lists of terms differ in trailing zeros at most.
bool same_terms(std::span<const Vec2> a, std::span<const Vec2> b) {
  if (a.size() > b.size()) std::swap(a, b);
  return std::ranges::equal(a, b.first(a.size())) &&
         std::ranges::all_of(b.subspan(a.size()), [](Vec2 term) { return term == Vec2{}; });
}

}  // namespace

Rules::Rules(Stage& stage, const Neighbours& neighbours)
    : stage_(&stage),
      neighbours_(&neighbours),
      supports_(stage.world().gravity != Vec2{} && !stage.has_mutual_gravity()),
      steers_(supports_ || (stage.world().drag > 0 && !stage.has_mutual_gravity())),

      memories_(stage.footings.size()),
      sleep_(stage) {}

void Rules::open_epoch() {
  if (stage_->is_plain()) return;
  for (const BodyId body : sleep_.review()) {
    if (memories_[body].run != 0 && !stage_->footings[body].is_still()) continue;
    stage_->footings[body].motion = Motion::asleep;
    stage_->apply({.first = body, .kind = EventKind::sleep});
  }
  for (BodyId body = 0; body < stage_->size(); ++body) {
    Footing& footing = stage_->footings[body];
    footing = {.motion = footing.is_still() ? footing.motion : Motion::flying};
    memories_[body].drive_from = 0;
    if (!stage_->is_still(body)) choose_arc(body, 0, false);
  }
}

void Rules::wrap(BodyId body, BodyId side, double offset) {
  stage_->apply({.offset = offset, .first = body, .second = side, .kind = EventKind::wrap});
  if (!stage_->is_plain()) choose_arc(body, offset, false);
}

void Rules::end_arc(BodyId body, double offset) { choose_arc(body, offset, true); }

void Rules::wake(BodyId body) {
  if (stage_->footings[body].motion != Motion::asleep) {
    if (std::ranges::find(unsettled_, body) == unsettled_.end()) unsettled_.push_back(body);
    return;
  }
  for (const BodyId sleeper : sleep_.bedfellows(body)) {
    stage_->footings[sleeper].motion = Motion::flying;
    unsettled_.push_back(sleeper);
  }
}

void Rules::choose_arcs(double offset) {
  for (const BodyId body : unsettled_) choose_arc(body, offset, false);
  unsettled_.clear();
}

Situation Rules::situation_of(BodyId body, double offset, std::span<const Touch> touches) const {
  const BodyState state = stage_->arcs.state_at(body, offset);
  const Vec2 pull = stage_->pull(body);
  const double height = hop_height(body, false, stage_->slop(body, state.position));
  return {
      .velocity = state.velocity,
      .forces = {.pull = pull, .drag = stage_->world().drag},
      .touches = touches,
      .landing_speed = std::max(std::sqrt(2 * length(pull) * height), pile_hop_speed(body, offset)),
      .horizon = stage_->frame.horizon - offset,
      .tick = stage_->frame.grid.tick()};
}

double Rules::run_target(BodyId body) const {
  const std::optional<Player>& player = stage_->scene().player;
  return player ? memories_[body].run * player->run_speed : 0;
}

/// The time in which a runner covers an eighth of a radius.
double Rules::drive_pause() const {
  return stage_->typical_size() / (8 * stage_->scene().player->run_speed);
}

/// Brings a running body to its speed, if nothing is in its way. Returns when to try again.
double Rules::drive(BodyId body, double offset, Situation& situation) {
  const double target = run_target(body);
  if (target == 0) return kInfinity;
  // Under mutual gravity a body is held up by hops, which running must not flatten.
  if (stage_->has_mutual_gravity()) situation.landing_speed = -1;
  bool blocked = false;
  const Vec2 velocity = running_velocity(situation, target, blocked);
  if (blocked && stage_->has_mutual_gravity()) return drive_pause();
  if (!blocked && offset < memories_[body].drive_from) return memories_[body].drive_from - offset;
  situation.forces.driven = !blocked;
  if (max_norm(velocity - situation.velocity) > speed_noise(max_norm(velocity), 0)) {
    stage_->arcs.advance(body, offset);
    const std::span<const Vec2> kept = stage_->arcs.terms(body);
    const std::vector<Vec2> terms(kept.begin(), kept.end());
    stage_->apply({offset, velocity, body, static_cast<BodyId>(terms.size()), EventKind::drive},
                  terms);
    situation.velocity = velocity;
  }
  return blocked ? drive_pause() : kInfinity;
}

/// With `always`, there is an event even if the arc stays the same.
void Rules::choose_arc(BodyId body, double offset, bool always) {
  Footing& footing = stage_->footings[body];
  const bool runs = memories_[body].run != 0;
  if (!steers_ && !runs) return;
  const std::vector<Touch> touches =
      supports_ || runs ? touches_of(*stage_, *neighbours_, body, offset, Among::fixed)
                        : std::vector<Touch>{};
  const bool only_falls = touches.empty() && !runs && stage_->world().drag == 0;
  if (only_falls && !always && footing.motion == Motion::flying && footing.arc_end == kInfinity &&
      same_terms(std::array{stage_->pull(body) / 2}, stage_->arcs.terms(body))) {
    return;
  }
  Situation situation = situation_of(body, offset, touches);
  const double retry = drive(body, offset, situation);

  Arcs& arcs = stage_->arcs;
  Course course{.velocity = situation.velocity};
  if (stage_->has_mutual_gravity()) {  // The epoch's own terms hold.
    if (always) arcs.advance(body, offset);
    course.term_count = static_cast<std::uint32_t>(arcs.terms(body).size());
    std::ranges::copy(arcs.terms(body), course.terms.begin());
  } else if (situation.forces.pull == Vec2{} && !situation.forces.driven &&
             max_norm(situation.velocity) < situation.forces.drag * stage_->slop(body, {}) / 16) {
    course = {
        .footing = {.motion = Motion::resting}};  // Drag lets it go less than a rounding more.
  } else {
    course = choose_course(situation);
  }

  footing = course.footing;
  const double duration = footing.is_still() ? kInfinity : std::min(course.duration, retry);
  if (duration < situation.horizon) {
    const TimeGrid grid = stage_->frame.grid;
    footing.arc_end = std::max(grid.round(offset + duration), offset + grid.tick());
  }
  if (always || course.velocity != situation.velocity ||
      !same_terms(course.higher_terms(), arcs.terms(body))) {
    stage_->apply({offset, course.velocity, body, course.term_count, kind_of(footing.motion)},
                  course.higher_terms());
  }
}

bool Rules::stands(BodyId body, double offset) const {
  const Vec2 velocity = stage_->arcs.state_at(body, offset).velocity;
  const double gap = kStandingGap * stage_->typical_size();
  const double rising = 4 * std::sqrt(2 * length(stage_->world().gravity) * gap);
  const auto is_ground = [&](const Touch& touch) {
    return touch.separation.normal.y >= kGroundNormal &&
           dot(velocity - touch.other_velocity, touch.separation.normal) <= rising;
  };
  return std::ranges::any_of(touches_of(*stage_, *neighbours_, body, offset, Among::all, gap),
                             is_ground);
}

void Rules::take_input(const Input& input, double offset) {
  const BodyId body = stage_->slot_of(input.body);
  const std::optional<Player>& player = stage_->scene().player;
  const Vec2 velocity = stage_->arcs.state_at(body, offset).velocity;
  Event event{.offset = offset, .first = body};
  switch (input.kind) {
    case InputKind::kick:
      event.kind = EventKind::kick;
      event.change = input.kick;
      break;
    case InputKind::jump:
      event.kind = EventKind::jump;
      if (player && stands(body, offset)) event.change = {0, player->jump_speed - velocity.y};
      break;
    case InputKind::run:
      event.kind = EventKind::run;
      event.second = static_cast<BodyId>(input.run + 1);
      if (player) {
        running_count_ += (input.run != 0 ? 1 : 0) - (memories_[body].run != 0 ? 1 : 0);
        memories_[body].run = input.run;
        const std::vector<Touch> touches =
            touches_of(*stage_, *neighbours_, body, offset, Among::fixed);
        bool blocked = false;
        event.change =
            running_velocity(situation_of(body, offset, touches), run_target(body), blocked) -
            velocity;
      }
      break;
  }
  stage_->apply(event);
  if (stage_->is_plain()) return;
  wake(body);
  stage_->footings[body].motion = Motion::flying;
  unsettled_.clear();  // The next epoch chooses their arcs.
}

void Rules::note_pace(double duration) {
  const bool collapsed =
      duration * stage_->frame.typical_speed < kCollapsedTravel * stage_->typical_size();
  elastic_share_ =
      std::clamp(elastic_share_ * (collapsed ? 4 : 0.5), kLeastElasticShare, kMostElasticShare);
}

void Rules::transfer(Carry& carry) {
  if (stage_->is_plain()) return;
  carry.transfer(elastic_share_);
  running_count_ = 0;
  for (BodyId body = 0; body < stage_->size(); ++body) {
    Memory& memory = memories_[body];
    carry.transfer(stage_->footings[body].motion, Motion::flying, Motion::asleep);
    carry.transfer(memory.load);
    carry.transfer(memory.loaded_until);
    carry.transfer(memory.last_hit);
    carry.transfer(memory.hit_interval);
    const int most_run = stage_->scene().player ? 1 : 0;
    carry.transfer(memory.run, -most_run, most_run);
    running_count_ += memory.run != 0 ? 1 : 0;
  }
  sleep_.transfer(carry);
}

}  // namespace carom
