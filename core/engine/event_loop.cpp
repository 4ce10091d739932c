// Highway compiles the loop once for each instruction set. It has no vectors of its own, but the
// shortcut that is inlined into it needs the processor's fused multiply-add.

#include "core/engine/event_loop.hpp"

#include "core/numbers/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/engine/event_loop.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {
namespace {

/// What the general law adds to the work of an event, in collisions of a gas.
constexpr std::uint64_t kGeneralWork = 6;

/// One turn of what no shortcut covers: an event, the next part of one, or a step of the piles.
HWY_NOINLINE void take_turn(const EventLoop& loop, const Prediction* event) {
  const auto [state, responder, epoch_end, pace, work, takes_shortcuts] = loop;
  if (event != nullptr) {
    responder.respond(*event);
  } else if (responder.is_busy()) {
    responder.go_on();
  } else {
    state.move_clock(responder.step_due());
    responder.step_piles();
  }
  work += kGeneralWork + responder.take_work();
}

HWY_NOINLINE void close_batch(const EventLoop& loop, const Prediction& latest, double step_due) {
  const Bodies& bodies = loop.state.bodies();
  const std::optional<double> end =
      loop.pace.close_batch(bodies, bodies.now(), loop.state.recorder().progress().events);
  loop.pace.require_progress(bodies, latest);
  if (end) loop.epoch_end.end_by(bodies.now(), step_due < kInfinity ? step_due : *end);
}

HWY_FLATTEN bool run_events(const EventLoop& loop, double limit, const Goal goal) {
  const auto [state, responder, epoch_end, pace, work, takes_shortcuts] = loop;
  const Progress& progress = state.recorder().progress();
  double step_due = responder.step_due();
  for (Prediction next = responder.latest();;) {
    const bool has_turn = responder.is_busy() || step_due <= state.bodies().now();
    const RunState::Due due =
        has_turn ? RunState::Due::nothing : state.take_next(std::min(limit, step_due), next);
    ++work;
    if (due != RunState::Due::upkeep) {
      double wanted_end = kInfinity;
      const bool is_event = due == RunState::Due::event;
      if (!(is_event && takes_shortcuts && responder.take_shortcut(next))) [[unlikely]] {
        // A step that is due as the epoch ends is the first thing in the next.
        if (!is_event && !responder.is_busy() &&
            !(step_due <= limit && step_due < epoch_end.offset())) {
          --work;
          return true;
        }
        take_turn(loop, is_event ? &next : nullptr);
        step_due = responder.step_due();
        next = responder.latest();
        if (responder.wants_epoch()) wanted_end = 0;
        if (!state.bodies().tallies().spent().empty()) limit = state.bodies().now();
      }
      if (progress.events >= pace.full_at()) [[unlikely]] {
        close_batch(loop, next, step_due);
      }
      if (!responder.is_busy()) epoch_end.review(state, wanted_end);
    }
    if (epoch_end.pause() < limit || progress.listed >= goal.listed || work >= goal.work)
        [[unlikely]] {
      return false;
    }
  }
}

}  // namespace
}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom {

HWY_EXPORT(run_events);

bool EventLoop::run(double limit, const Goal& goal) const {
  state.require_lists();
  return HWY_DYNAMIC_DISPATCH(run_events)(*this, limit, goal);
}

}  // namespace carom
#endif
