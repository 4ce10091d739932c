#include "core/schedule/cell_grid.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace carom {
namespace {

/// Each level takes radii this many times those of the level below.
constexpr double kLevelRatio = 4;

std::int64_t modulo(std::int64_t value, std::int64_t period) {
  if (value >= 0 && value < period) return value;
  const std::int64_t rest = value % period;
  return rest < 0 ? rest + period : rest;
}

}  // namespace

void CellGrid::reset(double usual_radius, double cell_width, Vec2 extent, std::size_t count) {
  cell_width_ = cell_width;

  largest_radius_ = 0;
  extent_ = extent;
  expected_count_ = count;
  levels_.assign(1, {.radius_limit = usual_radius});
}

std::int64_t CellGrid::Level::coordinate(double position) const {
  // Rounding towards zero doubles the width of one cell, which does no harm.
  return static_cast<std::int64_t>(std::clamp(position * cells_per_metre, -0x1p60, 0x1p60));
}

inline std::size_t CellGrid::Level::cell_at(Vec2 centre) const {
  return static_cast<std::size_t>(modulo(coordinate(centre.y), rows) * columns +
                                  modulo(coordinate(centre.x), columns));
}

void CellGrid::lay_out(Level& level) const {
  const bool lowest = &level == levels_.data();
  level.cells_per_metre = 1 / (lowest ? cell_width_ : level.radius_limit);
  const double most = static_cast<double>(expected_count_) * (lowest ? 2 : 1.0 / 16) + 16;
  // Wide skins belong to bodies that have left the extent.
  const Vec2 wanted = lowest ? extent_ * level.cells_per_metre + Vec2{2, 2} : Vec2{most, most};
  const double columns = std::min(wanted.x, std::max(std::sqrt(most), most / wanted.y));
  level.columns = static_cast<std::int64_t>(columns);
  level.rows = static_cast<std::int64_t>(std::clamp(most / columns, 1.0, wanted.y));
  level.cells.reset(static_cast<std::size_t>(level.columns * level.rows));
}

inline CellGrid::Level& CellGrid::level_for(double radius) {
  Level* level = levels_.data();
  while (radius > level->radius_limit) ++level;
  return *level;
}

void CellGrid::insert(Slot slot, Vec2 centre, double radius) {
  while (radius > levels_.back().radius_limit) {
    levels_.push_back({.radius_limit = levels_.back().radius_limit * kLevelRatio});
  }
  Level& level = level_for(radius);
  if (level.columns == 0) lay_out(level);
  level.cells.push_back(level.cell_at(centre), slot);
  level.low = {std::min(level.low.x, centre.x), std::min(level.low.y, centre.y)};
  level.high = {std::max(level.high.x, centre.x), std::max(level.high.y, centre.y)};
  level.largest_radius = std::max(level.largest_radius, radius);
  largest_radius_ = std::max(largest_radius_, radius);
  ++level.count;
}

void CellGrid::erase(Slot slot, Vec2 centre, double radius) {
  Level& level = level_for(radius);
  level.cells.toggle(level.cell_at(centre), slot);
  --level.count;
}

inline Slot* CellGrid::Level::collect(Vec2 centre, double radius, Slot* found) const {
  const double range = (radius + largest_radius) * 1.001;
  const std::int64_t left = coordinate(std::max(low.x, centre.x - range));
  const std::int64_t bottom = coordinate(std::max(low.y, centre.y - range));
  const std::int64_t width =
      std::min(columns, coordinate(std::min(high.x, centre.x + range)) - left + 1);
  const std::int64_t height =
      std::min(rows, coordinate(std::min(high.y, centre.y + range)) - bottom + 1);
  if (width <= 0) return found;
  const std::int64_t column = modulo(left, columns);
  const std::int64_t unwrapped = std::min(width, columns - column);
  const auto copy_out = [&](std::int64_t first, std::int64_t run) {
    found = cells.copy_out(static_cast<std::size_t>(first), static_cast<std::size_t>(run), found);
  };
  std::int64_t row = modulo(bottom, rows);
  for (std::int64_t y = 0; y < height; ++y, row = row + 1 == rows ? 0 : row + 1) {
    copy_out(row * columns + column, unwrapped);
    if (unwrapped < width) copy_out(row * columns, width - unwrapped);
  }
  return found;
}

std::size_t CellGrid::collect(Vec2 centre, double radius, std::vector<Slot>& found,
                              std::size_t count) const {
  for (const Level& level : levels_) {
    if (level.count == 0) continue;
    const std::size_t room = count + level.count + kSpareRoom;
    if (found.size() < room) found.resize(room);
    count = static_cast<std::size_t>(level.collect(centre, radius, &found[count]) - found.data());
  }
  return count;
}

}  // namespace carom
