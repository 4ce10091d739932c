#include "core/history/inputs.hpp"

#include <algorithm>
#include <array>
#include <iterator>

namespace carom {
namespace {

/// By `InputKind`.
constexpr std::array kEventsOfInputs{EventKind::kick,     EventKind::run, EventKind::jump,
                                     EventKind::velocity, EventKind::add, EventKind::remove};

}  // namespace

EventKind kind_of(InputKind kind) { return kEventsOfInputs.at(static_cast<std::size_t>(kind)); }

Input input_of(const Event& event, double time) {
  const auto kind = std::ranges::find(kEventsOfInputs, event.kind()) - kEventsOfInputs.begin();
  Input input{.time = time, .body = event.first, .kind = static_cast<InputKind>(kind)};
  if (const auto* kick = event.as<KickInput>()) input.kick = kick->velocity_change;
  if (const auto* run = event.as<RunInput>()) input.run = run->direction;
  if (const auto* set = event.as<VelocityInput>()) input.velocity = set->velocity;
  return input;
}

std::vector<Input> inputs_in(const Stretch& stretch) {
  std::vector<Input> inputs;
  DoubleDouble start = stretch.epoch_start;
  auto epoch = stretch.epochs.begin();
  for (std::size_t i = 0; i < stretch.events.size(); ++i) {
    for (; epoch != stretch.epochs.end() && epoch->events_before <= i; ++epoch)
      start = epoch->start;
    const Event& event = stretch.events[i];
    if (is_input(event.kind())) inputs.push_back(input_of(event, time_at(start, event.offset)));
  }
  return inputs;
}

std::vector<Input> with_live_inputs(std::span<const Input> script,
                                    std::span<const Input> recorded) {
  std::vector<Input> live;
  auto next = script.begin();
  for (const Input& input : recorded) {
    next = std::ranges::lower_bound(next, script.end(), input.time, {}, &Input::time);
    const auto later = std::ranges::upper_bound(next, script.end(), input.time, {}, &Input::time);
    if (const auto match = std::find(next, later, input); match != later) {
      next = match + 1;
    } else {
      live.push_back(input);
    }
  }
  std::vector<Input> all;
  std::ranges::merge(script, live, std::back_inserter(all), {}, &Input::time, &Input::time);
  return all;
}

}  // namespace carom
