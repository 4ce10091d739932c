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

void CellGrid::reset(double usual_radius, Vec2 extent, std::size_t count) {
  usual_radius_ = usual_radius;
  largest_radius_ = 0;
  extent_ = extent;
  expected_count_ = count;
  levels_.clear();
}

std::int64_t CellGrid::Level::coordinate(double position) const {
  // Rounding towards zero doubles the width of one cell, which does no harm.
  return static_cast<std::int64_t>(std::clamp(position * cells_per_metre, -0x1p60, 0x1p60));
}

CellGrid::Cell& CellGrid::Level::cell_at(Vec2 centre) {
  return cells[static_cast<std::size_t>(modulo(coordinate(centre.y), rows) * columns +
                                        modulo(coordinate(centre.x), columns))];
}

CellGrid::Level& CellGrid::level_for(double radius) {
  std::size_t index = 0;
  for (;; ++index) {
    if (index == levels_.size()) {
      const double limit = index == 0 ? usual_radius_ : levels_.back().radius_limit * kLevelRatio;
      levels_.emplace_back().radius_limit = limit;
    }
    if (radius <= levels_[index].radius_limit) break;
  }
  Level& level = levels_[index];
  if (level.cells.empty()) {
    level.cells_per_metre = 1 / (level.radius_limit * (index == 0 ? 2 : 1));
    const double most = static_cast<double>(expected_count_) / (index == 0 ? 2 : 16) + 16;
    const Vec2 wanted = extent_ * level.cells_per_metre + Vec2{2, 2};
    const double columns = std::min(wanted.x, std::max(std::sqrt(most), most / wanted.y));
    level.columns = static_cast<std::int64_t>(columns);
    level.rows = static_cast<std::int64_t>(std::clamp(most / columns, 1.0, wanted.y));
    level.cells.resize(static_cast<std::size_t>(level.columns * level.rows));
  }
  return level;
}

void CellGrid::insert(BodyId id, Vec2 centre, double radius) {
  Level& level = level_for(radius);
  level.cell_at(centre).push_back(id);
  level.largest_radius = std::max(level.largest_radius, radius);
  largest_radius_ = std::max(largest_radius_, radius);
  ++level.count;
}

void CellGrid::erase(BodyId id, Vec2 centre, double radius) {
  Level& level = level_for(radius);
  level.cell_at(centre).erase(id);
  --level.count;
}

std::size_t CellGrid::collect(Vec2 centre, double radius, std::vector<BodyId>& found,
                              std::size_t count) const {
  for (const Level& level : levels_) {
    if (level.count == 0) continue;
    if (found.size() < count + level.count + Cell::kInline) {
      found.resize(count + level.count + Cell::kInline);
    }
    const double range = (radius + level.largest_radius) * 1.001;
    const std::int64_t left = level.coordinate(centre.x - range);
    const std::int64_t bottom = level.coordinate(centre.y - range);
    const std::int64_t width =
        std::min(level.columns, level.coordinate(centre.x + range) - left + 1);
    const std::int64_t height =
        std::min(level.rows, level.coordinate(centre.y + range) - bottom + 1);
    const std::int64_t first_column = modulo(left, level.columns);
    std::int64_t row = modulo(bottom, level.rows);
    for (std::int64_t y = 0; y < height; ++y, row = row + 1 == level.rows ? 0 : row + 1) {
      const Cell* const cells = level.cells.data() + row * level.columns;
      std::int64_t column = first_column;
      for (std::int64_t x = 0; x < width;
           ++x, column = column + 1 == level.columns ? 0 : column + 1) {
        const Cell& cell = cells[column];
        // A copy of constant size has no branch to mispredict.
        if (cell.size() <= Cell::kInline) {
          std::memcpy(&found[count], cell.data(), Cell::kInline * sizeof(BodyId));
        } else {
          std::ranges::copy(cell.ids(), &found[count]);
        }
        count += cell.size();
      }
    }
  }
  return count;
}

}  // namespace carom
