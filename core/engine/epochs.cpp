// The part of the engine that opens and closes epochs.

#include <algorithm>
#include <string>
#include <utility>

#include "core/engine/engine.hpp"
#include "core/errors.hpp"
#include "core/numbers/number_text.hpp"
#include "core/numbers/rough.hpp"
#include "core/parallel.hpp"
#include "core/schedule/spatial_order.hpp"

namespace carom {
namespace {

/// Up to this many solid bodies, testing all pairs is quicker than keeping lists.
constexpr std::ptrdiff_t kFewForLists = 24;

/// The least skin, over a typical radius.
constexpr double kLeastSkin = 0.2;

/// An epoch ends after this many events a body, so that a keyframe can follow.
constexpr std::uint64_t kBatchPerBody = 16;
constexpr std::uint64_t kLeastBatch = 4096;

/// The lists are made anew once the wear reaches this for each body.
constexpr std::uint64_t kWearPerBody = 256;

/// Beyond this, a product of four coordinates or speeds could overflow.
constexpr double kLargestNumber = 1e70;

std::unique_ptr<Dynamics> dynamics_for(const Stage& stage) {
  if (!stage.has_mutual_gravity()) return make_free_dynamics();
  const double tolerance = effective_tolerance(stage.scene());
  return stage.size() <= kFewBodies ? make_series_dynamics(tolerance)
                                    : make_field_dynamics(tolerance, stage.size());
}

/// Values that come `count` a body, from the order of indices into the order of slots.
std::vector<Vec2> by_slot(const std::vector<Vec2>& values, std::span<const BodyId> ids) {
  std::vector<Vec2> result(values.size());
  const std::size_t count = values.empty() ? 0 : values.size() / ids.size();
  for (std::size_t slot = 0; slot < ids.size(); ++slot) {
    for (std::size_t k = 0; k < count; ++k)
      result[slot * count + k] = values[ids[slot] * count + k];
  }
  return result;
}

}  // namespace

Simulator::Engine::Engine(std::shared_ptr<const Scene> scene, const Keyframe* keyframe,
                          ChunkSink* sink, SimulatorOptions options)
    : scene_(std::move(scene)),
      stage_(*scene_, Journal(sink, options.stretch_size, scene_->bodies.size(), keyframe)),
      neighbours_(
          scene_->world, kLeastSkin * stage_.typical_size(),
          options.all_pairs || std::ranges::count_if(scene_->bodies, is_solid) <= kFewForLists),
      detector_(stage_, neighbours_, agenda_, options.all_pairs),
      rules_(stage_, neighbours_),
      dynamics_(dynamics_for(stage_)),
      inputs_(scene_->inputs),
      batch_size_(std::max(kLeastBatch, kBatchPerBody * stage_.size())),
      pace_{.events_at = batch_size_},
      keyframe_written_(keyframe != nullptr),
      wear_(Goal::kNoLimit) {
  if (keyframe == nullptr) return;
  stage_.arcs.load(*keyframe);
  stage_.frame.start = keyframe->time;
  time_ = keyframe->progress.covers;
  Carry carry = Carry::loading(keyframe->carry);
  transfer(carry);
  carry.finish();
}

void Simulator::Engine::transfer(Carry& carry) {
  constexpr std::uint64_t kMostEvents = std::uint64_t{1} << 53;
  carry.transfer(elapsed_);
  carry.transfer(inputs_taken_, 0, inputs_.size());
  carry.transfer(pace_.since);
  carry.transfer(pace_.events_at, 0, kMostEvents);
  carry.transfer(pace_.stalled_events, 0, kMostEvents);
  dynamics_->transfer(carry);
  rules_.transfer(carry);
}

void Simulator::Engine::add_input(const Input& input) {
  if (!(input.time > time_ && input.time >= 0)) {
    throw InputError("found an input at t=" + number_text(input.time) +
                     ", expected one after t=" + number_text(time_) + ", which has been simulated");
  }
  if (input.body >= stage_.size() || scene_->bodies[input.body].fixed) {
    throw InputError("found an input for body " + std::to_string(input.body) +
                     ", expected a body that can move");
  }
  inputs_.insert(std::ranges::upper_bound(inputs_, input.time, {}, &Input::time), input);
}

BodyState Simulator::Engine::state(BodyId id) const {
  const double offset = epoch_open_ ? std::max(0.0, offset_at(stage_.frame.start, time_)) : 0;
  return stage_.arcs.state_at(stage_.slot_of(id), offset);
}

double Simulator::Engine::next_input_time() const {
  return inputs_taken_ < inputs_.size() ? inputs_[inputs_taken_].time : kInfinity;
}

Stop Simulator::Engine::advance(const Goal& goal) {
  try {
    return run_to(goal);
  } catch (const InputError&) {
    time_ = std::max(time_, just_before(time_at(stage_.frame.start, now_)));
    throw;
  }
}

Stop Simulator::Engine::run_to(const Goal& goal) {
  Goal rest = goal;
  Stop stop = Stop::until;
  while (rest.until > time_) {
    if (!epoch_open_) {
      if (round_up(stage_.frame.start) > rest.until) break;
      open_epoch();
    }
    // Every other goal becomes a time, so that the run always stops between two instants.
    const bool counted = stage_.journal.progress().listed >= rest.listed;
    if (counted || work_ >= rest.work) {
      const double instant = std::max(time_, time_at(stage_.frame.start, now_));
      if (counted || instant < goal.until) stop = counted ? Stop::listed : Stop::work;
      rest = {.until = std::min(rest.until, instant),
              .listed = counted ? Goal::kNoLimit : rest.listed};
    }
    const double input_time = next_input_time();
    const double input_offset = offset_at(stage_.frame.start, input_time);
    const bool at_input = input_offset <= end_ && input_time < kInfinity;
    const double end = at_input ? input_offset : end_;
    const double limit = offset_at(stage_.frame.start, rest.until);
    if (!run_events(std::min(end, limit), rest)) continue;
    if (end == kInfinity && limit == kInfinity) {
      time_ = std::max(time_, time_at(stage_.frame.start, now_));
      return Stop::idle;
    }
    if (at_input ? input_time > rest.until : end > limit) break;
    close_epoch(end, at_input);
  }
  time_ = std::max(time_, rest.until);
  return stop;
}

void Simulator::Engine::close_epoch(double offset, bool at_input) {
  const double input_time = next_input_time();
  while (at_input && next_input_time() == input_time) {
    rules_.take_input(inputs_[inputs_taken_++], offset);
  }
  stage_.changed.clear();
  stage_.arcs.close_epoch(offset);
  stage_.frame.start = at_input ? DoubleDouble{input_time, 0} : stage_.frame.start + offset;
  elapsed_ = offset;
  now_ = 0;
  epoch_open_ = false;
}

/// Takes the measure of the bodies' speeds. Returns how long an epoch may be before the rounding of
/// its times moves some body further than the rounding of its position does.
double Simulator::Engine::survey() {
  double rate = 0;  // The inverse of that length.
  double squares = 0;
  double fastest = 0;
  bool moves = false;
  const double coordinate = stage_.typical_coordinate();
  for (BodyId id = 0; id < stage_.size(); ++id) {
    const BodyId slot = stage_.slot_of(id);
    if (stage_.is_still(slot)) continue;
    const Line& line = stage_.arcs.line(slot);
    const double speed = max_norm(line.velocity);
    const double scale = std::max(coordinate, max_norm(line.position));
    if (!(speed < kLargestNumber && scale < kLargestNumber)) {
      throw InputError("the run cannot go past t=" + number_text(stage_.frame.start.high) +
                       ": body " + std::to_string(id) +
                       " is too far away or too fast to compute with");
    }
    const double pull = max_norm(stage_.pull(slot));
    rate = std::max({rate, speed / scale, pull > 0 ? std::sqrt(pull / (2 * scale)) : 0});
    squares += length_squared(line.velocity);
    fastest = std::max(fastest, speed);
    moves = true;
  }
  stage_.frame.typical_speed = moves ? std::sqrt(squares / stage_.size()) : 0;
  speed_limit_ = 4 * fastest;
  if (rate == 0 && !(moves && (stage_.has_mutual_gravity() || stage_.world().drag > 0)))
    return kInfinity;
  return std::min(1 / rate, 0x1p900);
}

void Simulator::Engine::refresh_neighbours() {
  if (wear_ < kWearPerBody * stage_.size()) return;
  if (neighbours_.lists_everyone() && wear_ != Goal::kNoLimit) return;
  wear_ = 0;
  std::vector<BodyId> order;
  if (stage_.is_plain() && !neighbours_.lists_everyone()) {
    order = spatial_order(stage_.arcs.lines());
    stage_.reorder(order);
  }
  rebuild_neighbours(order);
}

void Simulator::Engine::install(EpochPlan plan) {
  const std::size_t each = plan.terms.empty() ? 0 : plan.terms.size() / stage_.size();
  for (BodyId id = 0; id < stage_.size() && each > 1; ++id) {  // One term is an acceleration.
    stage_.require_finite(std::span(plan.terms).subspan(id * each, each), id, 0);
  }
  if (neighbours_.lists_everyone() || !stage_.is_plain()) {
    stage_.arcs.open_epoch(plan.kicks, plan.terms);
  } else {
    stage_.arcs.open_epoch(by_slot(plan.kicks, stage_.ids()), by_slot(plan.terms, stage_.ids()));
  }
  EpochFrame& frame = stage_.frame;
  frame.horizon = end_ = plan.horizon;
  frame.grid.span = plan.horizon < kInfinity ? power_of_two_above(plan.horizon) : 1;
  frame.curved = !plan.terms.empty() || rules_.steers();
  speed_limit_ = std::max(speed_limit_, 4 * stage_.typical_coordinate() / frame.grid.span) +
                 2 * max_norm(stage_.world().gravity) * frame.grid.span;
  work_ += 1 + plan.work + stage_.size() / 2;
  stage_.journal.add(Epoch{.elapsed = elapsed_,
                           .start = frame.start,
                           .kicks = std::move(plan.kicks),
                           .terms = std::move(plan.terms)});
}

void Simulator::Engine::open_epoch() {
  if (stage_.journal.wants_keyframe() && !keyframe_written_) {
    Keyframe keyframe = stage_.keyframe(stage_.frame.start);
    Carry carry = Carry::saving(keyframe.carry);
    transfer(carry);
    stage_.journal.add(std::move(keyframe));
  }
  keyframe_written_ = false;
  refresh_neighbours();
  const double longest = survey();
  install(longest < kInfinity ? dynamics_->plan(stage_, longest, elapsed_)
                              : EpochPlan{.horizon = longest});
  epoch_open_ = true;

  agenda_.reset(stage_.ids(), stage_.frame.horizon);
  rules_.open_epoch();
  if (longest == kInfinity) {
    if (!stage_.changed.empty()) end_ = 0;
    stage_.changed.clear();
    return;
  }
  detector_.open_epoch();
  is_gas_ =
      stage_.is_plain() && detector_.is_straight() && stage_.world().boundary != Boundary::wrap;
  review_changes();
  stage_.changed.clear();
  const auto appoint = [this](BodyId body) {
    if (!stage_.is_fixed(body)) agenda_.preset(body, next_event(body));
  };
  if (detector_.is_straight()) {
    parallel_for_each(stage_.size(), appoint);
  } else {
    for (BodyId body = 0; body < stage_.size(); ++body) appoint(body);
  }
}

}  // namespace carom
