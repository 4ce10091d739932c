#include "core/audit/path.hpp"

#include <algorithm>

namespace carom {
namespace {

/// The control points of a Bezier curve, which stays within their convex hull.
using Controls = std::array<Vec2, kMaxTerms + 2>;

Controls controls_of(const Path& path, double duration) {
  Controls points = path.coefficients;
  for (std::size_t k = 1; k <= path.degree; ++k) {
    // Builds up duration^k over the binomial coefficient.
    const double factor =
        duration * static_cast<double>(k) / static_cast<double>(path.degree + 1 - k);
    for (std::size_t i = k; i <= path.degree; ++i) points[i] = points[i] * factor;
  }
  for (std::size_t pass = 1; pass <= path.degree; ++pass) {
    for (std::size_t i = path.degree; i >= pass; --i) points[i] += points[i - 1];
  }
  return points;
}

/// Halves a curve until a line parts each piece from the keepout, or a piece ends inside it.
class Search {
 public:
  Search(const Keepout& keepout, std::size_t degree, double overlap, double leeway)
      : keepout_(keepout),
        degree_(degree),
        deepest_(overlap + leeway),
        margin_(leeway + overlap / 1024) {}

  std::optional<Intrusion> within(const Controls& points, double from, double to, int depth = 0) {
    for (const auto& [point, time] : {std::pair(points[0], from), {points[degree_], to}}) {
      const Clearance clearance = keepout_.clearance(point);
      if (clearance.gap < -deepest_) return Intrusion{time, -clearance.gap};
      // With a margin, so that a path that runs along the limit is not halved without end.
      const auto is_clear = [&](Vec2 control) {
        return !(keepout_.gap_along(clearance.normal, control) < -(deepest_ + margin_));
      };
      if (std::all_of(points.begin(), points.begin() + degree_ + 1, is_clear)) return std::nullopt;
    }
    if (depth == kMaxDepth) return std::nullopt;

    Controls early = points;
    Controls late = points;
    for (std::size_t pass = 1; pass <= degree_; ++pass) {
      for (std::size_t i = 0; i <= degree_ - pass; ++i) late[i] = (late[i] + late[i + 1]) / 2;
      early[pass] = late[0];
    }
    const double middle = from + (to - from) / 2;
    if (const auto found = within(early, from, middle, depth + 1)) return found;
    return within(late, middle, to, depth + 1);
  }

 private:
  /// Pieces are then shorter than a rounding of the whole.
  static constexpr int kMaxDepth = 60;

  const Keepout& keepout_;
  std::size_t degree_;
  double deepest_;
  double margin_;
};

}  // namespace

Path::Path(Vec2 position, Vec2 velocity, std::span<const Vec2> terms, double delay)
    : coefficients{position, velocity}, degree(terms.size() + 1) {
  std::ranges::copy(terms, coefficients.begin() + 2);
  if (delay == 0) return;
  for (std::size_t pass = 0; pass < degree; ++pass) {
    for (std::size_t k = degree; k > pass; --k) coefficients[k - 1] += coefficients[k] * delay;
  }
}

Path& Path::operator-=(const Path& other) {
  degree = std::max(degree, other.degree);
  for (std::size_t k = 0; k <= degree; ++k) coefficients[k] -= other.coefficients[k];
  return *this;
}

std::optional<Intrusion> find_intrusion(const Path& path, double duration, const Keepout& keepout,
                                        double overlap, double leeway) {
  return Search(keepout, path.degree, overlap, leeway)
      .within(controls_of(path, duration), 0, duration);
}

}  // namespace carom
