#include "viewer/state/framing.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "viewer/state/scales.hpp"

namespace carom {
namespace {

constexpr double kLeastRadii = 20;

// The bodies are framed if they keep within the first share of the world's size until the end, or
// begin within the second.
constexpr double kSmallPart = 1.0 / 4;
constexpr double kSpeck = 1.0 / 10;

Rectangle padded(const Rectangle& bounds, double margin) {
  return {bounds.low - Vec2{margin, margin}, bounds.high + Vec2{margin, margin}};
}

/// With a margin, at least `least` across, and not much narrower than it is long.
Rectangle roomy(const Rectangle& bounds, double least) {
  Rectangle view = padded(bounds, max_norm(bounds.size()) / 10);
  const double side = std::max(least, max_norm(view.size()) / 2);
  view.include(view.centre(), Vec2{side, side} / 2);
  return view;
}

/// Moves `view` into `limits`, and cuts off what does not fit.
Rectangle confined(Rectangle view, const Rectangle& limits) {
  for (const int axis : {0, 1}) {
    const double size = view.size()[axis];
    if (view.low[axis] < limits.low[axis]) view.high[axis] = limits.low[axis] + size;
    if (view.high[axis] > limits.high[axis]) view.low[axis] = limits.high[axis] - size;
    view.low[axis] = std::max(view.low[axis], limits.low[axis]);
    view.high[axis] = std::min(view.high[axis], limits.high[axis]);
  }
  return view;
}

Rectangle with_world(Vec2 size, Rectangle bounds) {
  bounds.include({});
  bounds.include(size);
  return bounds;
}

/// Of a frame, so that a body has room around it. Point masses have no size to go by.
double least_size(const Scene& scene) {
  const bool sized = std::ranges::any_of(scene.bodies, is_solid);
  return (sized ? kLeastRadii : 1) * typical_length(scene);
}

/// Of the bodies from the start until `time`, if they flew straight on.
Rectangle swept_bounds(const Scene& scene, double time) {
  Rectangle bounds = kNothing;
  for (const Body& body : scene.bodies) {
    bounds.include(body.position, half_extent(body));
    bounds.include(body.position + body.velocity * time, half_extent(body));
  }
  return bounds;
}

/// A square that holds orbits about the centre of mass. It leaves out the strays of a crowd.
Rectangle orbit_bounds(const Scene& scene) {
  const double mass = total_mass(scene);
  Vec2 centre{};
  for (const Body& body : scene.bodies) centre += body.position * (std::abs(body.mass) / mass);
  std::vector<double> reaches;
  reaches.reserve(scene.bodies.size());
  for (const Body& body : scene.bodies) {
    reaches.push_back(length(body.position - centre) + max_norm(half_extent(body)));
  }
  const auto farthest = reaches.end() - 1 - std::ssize(reaches) / 50;
  std::ranges::nth_element(reaches, farthest);
  const double reach = 1.15 * (*farthest > 0 ? *farthest : typical_length(scene));
  return {centre - Vec2{reach, reach}, centre + Vec2{reach, reach}};
}

}  // namespace

Rectangle bounds_of_bodies(const Scene& scene, std::span<const BodyState> states,
                           Rectangle others) {
  for (std::size_t body = 0; body < states.size(); ++body) {
    if (!is_absent(states[body]))
      others.include(states[body].position, half_extent(scene.bodies[body]));
  }
  return others;
}

Rectangle bounds_of_all(const Scene& scene, std::span<const BodyState> states) {
  if (scene.world.boundary != Boundary::open || std::ranges::all_of(states, is_absent)) {
    return {{}, scene.world.size};
  }
  const Rectangle bounds = bounds_of_bodies(scene, states);
  return padded(bounds, max_norm(bounds.size()) / 20);
}

Rectangle whole_view(const Scene& scene) {
  const World& world = scene.world;
  Rectangle view{{}, world.size};
  if (world.boundary != Boundary::open) return view;
  if (world.gravity_constant > 0 && total_mass(scene) > 0) return orbit_bounds(scene);
  if (max_norm(world.size) == 0 && !scene.bodies.empty()) view = kNothing;
  for (const Body& body : scene.bodies) view.include(body.position, half_extent(body));
  if (max_norm(view.size()) == 0) view.include(view.centre(), {1, 1});
  return view;
}

std::optional<Rectangle> close_view(const Scene& scene) {
  const World& world = scene.world;
  // What falls or is played with needs the world around it.
  if (world.boundary == Boundary::open || world.gravity != Vec2{} || scene.player ||
      scene.bodies.empty()) {
    return {};
  }
  const auto view_until = [&](double time, double share) -> std::optional<Rectangle> {
    const Rectangle view = roomy(swept_bounds(scene, time), least_size(scene));
    const double size = max_norm(view.size());
    if (!(size > 0 && size < share * max_norm(world.size))) return {};
    return confined(view, with_world(world.size, swept_bounds(scene, 0)));
  };
  if (const std::optional<double> end = default_end(scene)) {
    if (const auto view = view_until(*end, kSmallPart)) return view;
  }
  // A frame that follows a lone body would show no motion.
  return scene.bodies.size() > 1 ? view_until(0, kSpeck) : std::nullopt;
}

BodyFrame::BodyFrame(const Scene& scene)
    : view_(close_view(scene).value_or(kNothing)), least_size_(least_size(scene)) {
  if (scene.world.boundary != Boundary::open) world_size_ = scene.world.size;
  if (is_finite(view_.size())) least_size_ = max_norm(view_.size()) / 2;
}

const Rectangle& BodyFrame::around(const Rectangle& bodies) {
  if (!is_finite(bodies.size())) return view_;
  const auto in_world = [&](const Rectangle& view) {
    return world_size_ ? confined(view, with_world(*world_size_, bodies)) : view;
  };
  const Rectangle needed = in_world(roomy(bodies, least_size_));
  view_.include(needed.low);
  view_.include(needed.high);
  const double most = 2 * max_norm(needed.size());
  for (const int axis : {0, 1}) {
    if (view_.size()[axis] <= most) continue;
    const double kept = (most - needed.size()[axis]) / (view_.size()[axis] - needed.size()[axis]);
    view_.low[axis] = std::lerp(needed.low[axis], view_.low[axis], kept);
    view_.high[axis] = std::lerp(needed.high[axis], view_.high[axis], kept);
  }
  return view_ = in_world(view_);
}

}  // namespace carom
