#include "core/measure/gas.hpp"

#include <algorithm>
#include <limits>

#include "core/base/errors.hpp"

namespace carom {
namespace {

/// Why a world's gas has no density that is the same throughout; or null.
const char* why_no_density(const Scene& scene) {
  if (scene.world.boundary == Boundary::open)
    return "the world is open, so the gas has no area; give it walls, or let it wrap";
  const auto escapes = [](const Body& body) { return is_dynamic(body) && !is_solid(body); };
  if (scene.world.boundary == Boundary::walls && std::ranges::any_of(scene.bodies, escapes)) {
    return "the walls do not hold its point masses or bodies that do not collide, so the gas has "
           "no area";
  }
  return nullptr;
}

/// Or null.
const char* why_not(const Scene& scene, Quantity quantity) {
  const auto moving = std::ranges::count_if(scene.bodies, is_dynamic);
  if (moving == 0) return "it has no body that forces move";
  if (quantity == Quantity::msd) return nullptr;
  if (quantity == Quantity::rdf)
    return moving < 2 ? "only one body moves, so there is no pair" : why_no_density(scene);
  if (std::ranges::any_of(scene.bodies, [](const Body& b) { return is_dynamic(b) && b.mass < 0; }))
    return "a gas with a negative mass has no temperature";
  if (quantity == Quantity::pressure) {
    if (const char* why = why_no_density(scene)) return why;
    if (scene.world.gravity != Vec2{}) return "in uniform gravity it differs with the height";
  }
  if (quantity != Quantity::speeds && moving == 1 && is_adrift(scene))
    return "its one moving body meets nothing, so it has a velocity and no temperature";
  return nullptr;
}

}  // namespace

void require_measurable(const Scene& scene, Quantity quantity) {
  if (const char* why = why_not(scene, quantity))
    throw InputError("cannot measure " + name_of(quantity) + " in this scene: " + why);
}

bool is_adrift(const Scene& scene) {
  const bool attracts = scene.world.gravity_constant != 0;
  return std::ranges::none_of(scene.bodies, [&](const Body& body) {
    if (is_dynamic(body)) return is_solid(body) && scene.world.boundary == Boundary::walls;
    return is_solid(body) || (attracts && body.mass != 0);
  });
}

double Heat::temperature() const {
  return free_bodies > 0 ? energy / free_bodies : std::numeric_limits<double>::quiet_NaN();
}

Heat heat_of(const Playhead& run, bool is_adrift) {
  Vec2 drift{};
  if (is_adrift) {
    double mass = 0;
    run.for_gas([&](BodyId, const Body& body, const BodyState& state) {
      mass += body.mass;
      drift += body.mass * state.velocity;
    });
    drift = drift / mass;
  }
  Heat heat;
  DoubleDouble energy{};
  run.for_gas([&](BodyId, const Body& body, const BodyState& state) {
    ++heat.bodies;
    energy = energy + body.mass * length_squared(state.velocity - drift) / 2;
  });
  heat.energy = energy.high;
  heat.free_bodies = heat.bodies - (is_adrift ? 1 : 0);
  return heat;
}

}  // namespace carom
