// `line_contact` a vector at a time. Highway includes this once for each instruction set, so its
// guard toggles.
#if defined(CAROM_CONTACT_LINE_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_CONTACT_LINE_LANES
#undef CAROM_CONTACT_LINE_LANES
#else
#define CAROM_CONTACT_LINE_LANES
#endif

#include <array>
#include <bit>
#include <cstddef>

#include "core/contact/line_contact.hpp"
#include "core/numbers/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {

static_assert(kLineBatch % kLanes == 0 && std::uint64_t{kMaxBodies} * sizeof(Line) <= 1ULL << 32);

/// `earliest_line` in two steps, so that other work can go on while the roots are taken.
/// A `Fresh` disc has a `since` that none of the others' is above.
template <bool Fresh>
class LineSearch {
 public:
  HWY_INLINE LineSearch(const Line& own, const Line* lines, std::span<const BodyId> others,
                        TimeGrid grid)
      : best_(offsets(own, lines, others.data(), others.size(), grid)),
        runner_up_(hn::Set(LaneTag(), kInfinity)),
        best_ids_(widened(others.data())) {
    for (std::size_t k = kLanes; k < others.size(); k += kLanes) {
      const Lanes next = offsets(own, lines, &others[k], others.size() - k, grid);
      runner_up_ = hn::Min(runner_up_, hn::Max(best_, next));
      best_ids_ = hn::IfThenElse(hn::RebindMask(IdTag(), hn::Lt(next, best_)), widened(&others[k]),
                                 best_ids_);
      best_ = hn::Min(best_, next);
    }
  }

  /// The earliest contact, or `nobody` at `deadline` if there is none by then. It has no branch.
  [[nodiscard]] HWY_INLINE EarliestLine earliest(double deadline, BodyId nobody) const {
    std::array<std::uint64_t, kLanes + 1> ids;
    hn::StoreU(best_ids_, IdTag(), ids.data());
    ids.back() = nobody;
    const Lanes least = hn::MinOfLanes(LaneTag(), hn::Min(best_, hn::Set(LaneTag(), deadline)));
    const unsigned winners = bits_of(hn::Eq(best_, least));
    const unsigned ties = (winners & (winners - 1)) | bits_of(hn::Eq(runner_up_, least));
    return {hn::GetLane(least), static_cast<BodyId>(ids[std::countr_zero(winners | 1U << kLanes)]),
            ties != 0};
  }

 private:
  using IdTag = hn::RebindToUnsigned<LaneTag>;

  static HWY_INLINE hn::Vec<IdTag> widened(const BodyId* ids) {
    return hn::PromoteTo(IdTag(), hn::LoadU(hn::Rebind<BodyId, LaneTag>(), ids));
  }

  /// `line_contact`, operation for operation, without its care for contacts that are due at once.
  /// Lanes from `count` on are infinite.
  static HWY_INLINE Lanes offsets(const Line& own, const Line* lines, const BodyId* ids,
                                  std::size_t count, TimeGrid grid) {
    const LaneTag tag;
    Lanes x, y, vx, vy, since, radius;
    load_columns<Line>(&lines->position.x, ids, x, y);
    load_columns<Line>(&lines->velocity.x, ids, vx, vy);
    load_columns<Line>(&lines->since, ids, since, radius);
    const Lanes own_vx = hn::Set(tag, own.velocity.x);
    const Lanes own_vy = hn::Set(tag, own.velocity.y);
    const Lanes own_since = hn::Set(tag, own.since);
    const Lanes start = Fresh ? own_since : hn::Max(own_since, since);
    Lanes drift_x = vx * (start - since);
    Lanes drift_y = vy * (start - since);
    if constexpr (!Fresh) {
      drift_x = drift_x - own_vx * (start - own_since);
      drift_y = drift_y - own_vy * (start - own_since);
    }
    const Lanes dx = (x - hn::Set(tag, own.position.x)) + drift_x;
    const Lanes dy = (y - hn::Set(tag, own.position.y)) + drift_y;
    const Lanes ux = vx - own_vx;
    const Lanes uy = vy - own_vy;
    const Lanes closing = dx * ux + dy * uy;
    const Lanes reach = hn::Set(tag, own.radius) + radius;
    const Lanes reach_squared = reach * reach;
    const Lanes miss = dx * uy - dy * ux;
    const Lanes discriminant = (ux * ux + uy * uy) * reach_squared - miss * miss;
    const Lanes wait = ((dx * dx + dy * dy) - reach_squared) / (hn::Sqrt(discriminant) - closing);
    const Lanes span = hn::Set(tag, grid.span);
    const auto meets = hn::And(hn::Lt(closing, hn::Zero(tag)), hn::Gt(discriminant, hn::Zero(tag)));
    return hn::IfThenElse(hn::And(first_lanes(count), meets), ((start + wait) + span) - span,
                          hn::Set(tag, kInfinity));
  }

  Lanes best_;
  Lanes runner_up_;
  hn::Vec<IdTag> best_ids_;
};

}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
