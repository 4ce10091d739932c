#include "core/trust/event_watch.hpp"

namespace carom {

void EventWatch::write(Stretch stretch) {
  const std::uint64_t earlier = stretch.progress.events - stretch.events.size();
  DoubleDouble start = stretch.epoch_start;
  auto epoch = stretch.epochs.begin();
  for (std::size_t index = passed_ - earlier; index < stretch.events.size(); ++index) {
    for (; epoch != stretch.epochs.end() && epoch->events_before <= index; ++epoch) {
      start = epoch->start;
    }
    listener_(stretch.events[index], time_at(start, stretch.events[index].offset));
  }
  passed_ = stretch.progress.events;
}

void EventWatch::catch_up(const Simulator& simulator) {
  if (simulator.progress().events > passed_) write(simulator.open_stretch());
}

}  // namespace carom
