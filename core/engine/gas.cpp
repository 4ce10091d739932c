#include "core/engine/gas.hpp"

#include "core/numbers/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/engine/gas.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "core/contact/line_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {
namespace {

template <bool Fresh>
HWY_INLINE LineSearch<Fresh> search(const Gas& gas, BodyId body) {
  const Line* const lines = gas.stage.arcs.lines().data();
  return {lines[body], lines, gas.neighbours.of(body), gas.stage.frame.grid};
}

/// Leaves walls, ties and contacts that are due at once to the detector.
template <bool Fresh>
HWY_INLINE Forecast conclude(const Gas& gas, BodyId body, double now,
                             const LineSearch<Fresh>& pairs, double leaves_at) {
  const EarliestLine next = pairs.earliest(leaves_at, kLeavesSkin);
  if (next.tied || next.offset <= now || gas.neighbours.near_wall(body)) [[unlikely]] {
    return gas.detector.conclude_on_line(body, now, leaves_at, next);
  }
  return {next.offset, next.other};
}

HWY_FLATTEN Forecast next_event(const Gas& gas, BodyId body, double now) {
  const double leaves_at =
      skin_exit_on_line(gas.stage.arcs.line(body), gas.neighbours.home(body), now);
  return conclude(gas, body, now, search<false>(gas, body), leaves_at);
}

HWY_FLATTEN double bounce(const Gas& gas, BodyId a, BodyId b, double now) {
  Stage& stage = gas.stage;
  stage.arcs.advance_line(a, now);
  stage.arcs.advance_line(b, now);
  const Line& first = stage.arcs.line(a);
  const Line& second = stage.arcs.line(b);
  const Vec2 apart = second.position - first.position;
  double push = -2 * dot(apart, second.velocity - first.velocity) / length_squared(apart);
  if (approaching(apart, first.velocity, second.velocity)) [[likely]] {
    stage.arcs.bounce(a, b, push);
  } else {
    push = 0;
  }
  // Both searches go before either result is needed, so that they overlap in the processor.
  const LineSearch<true> around_a = search<true>(gas, a);
  const LineSearch<true> around_b = search<true>(gas, b);
  const double a_exit = skin_exit(first.position, first.velocity, gas.neighbours.home(a), now);
  const double b_exit = skin_exit(second.position, second.velocity, gas.neighbours.home(b), now);
  const double fastest = std::max(max_norm(first.velocity), max_norm(second.velocity));
  const Forecast for_a = conclude(gas, a, now, around_a, a_exit);
  const Forecast for_b = conclude(gas, b, now, around_b, b_exit);
  stage.journal.add_bounce(now, stage.ids()[a], stage.ids()[b], push);
  gas.agenda.mark_changed(a);
  gas.agenda.mark_changed(b);
  gas.agenda.set(a, for_a);
  gas.agenda.set(b, for_b);
  return fastest;
}

GasKernels chosen_kernels() { return {&next_event, &bounce}; }

}  // namespace
}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom {

HWY_EXPORT(chosen_kernels);

GasKernels gas_kernels() { return HWY_DYNAMIC_DISPATCH(chosen_kernels)(); }

}  // namespace carom
#endif
