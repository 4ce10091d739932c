#include "core/engine/engine.hpp"

#include <algorithm>
#include <cassert>
#include <set>
#include <string>
#include <utility>

#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

#ifdef NDEBUG
constexpr bool kAlwaysValidates = false;
#else
constexpr bool kAlwaysValidates = true;
#endif

/// A run that has done the work it was asked for does at most this much more to finish an instant.
constexpr std::uint64_t kLongInstant = 1U << 18;

AnyIntegrator integrator_for(const Bodies& bodies, const SimulatorOptions& options) {
  if (!bodies.has_mutual_gravity()) return AnyIntegrator(make_free_integrator());
  return AnyIntegrator(make_gravity_integrator(
      bodies, effective_tolerance(bodies.world(), bodies.size()), options.gravity_method));
}

}  // namespace

Simulator::Engine::Engine(std::shared_ptr<const Scene> scene, const Keyframe* keyframe,
                          ChunkSink* sink, SimulatorOptions options)
    : scene_(std::move(scene)),
      options_(options),
      state_(*scene_, keyframe, Recorder(sink, options.stretch_size, keyframe), options.all_pairs),
      responder_(state_),
      integrator_(integrator_for(state_.bodies(), options)),
      pace_(state_.bodies().size()),
      parallel_(state_.bodies().size(), options.split),
      inputs_(scene_->inputs) {
  if (keyframe != nullptr) time_ = keyframe->progress.covers;
}

void Simulator::Engine::take_over(double elapsed) {
  past_.elapsed = elapsed;
  inputs_.skip_to(time_);
  pace_.pass_over(recorder().progress().events);
}

void Simulator::Engine::resume(const Keyframe& keyframe) {
  owes_keyframe_ = false;
  Archive archive = Archive::loading(keyframe.engine_state);
  transfer(archive);
  archive.finish();
}

void Simulator::Engine::transfer(Archive& archive) {
  archive.transfer(past_.elapsed);
  archive.transfer(past_.events, 0, std::uint64_t{1} << 53);
  inputs_.transfer(archive);
  pace_.transfer(archive);
  integrator_->transfer(archive);
  responder_.transfer(archive);
}

void Simulator::Engine::add_input(const Input& input) {
  if (!(input.time > time_ && input.time >= 0)) {
    throw InputError("found an input at t=" + number_text(input.time) +
                     ", expected one after t=" + number_text(time_) + ", which has been simulated");
  }
  if (input.body >= scene_->bodies.size() || scene_->bodies[input.body].fixed) {
    throw InputError("found an input for body " + std::to_string(input.body) +
                     ", expected a body that can move");
  }
  inputs_.add(input);
}

void Simulator::Engine::give(const Input& input) {
  assert(input.time == time_ && takes_inputs());
  if (take(input)) inputs_.count_live();
}

/// Applies an input at `time_`. False if its body has vanished.
bool Simulator::Engine::take(const Input& input) {
  if (input.kind != InputKind::add && !is_present(input.body)) return false;
  if (!epoch_open_) open_epoch();
  state_.require_lists();
  state_.move_clock(std::max(bodies().now(), offset()));
  inputs_at_ = time_;
  has_open_inputs_ = true;
  if (input.kind == InputKind::add) {
    prepare_to_recast();
    is_rescaled_ |= responder_.add(input.body);
  } else if (input.kind == InputKind::remove) {
    prepare_to_recast();
    responder_.remove(bodies().slot_of(input.body), {});
  } else {
    responder_.take_input(input);
  }
  ++work_;
  return true;
}

void Simulator::Engine::remove_spent() {
  prepare_to_recast();
  const std::set<BodyId>& spent = bodies().tallies().spent();
  while (!spent.empty()) responder_.remove(bodies().slot_of(*spent.begin()), {.is_input = false});
  follow_up();
}

/// Before a body joins the world or leaves it. The gravity that the velocities are owed is that of
/// the bodies so far, so an epoch of no length gives it to them first.
void Simulator::Engine::prepare_to_recast() {
  if (integrator_->owes_kicks()) {
    assert(!is_recast_);
    close_epoch();
    state_.open_epoch({.elapsed = past_.elapsed,
                       .kicks = integrator_->owed_kicks(bodies(), past_.elapsed),
                       .compensated = bodies().arcs().is_compensated()},
                      kInfinity, {});
    events_passed_ = recorder().progress().events;
    epoch_open_ = true;
  }
  is_recast_ = bodies().world().gravity_constant > 0;
}

/// After changes from outside. They concern only their neighbours, but for mutual gravity.
void Simulator::Engine::follow_up() {
  if (bodies().world().gravity_constant > 0 || is_rescaled_ || epoch_end_.is_outrun(state_)) {
    close_epoch();
  } else {
    responder_.follow_up();
  }
}

double Simulator::Engine::offset() const {
  return epoch_open_ ? std::max(0.0, offset_at(epoch_start(), time_)) : 0;
}

double Simulator::Engine::latest_event_time() const {
  return time_at(epoch_start(), state_.bodies().now());
}

/// After an input, exactly its time.
DoubleDouble Simulator::Engine::now() const {
  return has_open_inputs_ ? DoubleDouble{inputs_at_, 0} : epoch_start() + bodies().now();
}

Stop Simulator::Engine::advance(const Goal& goal) {
  try {
    while (true) {
      if (has_open_inputs_ && goal.until >= time_) {
        follow_up();
        has_open_inputs_ = false;
        time_ = just_before(time_);
      }
      const double next = inputs_.next_time();
      const Stop stop = run_to({std::min(goal.until, next), goal.listed, goal.work});
      if (time_ < next || next == kInfinity) return stop;
      while (inputs_.next_time() == next) {
        const bool is_live = !inputs_.is_next_scripted();
        if (take(inputs_.take()) && is_live) inputs_.count_live();
      }
      inputs_at_ = next;
      if (!has_open_inputs_ && stop != Stop::until) return stop;
    }
  } catch (const InputError&) {
    time_ = std::max(time_, just_before(latest_event_time()));
    throw;
  }
}

Stop Simulator::Engine::run_to(const Goal& goal) {
  const EventLoop loop{state_, responder_, epoch_end_, pace_, work_, !options_.all_pairs};
  Goal rest = goal;
  Stop stop = Stop::until;
  bool is_finishing = false;
  while (rest.until > time_) {
    const std::uint64_t grace = epoch_open_ ? 0 : parallel_.grace(bodies());
    if (!epoch_open_) {
      if (round_up(epoch_start()) > rest.until) break;
      open_epoch();
    }
    // Every other goal becomes a time, so that the run always stops between two instants.
    const bool counted = recorder().progress().listed >= rest.listed;
    const bool worked = work_ >= rest.work && work_ - rest.work >= grace;
    if (counted || worked) {
      const double instant = std::max(time_, latest_event_time());
      if (counted || instant < goal.until) stop = counted ? Stop::listed : Stop::work;
      if (worked && is_finishing) {  // That instant is too long to wait for.
        time_ = std::max(time_, just_before(latest_event_time()));
        return Stop::work;
      }
      is_finishing |= worked;
      rest = {.until = std::min(rest.until, instant),
              .listed = counted ? Goal::kNoLimit : rest.listed,
              .work = worked ? work_ + kLongInstant : rest.work};
    }
    const double limit = offset_at(epoch_start(), rest.until);
    const double pause = epoch_end_.pause();
    const std::set<BodyId>& spent = bodies().tallies().spent();
    if (!parallel_.run(loop, spent.empty() ? std::min(pause, limit) : bodies().now(), rest))
      continue;
    if (!spent.empty()) {
      remove_spent();
      continue;
    }
    if (epoch_end_.pause() != pause) continue;  // An event at the very limit has moved it.
    const double end = epoch_end_.offset();
    if (pause < end && pause <= limit) {
      renew_arcs(pause);
      continue;
    }
    if (kAlwaysValidates || options_.validates) state_.validate();
    if (end == kInfinity && limit == kInfinity) {
      time_ = std::max(time_, latest_event_time());
      return Stop::idle;
    }
    if (end > limit) break;
    state_.move_clock(end);
    close_epoch();
  }
  time_ = std::max(time_, rest.until);
  return stop;
}

void Simulator::Engine::open_epoch() {
  if (recorder().wants_keyframe(std::exchange(owes_keyframe_, false), bodies().size())) {
    std::vector<double> engine_state;
    Archive archive = Archive::saving(engine_state);
    transfer(archive);
    state_.record_keyframe(std::move(engine_state));
  }
  const double longest = state_.survey();
  // Leapfrog would otherwise owe the kicks of all the time at rest.
  if (longest == kInfinity) integrator_ = integrator_for(state_.bodies(), options_);
  EpochPlan plan = longest < kInfinity
                       ? integrator_->plan(state_.bodies(), longest, past_, responder_.needs())
                       : EpochPlan{.horizon = longest};
  const auto terms_each =
      static_cast<std::uint32_t>(plan.terms.size() / std::max(bodies().size(), 1U));
  state_.open_epoch({.elapsed = past_.elapsed,
                     .kicks = std::move(plan.kicks),
                     .terms = std::move(plan.terms),
                     .terms_each = terms_each,
                     .compensated = plan.compensated},
                    plan.horizon, plan.expiries);
  for (const RenewedArc& arc : plan.renewals) state_.apply(arc);
  pace_.pass_over(plan.renewals.size());
  events_passed_ = recorder().progress().events;
  work_ += 1 + plan.work + bodies().awake().size() / 2;
  epoch_open_ = true;
  responder_.open_epoch(std::move(plan.attraction));
  epoch_end_.open(state_, plan.heeds_changes ? &integrator_ : nullptr);
}

void Simulator::Engine::renew_arcs(double offset) {
  state_.move_clock(offset);
  const Renewals renewals = integrator_->renew(state_.bodies());
  for (const RenewedArc& arc : renewals.arcs) state_.apply(arc);
  for (const Slot body : renewals.held) responder_.unsettle(body);
  work_ += renewals.work;
  events_passed_ += renewals.arcs.size();
  pace_.pass_over(renewals.arcs.size());
  epoch_end_.review_renewals(state_, !renewals.arcs.empty() || !renewals.held.empty());
}

void Simulator::Engine::close_epoch() {
  past_ = {bodies().now(), recorder().progress().events - events_passed_};
  responder_.close_epoch();
  state_.close_epoch(now());
  epoch_open_ = is_rescaled_ = false;
  if (std::exchange(is_recast_, false)) integrator_ = integrator_for(bodies(), options_);
}

}  // namespace carom
