#include "core/scene/elastic_pile.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "core/numbers/compensated.hpp"

namespace carom {
namespace {

constexpr std::size_t kLeastBodies = 3;

/// The share of a settled pile's area that its bodies cover.
constexpr double kPacking = 0.84;

/// A gas whose spare energy could lift it by a height h thins out over h / 2. It is crowded at the
/// bottom if that is less than the depth of the same bodies at rest.
constexpr double kMostSpareDepths = 2;

/// The solid bodies that fall, taken together.
struct Crowd {
  std::size_t count = 0;
  double area = 0;
  Vec2 centre{};             ///< Of mass.
  double speed_squared = 0;  ///< The mean, by mass.
};

Crowd crowd_of(const Scene& scene) {
  Crowd crowd;
  double mass = 0;
  for (const Body& body : scene.bodies) {
    if (!is_dynamic(body) || !body.falls || !is_solid(body)) continue;
    ++crowd.count;
    mass += body.mass;
    crowd.area += body.shape == Shape::disc ? std::numbers::pi * body.radius * body.radius
                                            : body.size.x * body.size.y;
    crowd.centre += (body.position - crowd.centre) * (body.mass / mass);
    crowd.speed_squared +=
        (length_squared(body.velocity) - crowd.speed_squared) * (body.mass / mass);
  }
  return crowd;
}

/// The straight edges that can hold a pile: walls, fixed boxes and segments. Pegs cannot.
class Vessel {
 public:
  explicit Vessel(const Scene& scene) : world_(scene.world) {
    if (world_.boundary == Boundary::walls) add_rectangle({}, world_.size);
    for (const Body& body : scene.bodies) {
      if (!body.fixed || !is_solid(body)) continue;
      if (body.shape == Shape::segment) edges_.push_back({body.from, body.to});
      if (body.shape == Shape::box) {
        add_rectangle(body.position - body.size / 2, body.position + body.size / 2);
      }
    }
  }

  /// The distance to the first edge along a unit vector, or infinity.
  [[nodiscard]] double reach(Vec2 point, Vec2 direction) const {
    double nearest = kInfinity;
    for (const auto& [from, to] : edges_) {
      const double turn = cross(direction, to - from);
      if (turn == 0) continue;
      const double distance = cross(from - point, to - from) / turn;
      const double share = cross(from - point, direction) / turn;
      if (distance >= 0 && share >= 0 && share <= 1) nearest = std::min(nearest, distance);
    }
    return nearest;
  }

  /// The room on both sides of a point; infinite where the vessel is open.
  [[nodiscard]] double width(Vec2 point, Vec2 across) const {
    const double between_edges = reach(point, across) + reach(point, -across);
    if (world_.boundary != Boundary::wrap) return between_edges;
    return std::min(between_edges, dot(world_.size, absolute(across)));
  }

 private:
  void add_rectangle(Vec2 low, Vec2 high) {
    for (const Vec2 corner : {Vec2{low.x, high.y}, Vec2{high.x, low.y}}) {
      edges_.push_back({low, corner});
      edges_.push_back({corner, high});
    }
  }

  const World& world_;
  std::vector<std::array<Vec2, 2>> edges_;
};

/// A settled pile. Both heights are above the floor.
struct Pile {
  double depth = 0;
  double centre_height = 0;
};

/// Fills a vessel from the point `floor` upwards, layer by layer, until `area` is used or spills.
Pile pour(const Vessel& vessel, Vec2 floor, Vec2 up, double area, double body_size) {
  const double layer = std::max(body_size, std::sqrt(area) / 32);
  Pile pile;
  for (double left = area; left > 0;) {
    const Vec2 middle = floor + up * (pile.depth + layer / 2);
    const double width = std::max(vessel.width(middle, perpendicular(up)), layer);
    const double poured = std::min(left, width * layer);
    const double thickness = poured / width;
    pile.centre_height += (pile.depth + thickness / 2) * (poured / area);
    pile.depth += thickness;
    left -= poured;
  }
  return pile;
}

}  // namespace

bool is_elastic_pile(const Scene& scene) {
  const double gravity = length(scene.world.gravity);
  if (gravity == 0 || is_dissipative(scene)) return false;
  const Crowd crowd = crowd_of(scene);
  if (crowd.count < kLeastBodies) return false;

  const Vec2 down = scene.world.gravity / gravity;
  const Vessel vessel(scene);
  const double height = vessel.reach(crowd.centre, down);
  if (height == kInfinity) return false;

  const double area = crowd.area / kPacking;
  const double body_size = std::sqrt(area / static_cast<double>(crowd.count));
  const Pile pile = pour(vessel, crowd.centre + down * height, -down, area, body_size);
  const double spare_height = height - pile.centre_height + crowd.speed_squared / (2 * gravity);
  return pile.depth > body_size && spare_height < kMostSpareDepths * pile.depth;
}

}  // namespace carom
