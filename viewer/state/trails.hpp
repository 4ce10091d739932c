#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/history/chunk.hpp"
#include "viewer/state/cursor.hpp"

namespace carom {

/// A straight piece of a trail.
struct TrailPiece {
  BodyId body = 0;
  Vec2 from{};
  Vec2 to{};
  double age = 0;  ///< From 0 at the body to 1 at the trail's far end.
};

/// Where bodies have just been. Positions are replayed on a fixed grid of times and at collisions,
/// so a trail depends on the time shown and not on how playback got there. Memory is fixed.
class Trails {
 public:
  /// Of a larger crowd, an even sample has trails.
  static constexpr std::size_t kMostBodies = 1024;

  /// Trails of `duration` simulated seconds. `favourite` has one whatever the size of the crowd.
  /// `source` must outlive this.
  Trails(const ChunkSource& source, double duration, std::optional<BodyId> favourite);

  /// Replays what the trails at `time` lack. A part that damage has taken is left out.
  void update(double time);

  /// Visits the pieces, oldest first. `now` holds every body's state at the time last given.
  void visit(std::span<const BodyState> now,
             const std::function<void(const TrailPiece&)>& visitor) const;

  [[nodiscard]] double duration() const { return duration_; }
  [[nodiscard]] std::optional<BodyId> favourite() const { return favourite_; }

 private:
  struct Corner {
    double time = 0;
    Vec2 position{};
    std::uint32_t track = 0;
  };

  /// One interval of the grid.
  struct Slot {
    std::int64_t index = -1;
    double reached = 0;           ///< The corners are complete up to this time.
    std::vector<Vec2> starts;     ///< Of each track; empty if the interval is damaged.
    std::vector<Corner> corners;  ///< By time.
  };

  [[nodiscard]] std::int64_t slot_at(double time) const;
  [[nodiscard]] double start_of(std::int64_t index) const {
    return static_cast<double>(index) * interval_;
  }
  void fill(Slot& slot, std::int64_t index);
  void add_corner(Slot& slot, BodyId body, double time, Vec2 position) const;

  const ChunkSource* source_;
  Cursor cursor_;
  double duration_;
  std::optional<BodyId> favourite_;
  std::vector<BodyId> bodies_;  ///< Of each track, in rising order.
  std::vector<Slot> slots_;     ///< A ring.
  double interval_ = 0;
  double time_ = 0;
  std::int64_t first_ = 0;  ///< The slots that `time_` needs.
  std::int64_t last_ = -1;
};

}  // namespace carom
