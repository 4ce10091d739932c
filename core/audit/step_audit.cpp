#include "core/audit/step_audit.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/history/wording.hpp"
#include "core/scene/contact_bounds.hpp"

namespace carom {
namespace {

/// The impulses of a step must balance to this share of those on each body.
constexpr double kImpulseError = 0.02;

/// A body takes the pull of at most this many steps at once.
constexpr double kMostSteps = 2;

/// In a run of steps whose lengths agree to the first share, it takes at least the second of one.
constexpr double kSteadyShare = 0.1;
constexpr double kLeastPull = 0.8;

}  // namespace

StepAudit::StepAudit(const Scene& scene, const Progress& all, const Holds& holds,
                     const Scales& scales, FeltGravity& gravity, Findings& findings)
    : scene_(scene),
      holds_(holds),
      scales_(scales),
      gravity_(gravity),
      findings_(findings),
      allowance_(all),
      rhythms_(scene.bodies.size()) {}

void StepAudit::on_event(const ReplayedEvent& replayed, const Arcs& /*arcs*/) {
  allowance_.earn();
  has_impact_ |= is_contact(replayed.event.kind());
  // What a step was made against may be gone, or move otherwise, by the end of the instant.
  if (adds_or_removes(replayed.event.kind())) {
    changes_.clear();
    is_sampling_ = false;
  }
  const auto* arc = replayed.event.as<NewArc>();
  if (arc == nullptr || arc->kind == ArcKind::drive) return;
  const BodyId body = replayed.event.first;
  if (auto sample = waiting_.extract(body)) judge(sample.mapped(), holds_.replaced_duration());
  if (arc->kind != ArcKind::step) return;
  // A body that leaves its pile may collide at once and join again. It then has no step till the
  // next.
  const bool joins = holds_.replaced_arc() != ArcKind::step ||
                     (has_impact_ && arc->velocity == replayed.first_before.velocity);
  const double last_step = joins ? 0 : holds_.replaced_duration();
  Rhythm& rhythm = rhythms_[body];
  if (!(std::abs(last_step - rhythm.step) < kSteadyShare * last_step))
    rhythm = {last_step, replayed.time};
  if (!is_sampling_) return;

  time_ = replayed.time;
  const Vec2 before = replayed.first_before.velocity;
  const Change first{
      .velocity_before = before, .last_step = last_step, .steady_for = time_ - rhythm.since};
  Change& change = changes_.try_emplace(body, first).first->second;
  change.velocity += arc->velocity - before;
  change.spin += replayed.spins_after[0] - replayed.spins_before[0];
  change.run = holds_.run(body);
}

void StepAudit::on_span(double from, double /*to*/, const Arcs& arcs) {
  if (!changes_.empty()) take_samples(from, arcs);
  changes_.clear();
  has_impact_ = false;
  is_sampling_ = allowance_.has_some();
}

void StepAudit::take_samples(double offset, const Arcs& arcs) {
  const auto is_unchanged = [](const auto& entry) {
    const Change& change = entry.second;
    return change.last_step == 0 && change.velocity == Vec2{} && change.spin == 0;
  };
  if (std::ranges::all_of(changes_, is_unchanged)) return;

  std::vector<Placed> bodies(arcs.size());
  for (BodyId id = 0; id < arcs.size(); ++id) {
    const bool is_member = changes_.contains(id);
    if (!arcs.is_present(id) || (!is_member && is_dynamic(scene_.bodies[id]) && holds_.is_free(id)))
      continue;
    const Vec2 position = arcs.state_at(id, offset).position;
    bodies[id] = {.role = is_member ? Placed::Role::member : Placed::Role::support,
                  .position = position,
                  .range = is_member ? kPileRange * scales_.length() : 0,
                  .distance = max_norm(position)};
  }
  gravity_.place(arcs, offset);
  allowance_.spend(WorkAllowance::kPerBody * arcs.size() +
                   gravity_.work() * static_cast<double>(changes_.size()));

  for (const TouchingGroup& island : find_islands(scene_, bodies)) {
    Sample sample{.time = time_, .forces = IslandForces(scene_, island.members)};
    for (const BodyId id : island.members) {
      Change& change = sample.changes.emplace_back(id, changes_.at(id)).second;
      change.pull = gravity_.on(id).acceleration;
    }
    for (const PushDirection& touch : island.touches) {
      sample.forces.allow_contact(touch, pairing_of(scene_, holds_, touch.body, touch.other), 0, 0);
    }
    waiting_.insert_or_assign(island.members.front(), std::move(sample));
  }
}

void StepAudit::judge(Sample& sample, double step) {
  const World& world = scene_.world;
  IslandForces& forces = sample.forces;
  for (const auto& [id, change] : sample.changes) {
    const Body& body = scene_.bodies[id];
    const double pull = length(change.pull);
    // A step may have been cut, so its length does not tell how long it was planned to be, and the
    // next few may have had their pull already.
    const double longest = scales_.longest_step(pull > 0 ? pull : world.deceleration);
    const bool is_steady = std::abs(change.last_step - step) <= kSteadyShare * step &&
                           change.steady_for > 0.9 * longest;
    const double least = is_steady ? kLeastPull * step : 0;
    const double most = kMostSteps * std::max({longest, step, change.last_step});
    const double moment = turns(world, body) ? moment_of_inertia(body) * change.spin : 0;
    forces.require(id, (change.velocity - change.pull * least) * body.mass, moment);
    forces.allow(id, change.pull * body.mass, most - least);
    if (world.drag > 0) {
      for (const Vec2 velocity :
           {change.velocity_before, change.velocity_before + change.velocity}) {
        forces.allow(id, velocity * -body.mass, std::min(1.0, world.drag * most));
      }
    }
    if (world.deceleration > 0) {
      forces.allow_any_direction(id, body.mass * world.deceleration * most);
    }
    if (change.run != 0) forces.allow_motor(id);
    const double speeds = length(change.velocity) + pull * std::max(step, change.last_step);
    const Vec2 position = body.position;
    forces.tolerate(body.mass * (kImpulseError * speeds + scales_.settling_speed(body, position)));
  }
  ++samples_;
  double work = 0;
  if (const std::optional<IslandForces::Lack> lack = forces.solve(work)) {
    findings_.add(sample.time, party_text(lack->body) + ": no lawful impulses give its step, by " +
                                   lack->text("N s"));
  }
  allowance_.spend(work);
}

}  // namespace carom
