#include "core/scene/generate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <span>
#include <string>

#include "core/base/errors.hpp"
#include "core/numbers/compensated.hpp"
#include "core/numbers/number_text.hpp"
#include "core/numbers/random.hpp"
#include "core/scene/placement.hpp"

namespace carom {
namespace {

constexpr double kSmallestRadius = 0.5;

void require_count(std::size_t count) {
  require_within("count", static_cast<double>(count), 1, kMaxBodies);
}

double area_of(const Body& disc) { return std::numbers::pi * disc.radius * disc.radius; }

/// The discs of a gas, largest first, before they are placed.
std::vector<Body> gas_discs(const GasOptions& options, Random& random) {
  std::vector<double> radii(options.count, kSmallestRadius);
  if (options.radius_spread > 1) {
    for (double& radius : radii) radius *= random.log_uniform(options.radius_spread);
    std::ranges::sort(radii, std::greater{});
  }
  if (options.giant > 0) radii.front() = options.giant * kSmallestRadius;
  std::vector<Body> discs;
  discs.reserve(radii.size());
  for (const double radius : radii) {
    const double ratio = radius / kSmallestRadius;
    discs.push_back(
        {.velocity = random.normal_pair() / ratio, .radius = radius, .mass = ratio * ratio});
  }
  return discs;
}

/// Equal discs in a square, or else in the nearest rectangle of its area that has room for them.
bool place_densely(Scene& gas, Random& random) {
  constexpr int kShapes = 64;
  const Vec2 square = gas.world.size;
  for (int shape = 0; shape <= kShapes; ++shape) {
    const double stretch = 1 + shape / (2.0 * kShapes);
    for (const double across : {stretch, 1 / stretch}) {
      gas.world.size = {square.x * across, square.y / across};
      if (place_on_triangular_lattice(gas.bodies, gas.world, random)) return true;
    }
  }
  return false;
}

/// The world is a square, and any giant is in place. A gas that a released carom printed must stay
/// as it is, which fixes the order of the ways between walls.
bool place_gas(Scene& gas, const GasOptions& options, Random& random) {
  constexpr double kMostOnSquareLattice = 0.78;
  const std::size_t giants = options.giant > 0 ? 1 : 0;
  const bool are_equal = giants == 0 && options.radius_spread == 1;
  if (gas.world.boundary != Boundary::wrap && options.area_fraction <= kMostOnSquareLattice) {
    const double side = gas.world.size.x;
    if (place_on_square_lattice(std::span(gas.bodies).subspan(giants), side,
                                options.giant * kSmallestRadius, random)) {
      return true;
    }
    // Equal discs that are thrown at random jam at 0.55, so only a few can be lucky.
    const bool is_hopeless = are_equal && options.count > 50 && options.area_fraction > 0.65;
    if (!is_hopeless && place_at_random(gas.bodies, giants, side, random)) return true;
  }
  return are_equal ? place_densely(gas, random)
                   : place_by_pushing(gas.bodies, giants, gas.world, random);
}

/// Takes away the total momentum, and leaves the kinetic energy of one disc fewer at kT = 1.
void set_unit_temperature(std::vector<Body>& discs) {
  const auto sum = [&discs](auto term) {
    DoubleDouble total{};
    for (const Body& disc : discs) total = total + term(disc);
    return total.high;
  };
  const Vec2 drift = Vec2{sum([](const Body& disc) { return disc.mass * disc.velocity.x; }),
                          sum([](const Body& disc) { return disc.mass * disc.velocity.y; })} /
                     sum([](const Body& disc) { return disc.mass; });
  for (Body& disc : discs) disc.velocity -= drift;
  const double energy =
      sum([](const Body& disc) { return disc.mass * length_squared(disc.velocity) / 2; });
  const double factor = std::sqrt(static_cast<double>(discs.size() - 1) / energy);
  for (Body& disc : discs) disc.velocity = factor * disc.velocity;
}

Color blend(Color from, Color to, double part) {
  const auto mix = [part](int a, int b) { return static_cast<std::uint8_t>(a + (b - a) * part); };
  return {mix(from.red, to.red), mix(from.green, to.green), mix(from.blue, to.blue)};
}

}  // namespace

void require_within(const char* name, double value, double low, double high) {
  if (value >= low && value <= high) return;
  throw InputError(std::string("found ") + name + " = " + number_text(value) + ", expected " +
                   number_text(low) + " to " + number_text(high));
}

Scene generate_gas(const GasOptions& options) {
  const bool wraps = options.boundary == Boundary::wrap;
  require_count(options.count);
  require_within("area fraction", options.area_fraction, 1e-9, 0.85);
  require_within("radius spread", options.radius_spread, 1, 1e6);
  if (options.giant != 0) require_within("giant", options.giant, options.radius_spread, 1e6);
  require_within("occupied", options.occupied, 1e-12, 1);
  require_within("restitution", options.restitution, 0, 1);
  if (wraps && options.count == 1) {
    throw InputError(
        "found count = 1 on a torus, expected at least 2: one disc with no momentum has no heat");
  }

  Random random(options.seed);
  Scene scene{.bodies = gas_discs(options, random)};
  const std::size_t giants = options.giant > 0 ? 1 : 0;
  double area = giants > 0 ? area_of(scene.bodies.front()) : 0;
  for (const Body& disc : std::span(scene.bodies).subspan(giants))
    area += area_of(disc) / options.area_fraction;
  const double side = std::max(std::sqrt(area), 2.1 * (options.giant * kSmallestRadius));
  if (giants > 0) scene.bodies.front().position = {side / 2, side / 2};
  scene.world = {.size = {side, side},
                 .boundary = wraps && options.occupied == 1 ? Boundary::wrap : Boundary::walls};
  if (!place_gas(scene, options, random)) {
    throw InputError("found no room for these " + std::to_string(options.count) +
                     " discs at an area fraction of " + number_text(options.area_fraction) +
                     ", expected a lower one; discs of mixed sizes jam at about 0.83, and a few "
                     "discs between walls sooner");
  }

  const Vec2 space = scene.world.size;
  scene.world = {.size = space / std::sqrt(options.occupied),
                 .boundary = options.boundary,
                 .restitution = options.restitution};
  for (Body& disc : scene.bodies) {
    disc.color = blend({90, 140, 220}, {240, 150, 70}, disc.position.x / space.x);
    disc.position += (scene.world.size - space) / 2;
    disc.restitution = options.restitution;
  }
  if (wraps) set_unit_temperature(scene.bodies);
  return scene;
}

Scene generate_galaxy(const GalaxyOptions& options) {
  constexpr double kCoreMass = 1000;
  constexpr double kStarsMass = 400;
  constexpr double kScale = 10;
  constexpr double kEdge = 6 * kScale;
  constexpr double kSoftening = 1;
  require_count(options.count);

  Random random(options.seed);
  std::vector<double> distances(options.count - 1);
  for (double& distance : distances) {
    do {
      distance = kScale * random.exponential();
      distance += kScale * random.exponential();
    } while (distance < 3 * kSoftening || distance > kEdge);
  }
  std::ranges::sort(distances);

  const Vec2 middle{kEdge, kEdge};
  Scene scene{.world = {.size = 2 * middle,
                        .boundary = Boundary::open,
                        .gravity_constant = 1,
                        .softening = kSoftening},
              .bodies = {{.position = middle, .mass = kCoreMass, .color = {255, 235, 180}}}};
  if (options.count > 128) scene.world.tolerance = options.count <= 5000 ? 1e-5 : 1e-3;
  double enclosed = kCoreMass;
  for (const double distance : distances) {
    const double softened = length({distance, kSoftening});
    const double speed = distance * std::sqrt(enclosed / softened) / softened;
    const Vec2 outward = random.direction();
    scene.bodies.push_back({.position = middle + distance * outward,
                            .velocity = speed * perpendicular(outward),
                            .mass = kStarsMass / static_cast<double>(distances.size()),
                            .color = blend({255, 225, 170}, {110, 160, 255}, distance / kEdge)});
    enclosed += scene.bodies.back().mass;
  }
  return scene;
}

Scene generate_billiards(const BilliardsOptions& options) {
  constexpr double kRadius = 0.028575;
  constexpr double kPitch = 2 * kRadius * 1.001;
  constexpr std::array<Color, 8> kColors{{{245, 200, 40},
                                          {50, 90, 210},
                                          {220, 50, 45},
                                          {125, 65, 170},
                                          {240, 130, 35},
                                          {40, 150, 85},
                                          {150, 45, 50},
                                          {45, 45, 50}}};
  require_count(options.count);

  const double rows = std::sqrt(2 * static_cast<double>(options.count));
  const double width = std::max(1.27, 3 * rows * kPitch);
  Scene scene{.world = {.size = {2 * width, width}, .drag = 0.4, .restitution = 0.95}};
  const auto add_ball = [&](Vec2 position, Color color) {
    scene.bodies.push_back({.position = position,
                            .radius = kRadius,
                            .mass = 0.17,
                            .restitution = scene.world.restitution,
                            .color = color});
  };
  Random random(options.seed);
  const Vec2 apex{1.5 * width, width / 2};
  add_ball({width / 2, width * random.uniform(0.3, 0.7)}, {245, 245, 240});
  const Vec2 aim = apex + Vec2{0, kRadius * random.uniform(-0.3, 0.3)} - scene.bodies[0].position;
  scene.bodies[0].velocity = aim * (8 / length(aim));
  scene.names[0] = "cue";
  for (int row = 0; scene.bodies.size() < options.count; ++row) {
    for (int place = 0; place <= row && scene.bodies.size() < options.count; ++place) {
      add_ball(apex + kPitch * Vec2{row * std::numbers::sqrt3 / 2, place - row / 2.0},
               kColors[(scene.bodies.size() - 1) % kColors.size()]);
    }
  }
  return scene;
}

}  // namespace carom
