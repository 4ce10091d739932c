#include "core/contact/line_contact.hpp"

#include "core/gravity/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/contact/line_contact.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE

EarliestLine earliest_line(const Line& own, const Line* lines, std::span<const BodyId> others,
                           TimeGrid grid) {
  EarliestLine best;
  for (std::uint32_t k = 0; k < others.size(); ++k) {
    const double offset = line_contact(own, lines[others[k]], grid);
    if (offset <= best.offset && offset < kInfinity) best = {offset, k, offset == best.offset};
  }
  return best;
}

#else

using Tag = hn::CappedTag<double, kLineBatch>;
using Lanes = hn::Vec<Tag>;

/// Two adjacent numbers from each of every other disc.
template <class D>
HWY_INLINE hn::Vec<D> load_alternate(D tag, const Line* lines, const BodyId* ids,
                                     std::size_t field) {
  if constexpr (hn::MaxLanes(D{}) == 2) {
    return hn::Load(tag, reinterpret_cast<const double*>(lines + *ids) + field);
  } else {
    const hn::Half<D> half;
    return hn::Combine(tag, load_alternate(half, lines, ids + hn::MaxLanes(half), field),
                       load_alternate(half, lines, ids, field));
  }
}

/// Turns two adjacent numbers of each disc into a vector of each. It beats gathering.
HWY_INLINE void load_columns(const Line* lines, const BodyId* ids, std::size_t byte, Lanes& first,
                             Lanes& second) {
  const Tag tag;
  const Lanes even = load_alternate(tag, lines, ids, byte / sizeof(double));
  const Lanes odd = load_alternate(tag, lines, ids + 1, byte / sizeof(double));
  first = hn::InterleaveLower(tag, even, odd);
  second = hn::InterleaveUpper(tag, even, odd);
}

/// `line_contact`, operation for operation, without its care for contacts that are due at once.
HWY_INLINE Lanes contact_offsets(const Line& own, const Line* lines, const BodyId* ids,
                                 TimeGrid grid) {
  const Tag tag;
  Lanes x, y, vx, vy, since, radius;
  load_columns(lines, ids, offsetof(Line, position), x, y);
  load_columns(lines, ids, offsetof(Line, velocity), vx, vy);
  load_columns(lines, ids, offsetof(Line, since), since, radius);
  const Lanes own_vx = hn::Set(tag, own.velocity.x);
  const Lanes own_vy = hn::Set(tag, own.velocity.y);
  const Lanes own_since = hn::Set(tag, own.since);
  const Lanes start = hn::Max(own_since, since);
  const Lanes lag = start - since;
  const Lanes own_lag = start - own_since;
  const Lanes dx = (x - hn::Set(tag, own.position.x)) + (vx * lag - own_vx * own_lag);
  const Lanes dy = (y - hn::Set(tag, own.position.y)) + (vy * lag - own_vy * own_lag);
  const Lanes ux = vx - own_vx;
  const Lanes uy = vy - own_vy;
  const Lanes closing = dx * ux + dy * uy;
  const Lanes reach = hn::Set(tag, own.radius) + radius;
  const Lanes reach_squared = reach * reach;
  const Lanes miss = dx * uy - dy * ux;
  const Lanes discriminant = (ux * ux + uy * uy) * reach_squared - miss * miss;
  const Lanes wait = ((dx * dx + dy * dy) - reach_squared) / (hn::Sqrt(discriminant) - closing);
  const Lanes span = hn::Set(tag, grid.span);
  const auto hits = hn::And(closing<hn::Zero(tag), discriminant> hn::Zero(tag));
  return hn::IfThenElse(hits, ((start + wait) + span) - span, hn::Set(tag, kInfinity));
}

EarliestLine earliest_line(const Line& own, const Line* lines, std::span<const BodyId> others,
                           TimeGrid grid) {
  const Tag tag;
  constexpr std::size_t kWidth = hn::MaxLanes(tag);
  Lanes best = hn::Set(tag, kInfinity);
  Lanes runner_up = best;
  Lanes index = hn::Iota(tag, 0);
  Lanes best_index = index;
  for (std::size_t k = 0; k < others.size(); k += kWidth) {
    const Lanes offsets = contact_offsets(own, lines, others.data() + k, grid);
    runner_up = hn::Min(runner_up, hn::Max(best, offsets));
    best_index = hn::IfThenElse(offsets < best, index, best_index);
    best = hn::Min(best, offsets);
    index = index + hn::Set(tag, kWidth);
  }
  const Lanes least = hn::MinOfLanes(tag, best);
  const auto winners = hn::And(best == least, best < hn::Set(tag, kInfinity));
  const double winner = hn::GetLane(hn::MaxOfLanes(tag, hn::IfThenElseZero(winners, best_index)));
  return {
      hn::GetLane(least), static_cast<std::uint32_t>(static_cast<int>(winner)),
      hn::CountTrue(tag, winners) + hn::CountTrue(tag, hn::And(winners, runner_up == least)) > 1};
}

#endif

HWY_FLATTEN double bounce(Arcs& arcs, BodyId a, BodyId b, double offset) {
  arcs.advance_line(a, offset);
  arcs.advance_line(b, offset);
  const Line& first = arcs.line(a);
  const Line& second = arcs.line(b);
  const Vec2 apart = second.position - first.position;
  if (!approaching(apart, first.velocity, second.velocity)) return 0;
  const double push = -2 * dot(apart, second.velocity - first.velocity) / length_squared(apart);
  arcs.bounce(a, b, push);
  return push;
}

LineKernels chosen_kernels() { return {&earliest_line, &bounce}; }

}  // namespace
}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom {

HWY_EXPORT(chosen_kernels);

LineKernels line_kernels() { return HWY_DYNAMIC_DISPATCH(chosen_kernels)(); }

}  // namespace carom
#endif
