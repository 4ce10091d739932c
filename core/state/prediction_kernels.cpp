#include "core/state/prediction_kernels.hpp"

#include "core/numbers/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/state/prediction_kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "core/geometry/disc_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {
namespace {

/// The acceleration of a disc in free fall, or a little more.
HWY_INLINE double most_acceleration(const DiscSpace& space) {
  return 2 * (std::abs(space.fall.x) + std::abs(space.fall.y));
}

template <bool Falls>
HWY_INLINE double skin_exit(const Predictor& predictor, Slot body, BodyState state) {
  const Neighbourhood& around = predictor.neighbours().neighbourhood(body);
  return predictor.bodies().now() + time_inside(state.position - around.centre, state.velocity,
                                                Falls ? most_acceleration(predictor.space()) : 0,
                                                around.skin);
}

template <class Search>
HWY_INLINE DiscContact earliest(const Search& search, double skin_exit) {
  return search.earliest(skin_exit, Target::skin_exit().code());
}

HWY_INLINE Prediction conclude(const Predictor& predictor, Slot body, DiscContact found) {
  if ((found.tied | found.passed_over) != 0 || found.offset <= predictor.bodies().now() ||
      predictor.neighbours().is_near_side(body)) [[unlikely]] {
    return predictor.complete(body, found);
  }
  return {found.offset, body, Target::from_code(found.code)};
}

template <bool Falls, bool Wraps>
HWY_INLINE Prediction predict_disc(const Predictor& predictor, Slot body) {
  const DiscSpace& space = predictor.space();
  const Line& line = predictor.bodies().line(body);
  const double now = predictor.bodies().now();
  const double age = now - line.since;
  BodyState state{line.position + line.velocity * age, line.velocity};
  if constexpr (Falls) {
    state.position += space.fall * (age * age);
    state.velocity += space.fall * (2 * age);
  }
  const double exit = skin_exit<Falls>(predictor, body, state);
  const DiscSearch<false, Falls, Wraps> search(space, line, predictor.neighbours().of(body), now);
  return conclude(predictor, body, earliest(search, exit));
}

template <bool Wraps>
HWY_FLATTEN Prediction predict(const Predictor& predictor, Slot body) {
  const Line& line = predictor.bodies().line(body);
  if (line.signed_radius > 0) return predict_disc<false, Wraps>(predictor, body);
  if (line.signed_radius < 0) return predict_disc<true, Wraps>(predictor, body);
  return predictor.predict(body);
}

template <bool Falls, bool Wraps>
HWY_INLINE bool predict_alike(const Predictor& predictor, EventQueue& queue, Slot a, Slot b) {
  const double now = predictor.bodies().now();
  const Line& first = predictor.bodies().line(a);
  const Line& second = predictor.bodies().line(b);
  assert(first.since == now && second.since == now);
  // The exits and both searches go before any result is needed, so that they overlap in the
  // processor.
  const double near =
      predictor.nearness(first.position, std::abs(first.signed_radius + second.signed_radius));
  const double a_exit = skin_exit<Falls>(predictor, a, {first.position, first.velocity});
  const double b_exit = skin_exit<Falls>(predictor, b, {second.position, second.velocity});
  using Search = DiscSearch<true, Falls, Wraps>;
  const Search around_a(predictor.space(), first, predictor.neighbours().of(a), now, b, near);
  const Search around_b(predictor.space(), second, predictor.neighbours().of(b), now, a, near);
  const DiscContact a_found = earliest(around_a, a_exit);
  const DiscContact b_found = earliest(around_b, b_exit);
  if (around_a.is_crowded() || around_b.is_crowded()) [[unlikely]] {
    return false;
  }
  const auto is_near_others = [&](Slot body, Slot partner, DiscContact found) {
    return (found.passed_over != 0 || predictor.neighbours().is_near_side(body)) &&
           predictor.is_near_others(body, partner, /*but_alike=*/true);
  };
  if (is_near_others(a, b, a_found) || is_near_others(b, a, b_found)) [[unlikely]] {
    return false;
  }
  queue.invalidate(a);
  queue.invalidate(b);
  const Prediction for_a = conclude(predictor, a, a_found);
  const Prediction for_b = conclude(predictor, b, b_found);
  queue.set(for_a);
  queue.set(for_b);
  return true;
}

template <bool Wraps>
HWY_FLATTEN bool predict_pair(const Predictor& predictor, EventQueue& queue, Slot a, Slot b) {
  return predictor.bodies().line(a).signed_radius > 0
             ? predict_alike<false, Wraps>(predictor, queue, a, b)
             : predict_alike<true, Wraps>(predictor, queue, a, b);
}

PredictionKernels chosen_kernels(Boundary boundary) {
  if (boundary == Boundary::wrap) return {&predict<true>, &predict_pair<true>};
  return {&predict<false>, &predict_pair<false>};
}

}  // namespace
}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom {

HWY_EXPORT(chosen_kernels);

PredictionKernels vector_kernels(Boundary boundary) {
  return HWY_DYNAMIC_DISPATCH(chosen_kernels)(boundary);
}

PredictionKernels general_kernels() {
  return {[](const Predictor& predictor, Slot body) { return predictor.predict(body); },
          [](const Predictor&, EventQueue&, Slot, Slot) { return false; }};
}

}  // namespace carom
#endif
