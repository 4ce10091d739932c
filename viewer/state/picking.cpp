#include "viewer/state/picking.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/audit/contact.hpp"
#include "core/numbers/compensated.hpp"

namespace carom {
namespace {

/// From a body to the point that lies at `offset` from its centre; 0 inside it.
double distance_to(const Body& body, Vec2 offset) {
  if (body.shape == Shape::disc) return std::max(std::hypot(offset.x, offset.y) - body.radius, 0.0);
  if (body.shape == Shape::box) {
    return std::hypot(std::max(std::abs(offset.x) - body.size.x / 2, 0.0),
                      std::max(std::abs(offset.y) - body.size.y / 2, 0.0));
  }
  const Vec2 half = (body.to - body.from) / 2;
  return length(offset - half * std::clamp(dot(offset, half) / length_squared(half), -1.0, 1.0));
}

}  // namespace

std::optional<BodyId> pick_body(const Scene& scene, std::span<const BodyState> states, Vec2 point,
                                double reach) {
  const World& world = scene.world;
  const bool inside =
      point.x >= 0 && point.y >= 0 && point.x <= world.size.x && point.y <= world.size.y;
  std::optional<BodyId> best;
  std::pair best_rank{reach, kInfinity};
  for (BodyId id = 0; id < states.size(); ++id) {
    if (is_absent(states[id])) continue;
    const Vec2 apart = point - states[id].position;
    const Vec2 offset = inside ? nearest_image(world, apart) : apart;
    const Body& body = scene.bodies[id];
    const std::pair rank{distance_to(body, offset), max_norm(half_extent(body))};
    if (rank <= best_rank) {
      best = id;
      best_rank = rank;
    }
  }
  return best;
}

}  // namespace carom
