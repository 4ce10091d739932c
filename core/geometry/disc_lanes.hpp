// `disc_contact` a vector at a time. Highway includes this once for each instruction set, so its
// guard toggles.
#if defined(CAROM_GEOMETRY_DISC_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_GEOMETRY_DISC_LANES
#undef CAROM_GEOMETRY_DISC_LANES
#else
#define CAROM_GEOMETRY_DISC_LANES
#endif

#include <array>
#include <bit>
#include <cstddef>
#include <span>

#include "core/geometry/disc_contact.hpp"
#include "core/numbers/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {

static_assert(kDiscBatch % kLanes == 0 && std::uint64_t{kMaxBodies} * sizeof(Line) <= 1ULL << 32);

/// Tests a disc against those of its neighbours that fall alike. It takes two steps, so that other
/// work can go on while the roots are taken. The arc of a `Fresh` disc begins now; one that
/// `Falls` has a negative signed radius; and in a world that `Wraps` the space has a period.
template <bool Fresh, bool Falls, bool Wraps>
class DiscSearch {
 public:
  /// `own` has a signed radius. Past its end, up to the next multiple of `kDiscBatch` above 0, the
  /// list must hold any valid slots. A fresh one also looks for what is within `near` of it,
  /// apart from its `partner`.
  HWY_INLINE DiscSearch(const DiscSpace& space, const Line& own, std::span<const Slot> others,
                        double now, Slot partner = {}, double near = 0)
      : near_(near),
        partner_(partner),
        runner_up_(hn::Set(LaneTag(), kInfinity)),
        sure_until_(runner_up_),
        best_slots_(widened(others.data())) {
    best_ = offsets(space, own, others.data(), others.size(), now);
    for (std::size_t k = kLanes; k < others.size(); k += kLanes) {
      const Lanes next = offsets(space, own, &others[k], others.size() - k, now);
      runner_up_ = hn::Min(runner_up_, hn::Max(best_, next));
      best_slots_ = hn::IfThenElse(hn::RebindMask(SlotTag(), hn::Lt(next, best_)),
                                   widened(&others[k]), best_slots_);
      best_ = hn::Min(best_, next);
    }
  }

  /// The earliest contact, which equals the least `disc_contact` over all images if it is not
  /// `tied` and is later than now. If there is none by `deadline`, it gives `nobody` at that time,
  /// or in a wrapped world at an earlier one at which to search again. It has no branch.
  [[nodiscard]] HWY_INLINE DiscContact earliest(double deadline, std::uint32_t nobody) const {
    const LaneTag tag;
    HWY_ALIGN std::array<std::uint64_t, kLanes + 1> codes;
    hn::Store(best_slots_, SlotTag(), codes.data());
    codes.back() = nobody;
    Lanes last = hn::Set(tag, deadline);
    if constexpr (Wraps) last = hn::Min(sure_until_, last);
    const Lanes least = hn::MinOfLanes(tag, hn::Min(best_, last));
    const unsigned winners = bits_of(hn::Eq(best_, least));
    const unsigned ties = (winners & (winners - 1)) | bits_of(hn::Eq(runner_up_, least));
    return {hn::GetLane(least),
            static_cast<std::uint32_t>(codes[std::countr_zero(winners | 1U << kLanes)]), ties,
            unlike_};
  }

  /// Whether some neighbour that falls alike is that near.
  [[nodiscard]] HWY_INLINE bool is_crowded() const { return crowded_ != 0; }

 private:
  using SlotTag = hn::RebindToUnsigned<LaneTag>;

  static HWY_INLINE hn::Vec<SlotTag> widened(const Slot* slots) {
    const hn::Rebind<std::uint32_t, LaneTag> narrow;
    return hn::PromoteTo(SlotTag(),
                         hn::LoadU(narrow, reinterpret_cast<const std::uint32_t*>(slots)));
  }

  /// How the neighbours stand to the disc along one axis, at the later start of the two arcs.
  struct Relative {
    Lanes apart;
    Lanes velocity;
  };

  /// The times that one vector of pairs needs.
  struct Ages {
    Lanes own;      ///< Of the disc's arc, at the later start.
    Lanes others;   ///< Of theirs.
    Lanes elapsed;  ///< From that start to now.
  };

  static HWY_INLINE Relative relative_along(int axis, const DiscSpace& space, const Line& own,
                                            Lanes position, Lanes velocity, const Ages& ages) {
    const LaneTag tag;
    Lanes own_velocity = hn::Set(tag, own.velocity[axis]);
    Lanes mean = velocity;
    Lanes own_mean = own_velocity;
    if constexpr (Falls) {
      const Lanes term = hn::Set(tag, space.fall[axis]);
      const Lanes gain = term * ages.others;
      mean = velocity + gain;
      velocity = velocity + (gain + gain);
      if constexpr (!Fresh) {
        const Lanes own_gain = term * ages.own;
        own_mean = own_velocity + own_gain;
        own_velocity = own_velocity + (own_gain + own_gain);
      }
    }
    Lanes drift = mean * ages.others;
    if constexpr (!Fresh) drift = drift - own_mean * ages.own;
    Lanes between = position - hn::Set(tag, own.position[axis]);
    velocity = velocity - own_velocity;
    if constexpr (Wraps) {  // Take the image that is nearest now.
      const Lanes period = hn::Set(tag, space.period[axis]);
      Lanes apart_now = between + drift;
      if constexpr (!Fresh) apart_now = apart_now + velocity * ages.elapsed;
      const auto across = hn::Gt(hn::Abs(apart_now), period * hn::Set(tag, 0.5));
      between = hn::IfThenElse(across, between - hn::CopySignToAbs(period, apart_now), between);
    }
    return {between + drift, velocity};
  }

  /// `disc_contact`, operation for operation, without its care for contacts that are due at once.
  /// Lanes from `count` on are infinite.
  HWY_INLINE Lanes offsets(const DiscSpace& space, const Line& own, const Slot* slots,
                           std::size_t count, double now) {
    const LaneTag tag;
    const Lanes zero = hn::Zero(tag);
    const Lanes never = hn::Set(tag, kInfinity);
    const auto [x, y, vx, vy, since, radius] = load_columns<6>(space.lines, slots);
    const Lanes own_since = hn::Set(tag, own.since);
    const Lanes start = Fresh ? own_since : hn::Max(own_since, since);
    const Ages ages{start - own_since, start - since, hn::Set(tag, now) - start};
    const auto [dx, ux] = relative_along(0, space, own, x, vx, ages);
    const auto [dy, uy] = relative_along(1, space, own, y, vy, ages);

    const Lanes own_radius = hn::Set(tag, own.signed_radius);
    const auto listed = first_lanes(count);
    const auto alike = hn::And(listed, Falls ? hn::Lt(radius, zero) : hn::Gt(radius, zero));
    unlike_ |= bits_of(hn::AndNot(alike, listed));
    const Lanes reach = own_radius + radius;
    const Lanes reach_squared = reach * reach;
    const Lanes closing = dx * ux + dy * uy;
    const Lanes miss = dx * uy - dy * ux;
    const Lanes discriminant = (ux * ux + uy * uy) * reach_squared - miss * miss;
    const Lanes squared = dx * dx + dy * dy;
    if constexpr (Fresh) {
      const Lanes range = hn::Abs(reach) * hn::Set(tag, 1 + 1e-12) + hn::Set(tag, near_);
      const auto is_partner = hn::RebindMask(
          tag, hn::Eq(widened(slots), hn::Set(SlotTag(), std::uint64_t{number_of(partner_)})));
      crowded_ |= bits_of(hn::AndNot(is_partner, hn::And(alike, hn::Lt(squared, range * range))));
    }
    const Lanes wait = (squared - reach_squared) / (hn::Sqrt(discriminant) - closing);
    const Lanes span = hn::Set(tag, space.grid.span);
    const auto meets = hn::And(hn::Lt(closing, zero), hn::Gt(discriminant, zero));

    if constexpr (Wraps) {
      // Every other image is half a period away, and cannot be met before it has come that far.
      // Where that leaves little room, the result is due now, which no caller takes on trust.
      const Lanes half = hn::Set(tag, 0.499 * std::min(space.period.x, space.period.y));
      const Lanes room = half - hn::Abs(reach);
      const Lanes safe = hn::IfThenElseZero(hn::Gt(room, half * hn::Set(tag, 0.25)),
                                            room / hn::Max(hn::Abs(ux), hn::Abs(uy)));
      sure_until_ = hn::Min(sure_until_, hn::IfThenElse(alike, hn::Set(tag, now) + safe, never));
    }
    return hn::IfThenElse(hn::And(alike, meets), ((start + wait) + span) - span, never);
  }

  double near_;
  Slot partner_;
  Lanes best_;
  Lanes runner_up_;
  Lanes sure_until_;
  hn::Vec<SlotTag> best_slots_;
  unsigned unlike_ = 0;
  unsigned crowded_ = 0;
};

}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
