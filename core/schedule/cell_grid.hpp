#pragma once

#include <cstdint>
#include <vector>

#include "core/numbers/compensated.hpp"
#include "core/numbers/vec2.hpp"
#include "core/schedule/slot_lists.hpp"

namespace carom {

/// Finds the circles that may overlap a given one. Circles of each class of size have a grid of
/// their own, so that a giant does not coarsen the cells of the dust. Each grid repeats without
/// end, so that its memory follows the number of circles and not the size of the world.
class CellGrid {
 public:
  static constexpr std::uint32_t kSpareRoom = 8;

  /// `usual_radius` is one that most circles stay within, and `cell_width` that of their cells.
  /// `extent` is the width and height of where most of the `count` circles are. All affect speed
  /// only.
  void reset(double usual_radius, double cell_width, Vec2 extent, std::size_t count);

  void insert(Slot slot, Vec2 centre, double radius);

  /// Takes the same arguments as the `insert` that it undoes.
  void erase(Slot slot, Vec2 centre, double radius);

  /// Writes every circle that may overlap this one into `found`, once each, after the first
  /// `count` entries. Returns the new count. Unless that is 0, `kSpareRoom` more entries follow.
  [[nodiscard]] std::size_t collect(Vec2 centre, double radius, std::vector<Slot>& found,
                                    std::size_t count) const;

  /// No circle inserted since `reset` is larger.
  [[nodiscard]] double largest_radius() const { return largest_radius_; }

 private:
  using Cells = SlotLists<kSpareRoom>;

  struct Level {
    double radius_limit = 0;
    double cells_per_metre = 0;
    double largest_radius = 0;
    /// No centre has been outside this box, so a search far from it does not meet the repeats.
    Vec2 low{kInfinity, kInfinity};
    Vec2 high{-kInfinity, -kInfinity};
    std::int64_t columns = 0;
    std::int64_t rows = 0;
    std::size_t count = 0;
    Cells cells{};

    [[nodiscard]] std::int64_t coordinate(double position) const;
    [[nodiscard]] std::size_t cell_at(Vec2 centre) const;
    [[nodiscard]] Slot* collect(Vec2 centre, double radius, Slot* found) const;
  };

  void lay_out(Level& level) const;
  [[nodiscard]] Level& level_for(double radius);

  double cell_width_ = 0;
  double largest_radius_ = 0;
  Vec2 extent_{};
  std::size_t expected_count_ = 0;
  std::vector<Level> levels_;
};

}  // namespace carom
