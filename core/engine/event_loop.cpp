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

HWY_FLATTEN bool run_events(const EventLoop& loop, double limit, const Goal goal) {
  const auto [state, responder, epoch_end, pace, work, takes_shortcuts] = loop;
  const Progress& progress = state.recorder().progress();
  Prediction next;
  for (RunState::Due due{}; (due = state.take_next(limit, next)) != RunState::Due::nothing;) {
    ++work;
    if (due == RunState::Due::event) {
      bool collided = takes_shortcuts && responder.take_shortcut(next);
      if (!collided) [[unlikely]] {
        collided = responder.respond(next);
        work += kGeneralWork;
      }
      double wanted_end = collided ? responder.sleep_due() : kInfinity;
      if (pace.is_batch_full(progress)) [[unlikely]] {
        const Pace::Batch batch = pace.close_batch(state, next);
        responder.note_pace(batch.duration);
        if (!batch.stalled) wanted_end = 0;
      }
      epoch_end.review(state, wanted_end);
    }
    if (epoch_end.pause() < limit || progress.listed >= goal.listed || work >= goal.work)
        [[unlikely]] {
      return false;
    }
  }
  return true;
}

}  // namespace
}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom {

HWY_EXPORT(run_events);

bool EventLoop::run(double limit, const Goal& goal) const {
  return HWY_DYNAMIC_DISPATCH(run_events)(*this, limit, goal);
}

}  // namespace carom
#endif
