#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cstdint>
#include <span>
#include <vector>

#include "core/history/implied.hpp"
#include "core/history/pair_batch.hpp"
#include "core/scene/roster.hpp"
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
  BodyId first{};
  Partner partner = Wall::left;  ///< Any wall stands for none.
  Form form{};

  /// The partner if that is a body, and else `first` once more.
  [[nodiscard]] BodyId other() const { return partner.is_wall() ? first : partner.body(); }
};

/// Fills the batch with the first events, as many as share no body, and returns those.
inline std::span<EventHead> begin_batch(std::span<EventHead> events, PairBatch& batch) {
  std::bitset<2048> seen;
  const std::size_t most = std::min(events.size(), PairBatch::kCapacity);
  std::size_t size = 0;
  for (; size < most; ++size) {
    const std::size_t first = (batch.firsts[size] = events[size].first) % seen.size();
    const std::size_t second = (batch.seconds[size] = events[size].other()) % seen.size();
    if (seen[first] || seen[second]) break;
    seen[first] = seen[second] = true;
  }
  batch.size = size;
  return events.first(size);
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
    unsigned rank = kStranger;
    for (unsigned k = kCount; k-- > 0;) rank = bodies[k] == body ? k : rank;
    return static_cast<std::uint8_t>(rank);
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
  explicit StretchContext(const Scene& of)
      : scene(&of), first_roster(carom::first_roster(of)), arcs(arcs_with_radii(of)) {}

  /// Takes in the bodies that have been added to the scene.
  void grow() {
    grow_with_radii(arcs, *scene);
    partners.grow(arcs.size());
  }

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

  [[nodiscard]] Vec2 last_kick(BodyId body) const {
    return body < kicks.size() ? kicks[body] : Vec2{};
  }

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

  /// `meeting` is what `imply_meetings` has given the event.
  [[nodiscard]] double implied_offset(const EventHead& event, double meeting, double span) const {
    return event.partner.is_wall()
               ? implied_crossing(*scene, arcs, event.first, event.partner.wall(), span)
               : meeting;
  }

  /// For bodies that have been advanced. Only the impact of a pair alone follows from their arcs.
  [[nodiscard]] ImpliedImpact implied_impact(BodyId first, const Impact& impact) const {
    if (impact.law != ImpactLaw::pair) return {};
    return carom::implied_impact(*scene, arcs, first, impact.partner);
  }

  /// Asks the cache for the bodies of the first events.
  void prefetch_bodies(std::span<const EventHead> events, std::size_t most) const {
    for (const EventHead& event : events.first(std::min(events.size(), most))) {
      arcs.prefetch_arc(event.first);
      arcs.prefetch_arc(event.other());
      if (event.form.kind != EventKind::impact) continue;
      prefetch(scene->bodies[event.first].restitution);
      prefetch(scene->bodies[event.other()].restitution);
    }
  }

  const Scene* scene;
  std::uint32_t first_roster;
  Arcs arcs;
  Table<BodyId, RecentPartners> partners;
  std::vector<Vec2> kicks;  ///< Of the last epoch that had any.
  DoubleDouble epoch_start{};
  double offset = 0;  ///< Of the last event of this epoch.
  bool is_in_epoch = false;
};

}  // namespace carom
