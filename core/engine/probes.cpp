#include "core/engine/probes.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/errors.hpp"
#include "core/geometry/obstacle.hpp"
#include "core/numbers/number_text.hpp"
#include "core/scene/overlaps.hpp"

namespace carom {
namespace {

/// A ray is searched in stretches of at least this many typical sizes. A longer ray has longer
/// ones, so that it never costs much more than a look at every body.
constexpr double kLeastStride = 16;
constexpr double kBodiesPerStride = 8;

constexpr double kMostLaps = 1000;

/// What takes a point of the plane into a wrapped world.
Vec2 wrapping_shift(const World& world, Vec2 point) {
  if (world.boundary != Boundary::wrap) return {};
  return {-world.size.x * std::floor(point.x / world.size.x),
          -world.size.y * std::floor(point.y / world.size.y)};
}

/// A wall stops only what comes from inside.
std::optional<Sighting> wall_sighting(const World& world, Vec2 from, Vec2 direction) {
  std::optional<Sighting> nearest;
  for (const int axis : {0, 1}) {
    if (world.boundary != Boundary::walls || direction[axis] == 0) continue;
    const bool is_far = direction[axis] > 0;
    Sighting sighting{wall_across(axis, is_far)};
    const double place = is_far ? world.size[axis] : 0;
    sighting.hit.distance = (place - from[axis]) / direction[axis] + 0.0;
    sighting.hit.normal[axis] = is_far ? -1 : 1;
    sighting.point = from + direction * sighting.hit.distance;
    sighting.point[axis] = place;
    if (sighting.hit.distance >= 0 && (!nearest || sighting.hit.distance < nearest->hit.distance))
      nearest = sighting;
  }
  return nearest;
}

}  // namespace

std::optional<Sighting> cast_ray(Simulator& simulator, const Scene& scene, Vec2 from, Vec2 to) {
  const World& world = scene.world;
  double range = length(to - from);
  const Vec2 direction = (to - from) / range;
  std::optional<Sighting> best = wall_sighting(world, from, direction);
  if (best && best->hit.distance > range) best.reset();
  if (best) range = best->hit.distance;

  double stride = std::max(kLeastStride * simulator.typical_size(),
                           range * kBodiesPerStride / static_cast<double>(scene.bodies.size() + 1));
  if (world.boundary == Boundary::wrap) {
    const double lap = std::min(world.size.x, world.size.y);
    if (range > kMostLaps * lap) {
      throw InputError("found a ray of length " + number_text(range) + ", expected at most " +
                       number_text(kMostLaps * lap) + " in this wrapped world");
    }
    stride = std::min(stride, lap / 2);
  }
  const std::vector<Vec2> images = world_images(world);
  for (std::uint32_t step = 0; step * stride <= range; ++step) {
    const double start = step * stride;
    const double half = std::min(stride, range - start) / 2;
    const Vec2 middle = from + direction * (start + half);
    const Vec2 shift = wrapping_shift(world, middle);
    const double rounding = kStartRoundings * (max_norm(from) + start + stride);
    for (const BodyId id : simulator.find_near(middle + shift, half + rounding)) {
      const Body& body = scene.bodies[id];
      if (!is_solid(body)) continue;
      const Vec2 centre = simulator.state(id).position;
      for (const Vec2 image : images) {
        const std::optional<RayHit> hit =
            ray_hit(body, (from - centre) + (shift + image), direction);
        if (!hit || hit->distance > range || (body.one_way && !(hit->normal.y > 0))) continue;
        if (best && hit->distance == range && best->what < Partner(id)) continue;
        range = hit->distance;
        const Vec2 point = from + direction * range;
        best = {id, point + wrapping_shift(world, point), *hit};
      }
    }
  }
  return best;
}

std::optional<std::pair<BodyId, double>> body_in_the_way(Simulator& simulator, const Scene& scene,
                                                         const Body& body) {
  const auto blocks = [](const Body& each) { return is_solid(each) && !each.one_way; };
  if (!blocks(body)) return std::nullopt;
  for (const BodyId id : simulator.find_near(body.position, bounding_radius(body))) {
    const Body& other = scene.bodies[id];
    if (!blocks(other) || (!is_dynamic(body) && !is_dynamic(other))) continue;
    const Vec2 centre = simulator.state(id).position;
    const Obstacle obstacle(body, other);
    const Vec2 apart = body.position - centre;
    const double depth =
        -obstacle.separation(apart + nearest_image(scene.world, obstacle, apart)).gap;
    const double scale = std::max(max_norm(body.position), max_norm(centre)) +
                         max_norm(half_extent(body) + half_extent(other));
    if (depth > kStartRoundings * scale) return std::pair(id, depth);
  }
  return std::nullopt;
}

}  // namespace carom
