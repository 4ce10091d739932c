#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cstdint>
#include <span>
#include <vector>

#include "core/history/implied.hpp"
#include "format/trace/stored_event.hpp"

// What the encoder and the decoder of stretches share. docs/trace-format.md is the specification.

namespace carom {

/// Where the offset of an event comes from. The values are stored.
enum class Timing : std::uint8_t { stored = 0, same_instant = 1, implied = 2 };

/// The byte that begins each epoch and each event.
struct Form {
  static constexpr std::uint8_t kEpoch = 31;

  EventKind kind = EventKind::bounce;
  Timing timing = Timing::stored;
  bool has_implied_values = false;

  [[nodiscard]] constexpr std::uint8_t byte() const {
    return static_cast<std::uint8_t>(static_cast<int>(kind) | static_cast<int>(timing) << 5 |
                                     (has_implied_values ? 0x80 : 0));
  }
  [[nodiscard]] static constexpr Form of(std::uint8_t byte) {
    return {static_cast<EventKind>(byte & 31), static_cast<Timing>(byte >> 5 & 3), byte >= 0x80};
  }
};

/// The exponents that the tick of an epoch's grid may have.
inline constexpr int kLeastTick = -1074;
inline constexpr int kMostTick = 970;

/// An event as far as it is known before its values.
struct EventHead {
  double offset = 0;
  BodyId first{};
  Partner partner = Wall::left;  ///< Any wall stands for none.
  Form form{};

  /// The partner if that is a body, and else `first` once more.
  [[nodiscard]] BodyId other() const { return partner.is_wall() ? first : partner.body(); }
};

/// The first events, up to a few dozen, that share no body. One event's arithmetic is a long chain
/// of dependent steps, so these are taken side by side: all offsets, then all moves, then all
/// values.
[[nodiscard]] inline std::span<EventHead> independent_events(std::span<EventHead> events) {
  constexpr std::size_t kMost = 32;
  std::bitset<2048> seen;
  for (std::size_t count = 0; count < std::min(events.size(), kMost); ++count) {
    const std::size_t first = events[count].first % seen.size();
    const std::size_t other = events[count].other() % seen.size();
    if (seen[first] || seen[other]) return events.first(count);
    seen[first] = seen[other] = true;
  }
  return events.first(std::min(events.size(), kMost));
}

/// The partners that a body has had as `first`, the newest first. In a gas most are met again.
struct alignas(32) RecentPartners {
  static constexpr std::uint8_t kCount = 8;
  /// The codes after the ranks: a body that is not among them, and then the walls.
  static constexpr std::uint8_t kStranger = kCount;
  static constexpr std::uint8_t kFirstWall = kStranger + 1;

  std::array<std::uint32_t, kCount> bodies{};

  /// `kStranger` if it has none.
  [[nodiscard]] std::uint8_t rank_of(BodyId body) const {
    unsigned matches = 1U << kStranger;
    for (unsigned k = 0; k < kCount; ++k) matches |= static_cast<unsigned>(bodies[k] == body) << k;
    return static_cast<std::uint8_t>(std::countr_zero(matches));
  }

  void add(BodyId body) {
    const std::array older = bodies;
    std::copy_n(older.begin(), kCount - 1, bodies.begin() + 1);
    bodies[0] = body;
  }
};

/// Sums up the offsets of a stretch's events, by which a reader knows that it derived them alike.
[[nodiscard]] inline std::uint64_t add_to_digest(std::uint64_t digest, double offset) {
  return digest * 0x9E3779B97F4A7C15 + std::bit_cast<std::uint64_t>(offset);
}

/// The history since the last keyframe, as far as the next record is stored against it.
struct StretchContext {
  /// `scene` must outlive this.
  explicit StretchContext(const Scene& of) : scene(&of), arcs(arcs_with_radii(of)) {}

  /// About how many bytes one takes.
  [[nodiscard]] static std::size_t memory_for(const Scene& scene) {
    return (scene.world.rotation ? 256 : 192) * (scene.bodies.size() + 1);
  }

  void start_from(const Keyframe& keyframe) {
    arcs.load(keyframe);
    partners.assign(arcs.size());
    kicks.clear();
    offset = 0;
    is_in_epoch = false;
  }

  /// The terms that a body would have if its arc went on after an epoch of that length.
  [[nodiscard]] std::span<const Vec2> continued_terms(BodyId body, double elapsed) {
    if (arcs.terms(body).size() > 1) arcs.advance(body, elapsed);
    return arcs.terms(body);
  }

  [[nodiscard]] Vec2 last_kick(BodyId body) const { return kicks.empty() ? Vec2{} : kicks[body]; }

  [[nodiscard]] Vec2 next_start(double elapsed) const {
    const DoubleDouble next = is_in_epoch ? epoch_start + elapsed : epoch_start;
    return {next.high, next.low};
  }

  void open(const Epoch& epoch) {
    if (is_in_epoch) arcs.close_epoch(epoch.elapsed);
    arcs.open_epoch(epoch);
    if (!epoch.kicks.empty()) kicks = epoch.kicks;
    epoch_start = epoch.start;
    offset = 0;
    is_in_epoch = true;
  }

  [[nodiscard]] double implied_offset(const EventHead& event, double span) const {
    return event.partner.is_wall()
               ? implied_crossing(*scene, arcs, event.first, event.partner.wall(), span)
               : implied_meeting(scene->world, arcs, event.first, event.partner.body(), span);
  }

  /// For bodies that have been advanced. Only the impact of a pair alone follows from their arcs.
  [[nodiscard]] ImpliedImpact implied_impact(BodyId first, const Impact& impact) const {
    if (impact.law != ImpactLaw::pair) return {};
    return carom::implied_impact(*scene, arcs, first, impact.partner);
  }

  /// Moves the bodies of the first `count` events to their offsets, and asks the cache for those of
  /// as many more.
  void advance(std::span<const EventHead> events, std::size_t count) {
    for (std::size_t k = 0; k < count; ++k) {
      const EventHead& coming = events[std::min(k + count, events.size() - 1)];
      arcs.prefetch_arc(coming.first);
      arcs.prefetch_arc(coming.other());
      const EventHead& event = events[k];
      if (event.form.kind == EventKind::impact) {
        prefetch(scene->bodies[event.first].restitution);
        prefetch(scene->bodies[event.other()].restitution);
      }
      arcs.advance(event.first, event.offset);
      if (arcs.mass(event.other()) < kInfinity) arcs.advance(event.other(), event.offset);
    }
  }

  const Scene* scene;
  Arcs arcs;
  Table<BodyId, RecentPartners> partners;
  std::vector<Vec2> kicks;  ///< Of the last epoch that had any.
  DoubleDouble epoch_start{};
  double offset = 0;  ///< Of the last event of this epoch.
  bool is_in_epoch = false;
};

}  // namespace carom
