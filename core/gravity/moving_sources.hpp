#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/history/arcs.hpp"
#include "core/numbers/vec2.hpp"

namespace carom {

/// The most higher terms of an arc among `MovingSources`. A series that is made from the ends of
/// other arcs gains nothing from more.
inline constexpr std::uint32_t kMaxSourceTerms = 12;

/// The arcs of eight sources, in columns. Eight on any processor, so that sums have one order.
struct alignas(64) SourceBlock {
  static constexpr std::size_t kSize = 8;
  using Column = std::array<double, kSize>;
  using Columns = std::array<Column, 2>;  ///< For x and y.

  Column strength{};
  Columns residue{};                                       ///< Of the position.
  std::array<Columns, kMaxSourceTerms + 2> coefficient{};  ///< By power of the time.
};

/// A `SourceBlock` whose arcs each count their time from an offset of their own.
struct StoredBlock {
  SourceBlock arcs;
  SourceBlock::Column since{};
  SourceBlock::Columns velocity_residue{};
};

/// How much of the series of a body's acceleration is wanted.
struct PullRequest {
  std::uint32_t target = 0;  ///< Its place among the sources.
  double step = 0;           ///< For how long the series is to hold.
  double negligible = 0;     ///< A source's series ends with a term that adds less velocity.
  std::uint32_t most_terms = kMaxSourceTerms;
};

/// The Taylor series of the acceleration that the sources give one of them.
struct Pull {
  std::array<Vec2, kMaxSourceTerms> terms{};
  std::uint32_t count = 0;
  bool is_cut_off = false;  ///< Some source had more terms that were not negligible.
  double gradient = 0;      ///< The sum of |strength| / r^3, in 1/s^2.
  /// The largest (relative speed / distance)^2 of a source that matters. No series converges for
  /// longer than the inverse root of this.
  double sweep = 0;
};

/// Bodies that attract, each on an arc that began at its own time. The same bits come out on any
/// processor and vector width.
class MovingSources {
 public:
  /// Makes room for `count` sources of no strength. Two that are closer than `least_distance` exert
  /// nothing on each other.
  void reset(std::uint32_t count, double softening, double least_distance);

  /// Counts from the next `move_to`. `strength` is G times the mass.
  void set_arc(std::uint32_t place, double strength, const Line& line, Vec2 velocity_residue,
               std::span<const Vec2> terms);

  /// Restates every arc from `offset` on, which is *the present* for the calls below.
  void move_to(double offset);

  [[nodiscard]] std::uint32_t size() const { return count_; }
  [[nodiscard]] double softening() const { return softening_; }

  [[nodiscard]] double strength(std::uint32_t place) const {
    return block_of(place).strength[place % SourceBlock::kSize];
  }

  /// The present coefficient of t^power.
  [[nodiscard]] Vec2 coefficient(std::uint32_t place, std::size_t power) const {
    return lane_of(block_of(place).coefficient[power], place);
  }

  /// What the present position has lost to rounding.
  [[nodiscard]] Vec2 residue(std::uint32_t place) const {
    return lane_of(block_of(place).residue, place);
  }

  /// Replaces the present higher terms of a source, until the next `move_to`.
  void set_present_terms(std::uint32_t place, std::span<const Vec2> terms);

  /// From the present arcs, the target's own included. Its first k + 2 terms are as good as the
  /// first k higher terms of those arcs. It is quickest where neighbours have near places. Threads
  /// may call it at once.
  [[nodiscard]] Pull pull(const PullRequest& request) const { return pull(request, all_blocks_); }

  /// Of the sources in one or more blocks alone.
  [[nodiscard]] Pull pull(const PullRequest& request, std::span<const std::uint32_t> blocks) const;

  /// The present arcs alone, each at its entry of `places`, which are below `count`.
  [[nodiscard]] MovingSources rearranged(std::span<const std::uint32_t> places,
                                         std::uint32_t count) const;

 private:
  [[nodiscard]] const SourceBlock& block_of(std::uint32_t place) const {
    return present_[place / SourceBlock::kSize];
  }
  [[nodiscard]] static Vec2 lane_of(const SourceBlock::Columns& columns, std::uint32_t place) {
    return {columns[0][place % SourceBlock::kSize], columns[1][place % SourceBlock::kSize]};
  }

  std::vector<StoredBlock> stored_;
  std::vector<SourceBlock> present_;
  std::vector<std::uint32_t> all_blocks_;
  std::uint32_t count_ = 0;
  double softening_ = 0;
  double least_squared_ = 0;
};

}  // namespace carom
