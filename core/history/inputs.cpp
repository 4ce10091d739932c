#include "core/history/inputs.hpp"

namespace carom {
namespace {

Input input_of(const Event& event, double time) {
  Input input{.time = time, .body = event.first};
  if (const auto* kick = event.as<KickInput>()) {
    input.kick = kick->velocity_change;
  } else if (const auto* run = event.as<RunInput>()) {
    input.kind = InputKind::run;
    input.run = run->direction;
  } else {
    input.kind = InputKind::jump;
  }
  return input;
}

}  // namespace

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

}  // namespace carom
