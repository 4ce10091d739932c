#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "core/base/errors.hpp"
#include "core/measure/quantities.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

// By default a bin is a twentieth of a typical diameter wide, so contact falls on an edge.
constexpr double kBinsPerRadius = 10;
constexpr double kDefaultBins = 120;

/// Counts the pairs of points by their distance, through cells that are at least as wide as the
/// histogram's range.
class PairHistogram {
 public:
  PairHistogram(const World& world, std::size_t bins, double range, std::size_t points)
      : size_(world.size), wraps_(world.boundary == Boundary::wrap), range_(range), counts_(bins) {
    const double most = std::sqrt(static_cast<double>(points)) + 1;
    for (const int axis : {0, 1}) {
      const auto fit = static_cast<int>(std::min(size_[axis] / range, most));
      cells_[axis] = fit < 3 ? 1 : fit;  // With two, a cell would be its neighbour twice over.
    }
  }

  /// `on_row` is called after each row of cells.
  template <class OnRow>
  void add(const std::vector<Vec2>& points, OnRow on_row) {
    sort_into_cells(points);
    for (int row = 0; row < cells_[1]; ++row) {
      for (int column = 0; column < cells_[0]; ++column) {
        const std::span<const Vec2> own = cell(column, row);
        for (std::size_t k = 1; k < own.size(); ++k) count(own[k], own.first(k));
        // Each pair of cells comes up once.
        for (const auto& [right, up] : {std::pair{1, 0}, {-1, 1}, {0, 1}, {1, 1}}) {
          if ((right != 0 && cells_[0] == 1) || (up != 0 && cells_[1] == 1)) continue;
          const std::span<const Vec2> others = cell(column + right, row + up);
          for (const Vec2 point : own) count(point, others);
        }
      }
      on_row();
    }
  }

  [[nodiscard]] const std::vector<double>& counts() const { return counts_; }

 private:
  [[nodiscard]] std::size_t index_of(int column, int row) const {
    const auto wrapped = [this](int place, int axis) {
      return static_cast<std::size_t>((place + cells_[axis]) % cells_[axis]);
    };
    return wrapped(row, 1) * static_cast<std::size_t>(cells_[0]) + wrapped(column, 0);
  }

  [[nodiscard]] std::span<const Vec2> cell(int column, int row) const {
    const std::size_t index = index_of(column, row);
    return std::span(sorted_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
  }

  void sort_into_cells(const std::vector<Vec2>& points) {
    const auto cell_of = [this](Vec2 point) {
      const auto place = [&](int axis) {
        const double cells = cells_[axis];
        return static_cast<int>(std::clamp(point[axis] / size_[axis] * cells, 0.0, cells - 1));
      };
      return index_of(place(0), place(1));
    };
    starts_.assign(static_cast<std::size_t>(cells_[0] * cells_[1]) + 1, 0);
    for (const Vec2 point : points) ++starts_[cell_of(point)];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    sorted_.resize(points.size());
    for (const Vec2 point : points) sorted_[--starts_[cell_of(point)]] = point;
  }

  void count(Vec2 point, std::span<const Vec2> others) {
    const double bins_per_length = static_cast<double>(counts_.size()) / range_;
    for (const Vec2 other : others) {
      Vec2 apart = absolute(other - point);
      if (wraps_)
        apart = {std::min(apart.x, size_.x - apart.x), std::min(apart.y, size_.y - apart.y)};
      const double square = length_squared(apart);
      if (square >= range_ * range_) continue;
      const auto bin = static_cast<std::size_t>(std::sqrt(square) * bins_per_length);
      ++counts_[std::min(bin, counts_.size() - 1)];
    }
  }

  Vec2 size_;
  bool wraps_;
  double range_;
  std::array<int, 2> cells_{};
  std::vector<std::size_t> starts_;
  std::vector<Vec2> sorted_;
  std::vector<double> counts_;
};

/// The sides of the rectangle that the centre of an average body can reach.
Vec2 room_of(const Scene& scene) {
  if (scene.world.boundary == Boundary::wrap) return scene.world.size;
  Vec2 extents{};
  double count = 0;
  for (const Body& body : scene.bodies) {
    if (!is_dynamic(body)) continue;
    extents += 2 * half_extent(body);
    ++count;
  }
  return scene.world.size - extents / count;
}

/// The chance that two points of the room, each anywhere, are within `distance` of each other.
double chance_within(double distance, Vec2 room, bool wraps) {
  const Vec2 part{distance / room.x, distance / room.y};
  const double lost_at_walls = 4 * (part.x + part.y) / 3 - part.x * part.y / 2;
  return part.x * part.y * (std::numbers::pi - (wraps ? 0 : lost_at_walls));
}

}  // namespace

Measured measure_rdf(Playhead& run, const std::vector<double>& times,
                     const MeasureRequest& request) {
  const Scene& scene = run.scene();
  const bool wraps = scene.world.boundary == Boundary::wrap;
  const Vec2 room = room_of(scene);
  const double longest = std::min(room.x, room.y) / (wraps ? 2 : 1);
  if (!(longest > 0))
    throw InputError("cannot measure rdf in this scene: the bodies fill the width of the world");
  if (request.range.value_or(0) > longest) {
    throw InputError("found range = " + number_text(*request.range) + ", expected at most " +
                     number_text(longest) + ", beyond which no whole circle fits the world");
  }
  const double usual_width = typical_length(scene) / kBinsPerRadius;
  const double usual_bins = std::min(kDefaultBins, std::floor(longest / usual_width));
  const bool is_narrow = usual_bins < 4 * kBinsPerRadius;
  const double range = request.range.value_or(is_narrow ? longest : usual_bins * usual_width);
  const std::size_t bins = request.bins.value_or(
      static_cast<std::size_t>(request.range || is_narrow ? kDefaultBins : usual_bins));

  PairHistogram histogram(scene.world, bins, range, scene.bodies.size());
  std::vector<Vec2> points;
  double pairs = 0;
  for (const double time : times) {
    run.advance(time);
    points.clear();
    run.for_gas(
        [&](BodyId, const Body&, const BodyState& state) { points.push_back(state.position); });
    histogram.add(points, [&] { run.keep_telling(); });
    const auto count = static_cast<double>(points.size());
    pairs += count * (count - 1) / 2;
  }

  const auto at = [&](double place) { return range * place / static_cast<double>(bins); };
  std::vector<double> middles, ratios;
  for (std::size_t bin = 0; bin < bins; ++bin) {
    const auto place = static_cast<double>(bin);
    const double chance =
        chance_within(at(place + 1), room, wraps) - chance_within(at(place), room, wraps);
    middles.push_back(at(place + 0.5));
    ratios.push_back(histogram.counts()[bin] / (pairs * chance));
  }
  return {.columns = {{"r", std::move(middles)}, {"g", std::move(ratios)}}};
}

}  // namespace carom
