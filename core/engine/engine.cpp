#include "core/engine/engine.hpp"

#include <algorithm>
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

std::unique_ptr<Integrator> integrator_for(const Bodies& bodies, const SimulatorOptions& options) {
  if (!bodies.has_mutual_gravity()) return make_free_integrator();
  return make_gravity_integrator(bodies.scene(), effective_tolerance(bodies.scene()),
                                 options.gravity_method);
}

}  // namespace

Simulator::Engine::Engine(std::shared_ptr<const Scene> scene, const Keyframe* keyframe,
                          ChunkSink* sink, SimulatorOptions options)
    : scene_(std::move(scene)),
      options_(options),
      state_(*scene_, keyframe,
             Recorder(sink, options.stretch_size, scene_->bodies.size(), keyframe),
             options.all_pairs),
      responder_(state_),
      integrator_(integrator_for(state_.bodies(), options)),
      pace_(state_.bodies().size()),
      inputs_(scene_->inputs) {
  if (keyframe != nullptr) time_ = keyframe->progress.covers;
}

void Simulator::Engine::take_over(double elapsed) {
  past_.elapsed = elapsed;
  inputs_taken_ = std::ranges::upper_bound(inputs_, time_, {}, &Input::time) - inputs_.begin();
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
  archive.transfer(inputs_taken_, 0, inputs_.size());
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
  inputs_.insert(std::ranges::upper_bound(inputs_, input.time, {}, &Input::time), input);
}

BodyState Simulator::Engine::state(BodyId id) const {
  const double offset = epoch_open_ ? std::max(0.0, offset_at(epoch_start(), time_)) : 0;
  return state_.bodies().arcs().state_at(state_.bodies().slot_of(id), offset);
}

double Simulator::Engine::latest_event_time() const {
  return time_at(epoch_start(), state_.bodies().now());
}

double Simulator::Engine::next_input_time() const {
  return inputs_taken_ < inputs_.size() ? inputs_[inputs_taken_].time : kInfinity;
}

Stop Simulator::Engine::advance(const Goal& goal) {
  try {
    return run_to(goal);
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
    if (!epoch_open_) {
      if (round_up(epoch_start()) > rest.until) break;
      open_epoch();
    }
    // Every other goal becomes a time, so that the run always stops between two instants.
    const bool counted = recorder().progress().listed >= rest.listed;
    if (counted || work_ >= rest.work) {
      const double instant = std::max(time_, latest_event_time());
      if (counted || instant < goal.until) stop = counted ? Stop::listed : Stop::work;
      if (work_ >= rest.work && is_finishing) {  // That instant is too long to wait for.
        time_ = std::max(time_, just_before(latest_event_time()));
        return Stop::work;
      }
      is_finishing |= work_ >= rest.work;
      rest = {.until = std::min(rest.until, instant),
              .listed = counted ? Goal::kNoLimit : rest.listed,
              .work = work_ >= rest.work ? work_ + kLongInstant : rest.work};
    }
    const EpochEnd::Verdict end = epoch_end_.verdict(epoch_start(), next_input_time());
    const double limit = offset_at(epoch_start(), rest.until);
    const double pause = epoch_end_.pause();
    if (!loop.run(std::min({end.offset, pause, limit}), rest)) continue;
    if (epoch_end_.pause() != pause) continue;  // An event at the very limit has moved it.
    if (pause < end.offset && pause <= limit) {
      renew_arcs(pause);
      continue;
    }
    if (kAlwaysValidates || options_.validates) state_.validate();
    if (end.offset == kInfinity && limit == kInfinity) {
      time_ = std::max(time_, latest_event_time());
      return Stop::idle;
    }
    if (end.at_input ? next_input_time() > rest.until : end.offset > limit) break;
    close_epoch(end);
  }
  time_ = std::max(time_, rest.until);
  return stop;
}

void Simulator::Engine::open_epoch() {
  if (recorder().wants_keyframe(std::exchange(owes_keyframe_, false))) {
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
  state_.open_epoch({.elapsed = past_.elapsed,
                     .kicks = std::move(plan.kicks),
                     .terms = std::move(plan.terms),
                     .compensated = plan.compensated},
                    plan.horizon, plan.expiries);
  events_passed_ = recorder().progress().events;
  work_ += 1 + plan.work + state_.bodies().size() / 2;
  epoch_open_ = true;
  responder_.open_epoch(std::move(plan.attraction));
  epoch_end_.open(state_, plan.heeds_changes ? integrator_.get() : nullptr);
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

void Simulator::Engine::close_epoch(EpochEnd::Verdict end) {
  const double input_time = next_input_time();
  state_.move_clock(end.offset);
  while (end.at_input && next_input_time() == input_time) {
    responder_.take_input(inputs_[inputs_taken_++]);
  }
  responder_.close_epoch();
  state_.close_epoch(end.at_input ? DoubleDouble{input_time, 0} : epoch_start() + end.offset);
  past_ = {end.offset, recorder().progress().events - events_passed_};
  epoch_open_ = false;
}

}  // namespace carom
