#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <utility>

#include "core/scene/placement.hpp"

namespace carom {
namespace {

/// Sites are at least this many diameters apart, which rounding cannot undo.
constexpr double kLeastSpacing = 1 + 1e-6;

struct Lattice {
  std::vector<Vec2> sites{};  ///< None if there is no room.
  double spacing = 0;         ///< Discs of this diameter would fit.
};

/// The length of the shortest vector of the lattice that two vectors span, by Lagrange's reduction.
double shortest_vector(Vec2 a, Vec2 b) {
  do {
    std::swap(a, b);
    b -= std::round(dot(a, b) / dot(a, a)) * a;
  } while (dot(b, b) < dot(a, a));
  return length(a);
}

/// Every lattice with the periods of a torus is some rows of equal length, each of which is shifted
/// against the last by the same amount. This tries them all, with the fewest sites first.
Lattice lattice_on_torus(std::size_t count, Vec2 size, double diameter) {
  const double most_sites = size.x * size.y / (std::numbers::sqrt3 / 2 * diameter * diameter);
  for (std::size_t sites = count; static_cast<double>(sites) <= most_sites; ++sites) {
    const double notch = size.x / static_cast<double>(sites);
    Lattice best;
    std::size_t best_rows = 0;
    std::size_t best_shift = 0;
    for (std::size_t rows = 1; rows <= sites; ++rows) {
      for (std::size_t shift = 0; sites % rows == 0 && shift < rows; ++shift) {
        const double spacing = shortest_vector(
            {notch * static_cast<double>(rows), 0},
            {notch * static_cast<double>(shift), size.y / static_cast<double>(rows)});
        if (spacing <= best.spacing) continue;
        best.spacing = spacing;
        best_rows = rows;
        best_shift = shift;
      }
    }
    if (best_rows == 0 || best.spacing < kLeastSpacing * diameter) continue;
    for (std::size_t row = 0; row < best_rows; ++row) {
      for (std::size_t place = row * best_shift % best_rows; place < sites; place += best_rows) {
        best.sites.push_back({notch * static_cast<double>(place),
                              size.y * static_cast<double>(row) / static_cast<double>(best_rows)});
      }
    }
    return best;
  }
  return {};
}

/// Rows of discs between walls. Every other one is shifted, just enough to clear its neighbours.
class StaggeredRows {
 public:
  StaggeredRows(Vec2 size, double diameter, std::size_t rows)
      : diameter_(diameter),
        room_(size - Vec2{diameter, diameter}),
        rows_(rows),
        rise_(rows > 1 ? room_.y / static_cast<double>(rows - 1) : diameter),
        shift_(std::sqrt(std::max(0.0, diameter * diameter - rise_ * rise_))),
        pitch_(std::max(diameter, 2 * shift_)) {}

  /// If not, nor do more rows.
  [[nodiscard]] bool fits() const {
    return shift_ <= room_.x && (rows_ < 3 || 2 * rise_ >= diameter_);
  }

  [[nodiscard]] std::size_t count() const {
    return (rows_ + 1) / 2 * length_of(0) + rows_ / 2 * length_of(1);
  }

  [[nodiscard]] Lattice lattice() const {
    Lattice made{.spacing = diameter_};
    for (std::size_t row = 0; row < rows_; ++row) {
      for (std::size_t k = 0; k < length_of(row); ++k) {
        made.sites.push_back({diameter_ / 2 + start_of(row) + pitch_ * static_cast<double>(k),
                              diameter_ / 2 + rise_ * static_cast<double>(row)});
      }
    }
    return made;
  }

 private:
  [[nodiscard]] double start_of(std::size_t row) const { return row % 2 == 0 ? 0 : shift_; }
  [[nodiscard]] std::size_t length_of(std::size_t row) const {
    return static_cast<std::size_t>((room_.x - start_of(row)) / pitch_) + 1;
  }

  double diameter_;
  Vec2 room_;  ///< For the centres.
  std::size_t rows_;
  double rise_;
  double shift_;
  double pitch_;
};

/// The rows with the widest spacing that still have enough sites.
Lattice lattice_between_walls(std::size_t count, Vec2 size, double diameter) {
  constexpr int kHalvings = 30;
  const auto rows_for = [&](double spacing) -> std::optional<StaggeredRows> {
    for (std::size_t rows = 1; spacing <= std::min(size.x, size.y); ++rows) {
      const StaggeredRows tried(size, spacing, rows);
      if (!tried.fits()) break;
      if (tried.count() >= count) return tried;
    }
    return std::nullopt;
  };
  double low = kLeastSpacing * diameter;
  double high = std::min(size.x, size.y);
  std::optional<StaggeredRows> best = rows_for(low);
  for (int halving = 0; best && halving < kHalvings; ++halving) {
    const double middle = (low + high) / 2;
    const std::optional<StaggeredRows> wider = rows_for(middle);
    (wider ? low : high) = middle;
    if (wider) best = wider;
  }
  return best ? best->lattice() : Lattice{};
}

}  // namespace

bool place_on_triangular_lattice(std::span<Body> discs, const World& world, Random& random) {
  const bool wraps = world.boundary == Boundary::wrap;
  const double diameter = 2 * discs.front().radius;
  const auto [sites, spacing] =
      (wraps ? lattice_on_torus : lattice_between_walls)(discs.size(), world.size, diameter);
  if (sites.empty()) return false;
  const double play = 0.9 * (spacing - diameter) / 2;
  for (std::size_t site = 0, placed = 0; placed < discs.size(); ++site) {
    if (random.bits() % (sites.size() - site) >= discs.size() - placed) continue;
    const double distance = play * std::sqrt(random.uniform());
    const Vec2 position = sites[site] + distance * random.direction();
    discs[placed++].position = wraps ? wrapped(position, world.size) : position;
  }
  return true;
}

}  // namespace carom
