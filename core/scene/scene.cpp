#include "core/scene/scene.hpp"

#include <algorithm>
#include <cmath>

#include "core/numbers/quantile.hpp"
#include "core/scene/roster.hpp"

namespace carom {

double typical_spacing(std::span<const Body> bodies) {
  if (bodies.empty()) return 0;
  double width = 0;
  std::vector<double> coordinates(bodies.size());
  for (const int axis : {0, 1}) {
    std::ranges::transform(bodies, coordinates.begin(),
                           [axis](const Body& body) { return body.position[axis]; });
    const double upper = quantile(coordinates, 0.75);
    width = std::max(width, upper - quantile(coordinates, 0.25));
  }
  return width / std::sqrt(static_cast<double>(bodies.size()));
}

std::vector<Vec2> world_images(const World& world) {
  if (world.boundary != Boundary::wrap) return {Vec2{}};
  std::vector<Vec2> images;
  for (const double x : {0.0, -1.0, 1.0}) {
    for (const double y : {0.0, -1.0, 1.0}) images.push_back({x * world.size.x, y * world.size.y});
  }
  return images;
}

double typical_length(const World& world, std::span<const Body> bodies) {
  std::vector<double> radii;
  for (const Body& body : bodies) {
    const Vec2 half = half_extent(body);
    if (sets_scales(body)) radii.push_back(std::min(half.x, half.y));
  }
  double result = radii.empty() ? 0 : quantile(radii, 0.5);
  if (result == 0) result = typical_spacing(bodies);
  if (result == 0) result = max_norm(world.size);
  return result > 0 ? result : 1;
}

double typical_length(const Scene& scene) {
  Roster roster(scene);
  double largest = typical_length(scene.world, roster.measured());
  while (roster.size() < scene.bodies.size()) {
    if (!roster.sets_any_scale()) largest = 0;
    if (roster.extend(roster.size() + 1)) {
      largest = std::max(largest, typical_length(scene.world, roster.measured()));
    }
  }
  return largest > 0 ? largest : typical_length(scene.world, roster.measured());
}

bool is_dissipative(const World& world, std::span<const Body> bodies) {
  const auto loses = [](const auto& thing) {
    return thing.restitution < 1 || thing.friction > 0 || thing.rolling_resistance > 0;
  };
  return world.drag > 0 || world.deceleration > 0 || world.soft_speed > 0 || loses(world) ||
         std::ranges::any_of(bodies, loses);
}

bool is_driven(const Scene& scene) {
  return !scene.inputs.empty() || scene.player ||
         std::ranges::any_of(scene.bodies, [](const Body& body) {
           return body.kinematic || body.removes || body.hits > 0;
         });
}

std::optional<double> last_query_time(const Scene& scene) {
  std::optional<double> last;
  for (const Query& query : scene.queries) {
    if (query.time >= last.value_or(0) && std::isfinite(query.time)) last = query.time;
  }
  for (const Expectation& expected : scene.expectations) {
    last = std::max(last.value_or(0), expected.time);
  }
  return last;
}

}  // namespace carom
