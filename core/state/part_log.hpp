#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/base/prefetch.hpp"
#include "core/history/arcs.hpp"
#include "core/history/event.hpp"
#include "core/history/slot.hpp"

namespace carom {

/// Thrown by the run of a part that has come to an event which is not simple.
struct Entangled {};

/// A wrap, or the collision of two things that touch nothing else, which leaves them flying and
/// sets off nothing at the same instant.
struct SimpleEvent {
  double offset = 0;
  Vec2 values{};  ///< The velocity change of an impact; in x, the push of a bounce.
  std::uint32_t first : 24 = 0;
  EventKind kind : 8 = EventKind::bounce;
  Partner partner{};

  /// Of two at one instant, that of the lower rank comes first, as in `EventQueue`.
  [[nodiscard]] std::uint64_t rank() const {
    const std::uint64_t one = first;
    const std::uint64_t other = partner.code();
    return std::min(one, other) << 32 | std::max(one, other);
  }
};
static_assert(kMaxBodies <= 1U << 24);

/// Takes the place of the recorder in the run of a part. It sums up the events of each body, and
/// keeps those whose `first` is the part's own.
class PartLog {
 public:
  /// What an impact adds to the spins; both 0 if it stores none.
  using SpinChanges = std::array<double, 2>;

  PartLog() = default;

  /// `is_own` tells that of each body. With `has_spins` it keeps those of each event too.
  PartLog(BySlot<std::uint8_t> is_own, bool has_spins)
      : is_own_(std::move(is_own)), digests_(is_own_.size()), has_spins_(has_spins) {}

  /// `bodies` are the slots of the event's `first` and of the other that it moves, or twice the
  /// former. Throws Entangled.
  template <class Contents>
  void add(double offset, BodyId first, const Contents& contents, std::span<const double> spins,
           std::array<Slot, 2> bodies) {
    SimpleEvent event{
        .offset = offset, .first = first.index() & 0xFFFFFF, .kind = kind_of(contents)};
    if constexpr (std::is_same_v<Contents, Bounce>) {
      event.partner = contents.second;
      event.values.x = contents.push;
    } else if constexpr (std::is_same_v<Contents, Impact>) {
      if (contents.law != ImpactLaw::pair) throw Entangled();
      event.partner = contents.partner;
      event.values = contents.velocity_change;
    } else if constexpr (std::is_same_v<Contents, Reflection>) {
      event.partner = contents.wall;
    } else if constexpr (std::is_same_v<Contents, Wrap>) {
      event.partner = contents.side;
    } else {
      throw Entangled();
    }
    take(event, spins.empty() ? SpinChanges{} : SpinChanges{spins[0], spins[1]}, bodies);
  }

  void reserve(std::size_t events) { events_.reserve(events); }

  /// After the last event, it adds to the sum of each body the line that it has come to.
  void close(const BySlot<Line>& lines) {
    events_.shrink_to_fit();
    for (Slot body{}; body < lines.end_key(); ++body) {
      const Line& line = lines[body];
      digests_[body] = mixed(digests_[body], {line.position.x, line.position.y, line.velocity.x,
                                              line.velocity.y, line.residue.x, line.residue.y});
    }
  }

  void prefetch_body(Slot body) const {
    prefetch(digests_[body]);
    prefetch(is_own_[body]);
  }

  [[nodiscard]] bool owns(Slot body) const { return is_own_[body] != 0; }
  [[nodiscard]] std::uint64_t digest(Slot body) const { return digests_[body]; }
  [[nodiscard]] std::span<const SimpleEvent> events() const { return events_; }
  [[nodiscard]] std::uint64_t listed() const { return events_.size() - wraps_; }

  [[nodiscard]] std::span<const double> spins_of(std::size_t event) const {
    if (!has_spins_ || spins_[event] == SpinChanges{}) return {};
    return spins_[event];
  }

 private:
  [[nodiscard]] static std::uint64_t mixed(std::uint64_t digest, std::uint64_t word) {
    return std::rotl((digest ^ word) * 0x9E3779B97F4A7C15, 29);
  }

  [[nodiscard]] static std::uint64_t mixed(std::uint64_t digest,
                                           std::initializer_list<double> numbers) {
    for (const double number : numbers)
      digest = mixed(digest, std::bit_cast<std::uint64_t>(number));
    return digest;
  }

  void take(const SimpleEvent& event, SpinChanges spins, std::array<Slot, 2> bodies) {
    const std::uint64_t rank = event.rank();
    if (event.offset == offset_ && rank <= rank_) [[unlikely]] {
      throw Entangled();
    }
    offset_ = event.offset;
    rank_ = rank;
    const std::uint64_t digest =
        mixed(rank, {event.offset, event.values.x, event.values.y, spins[0], spins[1]});
    for (const Slot body : bodies) digests_[body] = mixed(digests_[body], digest);
    if (!owns(bodies[0])) return;
    events_.push_back(event);
    if (has_spins_) spins_.push_back(spins);
    wraps_ += event.kind == EventKind::wrap ? 1 : 0;
  }

  BySlot<std::uint8_t> is_own_;
  BySlot<std::uint64_t> digests_;
  bool has_spins_ = false;
  std::vector<SimpleEvent> events_;
  std::vector<SpinChanges> spins_;
  std::uint64_t wraps_ = 0;
  double offset_ = -1;  ///< Of the latest event.
  std::uint64_t rank_ = 0;
};

}  // namespace carom
