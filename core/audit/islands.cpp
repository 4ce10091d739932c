#include "core/audit/islands.hpp"

#include <algorithm>
#include <cmath>
#include <compare>
#include <utility>

#include "core/audit/box_tree.hpp"
#include "core/audit/keepout.hpp"

namespace carom {
namespace {

using Role = Placed::Role;

/// A lasting contact may open by this many leeways.
constexpr double kLeeways = 2;

/// A member, and an image of another body that may be near it.
struct Candidate {
  BodyId body;
  BodyId other;
  std::pair<double, double> shift;  ///< Of the member, less that of the other.

  friend auto operator<=>(const Candidate&, const Candidate&) = default;
};

std::vector<Candidate> candidates_of(const Scene& scene, std::span<const Placed> bodies) {
  struct Image {
    BodyId body;
    Vec2 shift;
  };
  std::vector<Image> images;
  std::vector<Image> fixed_images;
  std::vector<Bounds> rectangles;
  std::vector<Outline> outlines;
  const std::vector<Vec2> shifts = world_images(scene.world);
  for (BodyId id = 0; id < bodies.size(); ++id) {
    const Body& body = scene.bodies[id];
    const Placed& placed = bodies[id];
    if (placed.role == Role::absent || !is_solid(body) || !is_finite(placed.position)) continue;
    // The leeway of a pair is at most the sum of these for its two bodies.
    const double leeway =
        !is_dynamic(body) ? 0 : Keepout(scene, id, Wall::left).leeway(placed.distance);
    const double margin = placed.range + 2 * kLeeways * leeway;
    const Bounds bounds =
        Bounds{placed.position, placed.position}.grown(half_extent(body) + Vec2{margin, margin});
    const Bounds world = Bounds{{}, scene.world.size}.grown(scene.world.size * 1e-6);
    for (const Vec2 shift : shifts) {
      if (shifts.size() > 1 && !bounds.moved(shift).meets(world)) continue;
      (body.fixed ? fixed_images : images).push_back({id, shift});
      if (body.fixed) {
        const Vec2 along = body.shape == Shape::segment ? body.to - body.from : Vec2{};
        outlines.push_back({bounds.moved(shift), along});
      } else {
        rectangles.push_back(bounds.moved(shift));
      }
    }
  }
  images.insert(images.end(), fixed_images.begin(), fixed_images.end());

  std::vector<Candidate> candidates;
  visit_meeting_pairs(rectangles, outlines, [&](std::uint32_t i, std::uint32_t j) {
    Image a = images[i];
    Image b = images[j];
    if (b.body < a.body) std::swap(a, b);
    if (bodies[a.body].role != Role::member) std::swap(a, b);
    if (a.body != b.body && bodies[a.body].role == Role::member) {
      candidates.push_back({a.body, b.body, {a.shift.x - b.shift.x, a.shift.y - b.shift.y}});
    }
    return true;
  });
  std::ranges::sort(candidates, std::less<>{});
  candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
  return candidates;
}

/// `pair` has the position of `body` relative to `other`, and the margins of the two together.
void add_touches(const Scene& scene, BodyId body, Partner other, const Placed& pair,
                 std::vector<PushDirection>& touches) {
  const auto& [role, place, range, depth, distance] = pair;
  const Keepout keepout(scene, body, other);
  const double leeway = kLeeways * keepout.leeway(distance);
  const Keepout::Clearances clearances = keepout.clearances(place);
  const Clearance widest = std::ranges::max(clearances.list(), {}, &Clearance::gap);
  if (widest.gap > range + leeway) return;
  const bool is_round = keepout.radius() > 0;
  const double turn = is_round ? keepout.rounding(distance) / keepout.radius() : 0;
  const double spread = leeway + (is_round ? 0 : std::max(range, depth));
  const std::ptrdiff_t first = std::ssize(touches);
  for (const Clearance& clearance : clearances.list()) {
    const auto is_same = [&](const PushDirection& touch) {
      return touch.normal == clearance.normal;
    };
    if (clearance.gap >= widest.gap - spread &&
        std::none_of(touches.begin() + first, touches.end(), is_same)) {
      touches.push_back({body, other, clearance.normal, turn});
    }
  }
}

std::vector<PushDirection> touches_of(const Scene& scene, std::span<const Placed> bodies) {
  std::vector<PushDirection> touches;
  for (const auto& [body, other, shift] : candidates_of(scene, bodies)) {
    const Placed& a = bodies[body];
    const Placed& b = bodies[other];
    const Placed pair{.position = a.position - b.position + Vec2{shift.first, shift.second},
                      .range = std::max(a.range, b.range),
                      .depth = std::max(a.depth, b.depth),
                      .distance = a.distance + b.distance};
    add_touches(scene, body, other, pair, touches);
  }
  if (scene.world.boundary != Boundary::walls) return touches;
  for (BodyId body = 0; body < bodies.size(); ++body) {
    const Placed& placed = bodies[body];
    if (placed.role != Role::member || !is_solid(scene.bodies[body])) continue;
    for (const Wall wall : kWalls) {
      Placed pair = placed;
      pair.position -= wall_origin(scene.world, wall);
      add_touches(scene, body, wall, pair, touches);
    }
  }
  return touches;
}

}  // namespace

std::vector<TouchingGroup> find_islands(const Scene& scene, std::span<const Placed> bodies) {
  const std::vector<PushDirection> touches = touches_of(scene, bodies);

  // Each set of members has its lowest as its root.
  std::vector<BodyId> parents(bodies.size());
  for (BodyId body = 0; body < bodies.size(); ++body) parents[body] = body;
  const auto root_of = [&parents](BodyId body) {
    while (parents[body] != body) body = parents[body] = parents[parents[body]];
    return body;
  };
  for (const PushDirection& touch : touches) {
    if (touch.other.is_wall() || bodies[touch.other.body()].role != Role::member) continue;
    const auto [low, high] = std::minmax({root_of(touch.body), root_of(touch.other.body())});
    parents[high] = low;
  }

  std::vector<TouchingGroup> islands;
  std::vector<std::size_t> places(bodies.size());
  for (BodyId body = 0; body < bodies.size(); ++body) {
    if (bodies[body].role != Role::member) continue;
    const BodyId root = root_of(body);
    places[body] = root == body ? islands.size() : places[root];
    if (root == body) islands.emplace_back();
    islands[places[body]].members.push_back(body);
  }
  for (const PushDirection& touch : touches) islands[places[touch.body]].touches.push_back(touch);
  return islands;
}

}  // namespace carom
