#include "core/history/pair_batch.hpp"

#include "core/numbers/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/history/pair_batch.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "core/numbers/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {
namespace {

static_assert(PairBatch::kCapacity % kLanes == 0);

/// One axis of some bodies' lines.
struct Motion {
  Lanes position;
  Lanes velocity;
};

/// How the second stands to the first, at the later start of their arcs. `period` is 0 unless the
/// world wraps.
HWY_INLINE Motion relative(Motion a, Lanes a_age, Motion b, Lanes b_age, Lanes term,
                           double period) {
  Lanes between = b.position - a.position;
  if (period > 0) {
    const Lanes size = hn::Set(LaneTag(), period);
    between = hn::IfThenElse(hn::Gt(hn::Abs(between + between), size),
                             between - hn::CopySignToAbs(size, between), between);
  }
  const Lanes a_gain = term * a_age;
  const Lanes b_gain = term * b_age;
  return {between + ((b.velocity + b_gain) * b_age - (a.velocity + a_gain) * a_age),
          (b.velocity + (b_gain + b_gain)) - (a.velocity + (a_gain + a_gain))};
}

void imply_meetings(const World& world, const Arcs& arcs, double span, PairBatch& batch) {
  const LaneTag tag;
  const Vec2 period = world.boundary == Boundary::wrap ? world.size : Vec2{};
  HWY_ALIGN std::array<std::array<double, PairBatch::kCapacity>, 2> terms{};
  for (std::size_t k = 0; k < batch.size && arcs.has_terms(); ++k) {
    const std::span<const Vec2> own = arcs.terms(batch.firsts[k]);
    if (own.empty()) continue;
    terms[0][k] = own[0].x;
    terms[1][k] = own[0].y;
  }
  const Line* const lines = arcs.lines().data();
  for (std::size_t k = 0; k < batch.size; k += kLanes) {
    const auto [ax, ay, aux, auy, a_since, a_radius] = load_columns<6>(lines, &batch.firsts[k]);
    const auto [bx, by, bux, buy, b_since, b_radius] = load_columns<6>(lines, &batch.seconds[k]);
    const Lanes start = hn::Max(a_since, b_since);
    const Lanes a_age = start - a_since;
    const Lanes b_age = start - b_since;
    const auto [dx, ux] =
        relative({ax, aux}, a_age, {bx, bux}, b_age, hn::Load(tag, &terms[0][k]), period.x);
    const auto [dy, uy] =
        relative({ay, auy}, a_age, {by, buy}, b_age, hn::Load(tag, &terms[1][k]), period.y);
    const Lanes reach = a_radius + b_radius;
    const Lanes closing = dx * ux + dy * uy;
    const Lanes miss = dx * uy - dy * ux;
    const Lanes discriminant = (ux * ux + uy * uy) * (reach * reach) - miss * miss;
    const Lanes wait = ((dx * dx + dy * dy) - reach * reach) / (hn::Sqrt(discriminant) - closing);
    const auto meets = hn::And(hn::Lt(closing, hn::Zero(tag)), hn::Gt(discriminant, hn::Zero(tag)));
    const Lanes offset = ((start + wait) + hn::Set(tag, span)) - hn::Set(tag, span);
    hn::Store(hn::IfThenElse(meets, offset, hn::Set(tag, kInfinity)), tag, &batch.offsets[k]);
  }
}

// This has no vectors of its own, but is three times as fast with the processor's fused
// multiply-add.
HWY_FLATTEN void advance_all(Arcs& arcs, const PairBatch& batch) {
  for (std::size_t k = 0; k < batch.size; ++k) {
    arcs.advance(batch.firsts[k], batch.offsets[k]);
    if (arcs.mass(batch.seconds[k]) < kInfinity) arcs.advance(batch.seconds[k], batch.offsets[k]);
  }
}

}  // namespace
}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom {

HWY_EXPORT(imply_meetings);
HWY_EXPORT(advance_all);

void imply_meetings(const World& world, const Arcs& arcs, double span, PairBatch& batch) {
  HWY_DYNAMIC_DISPATCH(imply_meetings)(world, arcs, span, batch);
}

void advance_all(Arcs& arcs, const PairBatch& batch) {
  HWY_DYNAMIC_DISPATCH(advance_all)(arcs, batch);
}

}  // namespace carom
#endif
